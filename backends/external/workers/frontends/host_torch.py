"""For targets that take a torch.nn.Module, and example inputs."""

from __future__ import annotations

from collections.abc import Sequence

from ..reproducer.script import Script, keywords
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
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

SOURCE = "torch"
LAYERS = EAGER_LAYER

start = use_device


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    return [whole(case)]


def build(target: Target, units: Sequence[Unit]) -> Runner:
    compiled = target.compile(make_model([unit.case for unit in units]), tensors_at(units, 0))

    def run(step: int) -> list[Result]:
        inputs = tensors_at(units, step)
        return results_at(units, step, target.run(compiled, inputs), inputs)

    return run


def write_script(target: Target, case: Case, script: Script) -> None:
    define_model(script, target, case)
    example = inputs_source(case, 0)
    script.lines.append(f"compiled = compile(Model(), {example}{keywords(target.options)})")
    for run in range(len(case.runs)):
        script.lines.append(f"inputs = {inputs_source(case, run)}")
        check_run(script, case, run)
