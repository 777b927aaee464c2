"""Cases as one module under torch.compile, which compiles at a call and again on demand."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import torch
import torch._dynamo
import torch.fx.experimental._config as shape_config
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.backends.debugging import boxed_nop
from torch._dynamo.utils import counters

from ..hooks import efforts_at_hand
from ..runtime.protocol import Case
from ..runtime.target import Target
from . import dynamo_watch
from .host import Unit
from .torch_model import make_model, tensors_at
from .tracing import tracing_limits

SWITCHES = "is TORCHDYNAMO_DISABLE or TORCH_COMPILE_DISABLE set, or a stance such as force_eager?"


def dynamic_axes(case: Case) -> list[list[int]]:
    return [
        [axis for axis, dim in enumerate(declared.dims) if isinstance(dim, str)]
        for declared, _ in case.arguments(0)
    ]


def marked_tensors(units: Sequence[Unit], step: int) -> list[torch.Tensor]:
    tensors = tensors_at(units, step)
    axes = [each for unit in units for each in dynamic_axes(unit.case)]
    for tensor, own in zip(tensors, axes, strict=True):
        for axis in own:
            torch._dynamo.maybe_mark_dynamic(tensor, axis)
    return tensors


def trace_alone(units: Sequence[Unit], step: int, decompositions: Any) -> None:
    """Through Dynamo and AOTAutograd, with no compiler after them."""
    backend = aot_autograd(fw_compiler=boxed_nop, decompositions=decompositions())
    torch._dynamo.reset()
    traced = torch.compile(
        make_model([unit.case for unit in units]), backend=backend, fullgraph=True
    )
    for earlier in range(step + 1):
        traced(*marked_tensors(units, earlier))


class Program:
    """Only the latest one may be called, since Dynamo's state is global."""

    def __init__(self, target: Target, units: Sequence[Unit]) -> None:
        self.target, self.units = target, units
        self.cases = [unit.case for unit in units]
        torch._dynamo.reset()
        self.compiled = target.compile(dynamo_watch.watched_model(self.cases))

    def call(self, step: int) -> tuple[list[Any], list[Any]]:
        """Returns the arguments and the outputs."""
        inputs = marked_tensors(self.units, step)
        tables = (dict, torch._decomp.core_aten_decompositions)
        tracers = [functools.partial(trace_alone, self.units, step, table) for table in tables]
        limits = tracing_limits(self.cases, tracers)
        graphs = counters["stats"]["unique_graphs"]
        # Sizes of different cases that happen to be equal must not become one symbol.
        is_ducked = shape_config.use_duck_shape and len(self.units) == 1
        with shape_config.patch(use_duck_shape=is_ducked):
            outputs = dynamo_watch.run(self.target, self.compiled, inputs, limits)
        if not dynamo_watch.has_traced():
            raise RuntimeError(f"torch.compile compiled nothing; {SWITCHES}")
        for effort in efforts_at_hand():
            effort.compiles += counters["stats"]["unique_graphs"] - graphs
        return inputs, outputs
