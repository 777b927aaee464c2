"""For targets that wrap a module in torch.compile, which compiles at a call and again on demand."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch._dynamo
import torch.fx.experimental._config as shape_config
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.backends.debugging import boxed_nop

from ..reproducer.script import Script, keywords
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from . import dynamo_watch
from .host import Runner, Unit, whole
from .torch_model import (
    EAGER_LAYER,
    check_run,
    define_model,
    inputs_source,
    make_model,
    results_at,
    tensors_at,
    use_device,
)
from .tracing import tracing_limits

SOURCE = "torch"
LAYERS = EAGER_LAYER
SWITCHES = "is TORCHDYNAMO_DISABLE or TORCH_COMPILE_DISABLE set, or a stance such as force_eager?"


def start(target: Target) -> None:
    use_device(target)
    dynamo_watch.start()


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


def runs_by_graph(target: Target, case: Case) -> list[list[int]]:
    """Traces the case without compiling, to see which runs pass the same guards."""
    groups: list[list[int]] = []

    def note_graph(graph: Any, _: object) -> Callable[..., Any]:
        runs: list[int] = []
        groups.append(runs)

        def call(*inputs: Any) -> Any:
            runs.append(run)
            return graph(*inputs)

        return call

    torch._dynamo.reset()
    dynamo_watch.configure()
    traced = torch.compile(make_model([case]), backend=note_graph, fullgraph=True)
    limits = tracing_limits([case], ())
    is_static = not any(dynamic_axes(case))
    for run in range(1 if is_static else len(case.runs)):
        inputs = marked_tensors([whole(case)], run)
        with target.blamed("compile", limits), shape_config.patch(use_duck_shape=False):
            traced(*inputs)
    is_partition = sorted(run for runs in groups for run in runs) == list(range(len(case.runs)))
    return [runs for runs in groups if runs] if is_partition else [list(range(len(case.runs)))]


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    """A recompile for one case would compile its whole pack again, so it goes in once a graph."""
    return [Unit(case, runs) for runs in runs_by_graph(target, case)] if packed else [whole(case)]


def trace_alone(units: Sequence[Unit], step: int, decompositions: Any) -> None:
    """Through Dynamo and AOTAutograd, with no compiler after them."""
    backend = aot_autograd(fw_compiler=boxed_nop, decompositions=decompositions())
    torch._dynamo.reset()
    traced = torch.compile(
        make_model([unit.case for unit in units]), backend=backend, fullgraph=True
    )
    for earlier in range(step + 1):
        traced(*marked_tensors(units, earlier))


def build(target: Target, units: Sequence[Unit]) -> Runner:
    cases = [unit.case for unit in units]
    torch._dynamo.reset()
    compiled = target.compile(dynamo_watch.watched_model(cases))

    def run(step: int) -> list[Result]:
        inputs = marked_tensors(units, step)
        tables = (dict, torch._decomp.core_aten_decompositions)
        tracers = [functools.partial(trace_alone, units, step, table) for table in tables]
        limits = tracing_limits(cases, tracers)
        # Sizes of different cases that happen to be equal must not become one symbol.
        with shape_config.patch(use_duck_shape=shape_config.use_duck_shape and len(units) == 1):
            outputs = dynamo_watch.run(target, compiled, inputs, limits)
        if not dynamo_watch.has_traced():
            raise RuntimeError(f"torch.compile compiled nothing; {SWITCHES}")
        return results_at(units, step, outputs, inputs)

    return run


def write_script(target: Target, case: Case, script: Script) -> None:
    define_model(script, target, dynamo_watch.watch_in_script(script, target, case))
    script.lines.append(f"compiled = compile(Model(){keywords(target.options)})")
    for run in range(len(case.runs)):
        script.lines.append(f"inputs = {inputs_source(case, run)}")
        script.lines += [
            f"torch._dynamo.maybe_mark_dynamic(inputs[{at}], {axis})"
            for at, axes in enumerate(dynamic_axes(case))
            for axis in axes
        ]
        check_run(script, case, run)
