"""For targets that take a torch.nn.Module, and example inputs.

A user's file may well call torch.compile, so it is watched. The built-in target is eager PyTorch.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..reproducer.script import Script
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from . import dynamo_watch
from .host import Runner, Unit, whole
from .torch_device import use_device, use_device_in_script
from .torch_model import EAGER_LAYER, make_model, results_at, tensors_at
from .torch_script import Runs, define_program, make_inputs
from .training import for_training

SOURCE = "torch"
LAYERS = EAGER_LAYER


def start(target: Target) -> None:
    use_device(target)
    dynamo_watch.start()


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    return [whole(for_training(target, case))]


def build(target: Target, units: Sequence[Unit]) -> Runner:
    cases, is_watched = [unit.case for unit in units], not target.is_built_in
    model = dynamo_watch.watched_model(cases) if is_watched else make_model(cases)
    compiled = target.compile(model, tensors_at(units, 0))

    def run(step: int) -> list[Result]:
        inputs = tensors_at(units, step)
        if is_watched:
            outputs = dynamo_watch.run(target, compiled, inputs)
        else:
            outputs = target.run(compiled, inputs)
        return results_at(units, step, outputs, inputs)

    return run


def write_script(target: Target, case: Case, script: Script) -> None:
    case = for_training(target, case)
    watched, after = dynamo_watch.watch_in_script(script, target, case)
    use_device_in_script(script)
    model = define_program(script, watched)
    program = script.program(case, model)
    inputs = f"[{program.arguments}]"
    calls = script.calls(program, f"{model}, {inputs}", inputs)
    if calls.compile:  # it may write to its example
        make_inputs(script, case, 0)
        script.body += [*calls.compile, ""]
    for run in range(len(case.runs)):
        make_inputs(script, case, run)
        Runs(script, program, calls, "" if target.is_built_in else model).write(run, after)
