"""The calls into XLA, through the client that JAX uses."""

from __future__ import annotations

import functools
import os
from typing import Any

import jax
import numpy as np
from jaxlib import xla_client

# Or JAX would narrow the inputs on their way.
jax.config.update("jax_enable_x64", True)


def flags_for(
    level: str, emitters: str, vector_width: str, excess_precision: str
) -> dict[str, Any]:
    """Only those that are not XLA's defaults."""
    flags: dict[str, Any] = {}
    if level != "3":
        flags["xla_backend_optimization_level"] = int(level)
    if emitters == "off":
        flags["xla_cpu_use_fusion_emitters"] = False
    if vector_width != "256":
        flags["xla_cpu_prefer_vector_width"] = int(vector_width)
    if excess_precision == "off":
        flags["xla_allow_excess_precision"] = False
    return flags


@functools.cache
def client_with(threads: str) -> Any:
    os.environ["PJRT_NPROC"] = threads
    return xla_client.make_cpu_client(asynchronous=False)


def load(module: str, threads: str, flags: dict[str, Any]) -> Any:
    """As in JAX, these options start without the fast `minimum` and `maximum` that lose NaN."""
    options = xla_client.CompileOptions()
    options.env_option_overrides = list(flags.items())
    client = client_with(threads)
    return client.compile_and_load(module, client.devices(), options)


def execute(compiled: Any, inputs: list[Any]) -> list[Any]:
    [device] = compiled.local_devices()
    return [np.asarray(each) for each in compiled.execute(jax.device_put(inputs, device))]
