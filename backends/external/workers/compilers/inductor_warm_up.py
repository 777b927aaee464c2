"""A first compile imports and probes for seconds. Each forked worker should find that done."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

import torch

from ..frontends.deferred_calls import deferring
from ..hooks import muted
from .inductor_batch import Batch


def sample(x: torch.Tensor) -> torch.Tensor:
    return (x @ x.t()).sum(0) + 1


def warm_up(options: Mapping[str, str]) -> None:
    """Nothing is run, since that could start threads. If it fails, so will the first case."""
    if options["backend"] != "inductor" or options["device"] != "cpu":
        return
    batch = Batch()
    with muted(), contextlib.suppress(Exception):
        with deferring():
            torch.compile(sample, dynamic=True)(torch.ones(3, 40))
        torch._dynamo.reset()
        with batch.collecting(0), deferring():
            torch.compile(sample)(torch.ones(3, 40))
        batch.build()
    torch._dynamo.reset()
