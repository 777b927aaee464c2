"""`torch-onnx`: PyTorch's ONNX exporter, then ONNX Runtime."""

from __future__ import annotations

import contextlib
import functools
import importlib
from typing import Any

import onnx
import onnxscript
import torch

from ..frontends.host_export import plan
from ..frontends.host_onnx import feeds
from ..frontends.tensors import release
from ..frontends.torch_script import arrays_of
from ..hooks import fell_back, keep, phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from ..reproducer.calls import Calls, Program
from ..runtime.protocol import TargetError
from . import (
    causes,
    ort_common,
    ort_limits,
    ort_providers,
    ort_rewrites,
    torch_onnx_limits,
    torch_onnx_rewrites,
)
from .ort_calls import quote_session
from .ort_common import call, open_session, provider_for
from .ort_optimizers import faulty_optimizer
from .ort_providers import nodes_left

TAKES = "export"
ARRAYS = True
OPTIONS = {"level": ort_common.LEVELS, "device": ("cpu", "cuda"), **ort_common.TUNING}
VARIED_OPTIONS = ort_common.VARIED_OPTIONS
PACK = 8
REGISTRATION = "torch.onnx._internal.exporter._registration"


gist = ort_common.gist
CAUSES = causes.TORCH_ONNX
CAUSES_BY_CULPRIT = causes.TORCH_ONNX_BY_CULPRIT


def start(level: str, device: str, **_: str) -> str | None:
    """Each export would build the same table of translations anew: three quarters of a small one.

    It is built here, so that forked workers find that done.
    """
    with contextlib.suppress(ImportError, AttributeError):
        registry = importlib.import_module(REGISTRATION).ONNXRegistry
        registry.from_torchlib = staticmethod(functools.cache(registry.from_torchlib))
    torch.onnx.export(torch.nn.ReLU().eval(), (torch.ones(2),), dynamo=True, verbose=False)
    with contextlib.suppress(AttributeError):  # another release may keep its rules elsewhere
        torch_onnx_rewrites.watch()
    return ort_providers.start(level, device)


def version() -> str:
    return f"{release()}, onnxscript {onnxscript.__version__}, {ort_common.version()}"


def list_rewrites() -> dict[str, dict[str, str]]:
    with contextlib.suppress(AttributeError):
        return ort_rewrites.list_rewrites() | torch_onnx_rewrites.list_rewrites()
    return ort_rewrites.list_rewrites()


def convert(exported: Any) -> Any:
    return torch.onnx.export(exported, dynamo=True, verbose=False).model_proto


LIMITS = (*ort_limits.limits(convert), *torch_onnx_limits.LIMITS)


def optimizer_to_blame(localization: Localization) -> str | None:
    for unit in plan(localization.target, localization.case, False):
        with localization.target.blamed("inquiry"):
            model = convert(unit.detail.program)
        names = [each.name for each in model.graph.input]
        runs = [dict(zip(names, feeds(unit.case, run).values(), strict=True)) for run in unit.runs]
        name = faulty_optimizer(model, runs, localization)
        if name:
            return name
    return None


def culprit(localization: Localization) -> str | None:
    with contextlib.suppress(TargetError):  # then no model reaches ONNX Runtime
        optimizer = optimizer_to_blame(localization)
        if optimizer:
            return optimizer
    return isolate(localization, lambda exported: exported.run_decompositions({}))


def compile(exported: Any, level: str, device: str, **tuning: Any) -> Any:
    phase("convert")
    model = convert(exported)
    keep("model.onnxtxt", lambda: onnx.printer.to_text(model))
    phase("compile")
    fell_back(nodes_left(model, level, provider_for("", device)))
    return open_session(model, level, provider_for("", device), **tuning)


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    """By position, since the exporter may rename inputs."""
    names = [each.name for each in compiled.get_inputs()]
    return call(compiled, dict(zip(names, inputs, strict=True)))


def quote(program: Program, device: str, **options: str) -> Calls:
    before = ["model = torch.onnx.export(exported, dynamo=True, verbose=False).model_proto"]
    return quote_session(program, before, arrays_of(program), provider_for("", device), **options)
