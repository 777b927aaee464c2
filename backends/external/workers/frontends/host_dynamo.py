"""For targets that wrap a module in torch.compile, which compiles at a call and again on demand."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
import torch._dynamo
import torch.fx.experimental._config as shape_config

from ..reproducer.script import Script
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from . import dynamo_screening, dynamo_watch
from .dynamo_program import Program, dynamic_axes, marked_tensors
from .host import Runner, Unit, whole
from .torch_device import use_device, use_device_in_script
from .torch_model import EAGER_LAYER, make_model, results_at
from .torch_script import Runs, define_program, make_inputs
from .tracing import tracing_limits
from .training import for_training

SOURCE = "torch"
LAYERS = EAGER_LAYER


def start(target: Target) -> None:
    use_device(target)
    dynamo_watch.start()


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
    case = for_training(target, case)
    return [Unit(case, runs) for runs in runs_by_graph(target, case)] if packed else [whole(case)]


def build(target: Target, units: Sequence[Unit]) -> Runner:
    program = Program(target, units)

    def run(step: int) -> list[Result]:
        inputs, outputs = program.call(step)
        return results_at(units, step, outputs, inputs)

    return run


def screen(target: Target, cases: Mapping[int, Case]) -> dict[int, Runner] | None:
    batch = target.setting("BATCH", lambda _: None)(target.options) if target.is_built_in else None
    if not batch:
        return None
    marked = {slot: for_training(target, case) for slot, case in cases.items()}
    return dynamo_screening.screen(target, marked, batch)


def write_script(target: Target, case: Case, script: Script) -> None:
    case = for_training(target, case)
    watched, after = dynamo_watch.watch_in_script(script, target, case)
    use_device_in_script(script)
    model = define_program(script, watched)
    program = script.program(case, model)
    calls = script.calls(program, model, f"[{program.arguments}]")
    for run in range(len(case.runs)):
        make_inputs(script, case, run)
        script.body += [
            f"torch._dynamo.maybe_mark_dynamic({name}, {axes if len(axes) > 1 else axes[0]})"
            for name, axes in zip(program.inputs, dynamic_axes(case), strict=True)
            if axes
        ]
        script.body += ["", *calls.compile] if run == 0 else []
        Runs(script, program, calls, model).write(run, after)
