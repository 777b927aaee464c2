"""For the built-in targets that take the included compiler's Triton text, and PyTorch tensors."""

from __future__ import annotations

from collections.abc import Sequence

from ..hooks import keep
from ..reproducer.script import Script
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from .host import Runner, Unit, whole
from .torch_model import results_at, tensors_at
from .torch_script import Runs, make_inputs

SOURCE = "triton"
LAYERS: dict[str, tuple[str, dict[str, str]]] = {}


def start(target: Target) -> None:
    pass


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    keep("kernels.py", lambda: case.source)
    return [whole(case)]


def build(target: Target, units: Sequence[Unit]) -> Runner:
    [unit] = units
    compiled = target.compile(unit.case.source)

    def run(step: int) -> list[Result]:
        inputs = tensors_at(units, step)
        return results_at(units, step, target.run(compiled, inputs), inputs)

    return run


def write_script(target: Target, case: Case, script: Script) -> None:
    program = script.program(case, "source")
    calls = script.calls(program, "source", f"[{program.arguments}]")
    script.body += [lambda _: [f"source = '''\\\n{case.source}'''"], *calls.compile, ""]
    for run in range(len(case.runs)):
        make_inputs(script, case, run)
        Runs(script, program, calls, "").write(run)
