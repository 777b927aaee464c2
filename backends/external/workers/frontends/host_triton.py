"""For the built-in targets that take the included compiler's Triton text, and PyTorch tensors."""

from __future__ import annotations

from collections.abc import Sequence

from ..hooks import keep
from ..reproducer.script import Script, keywords
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from .host import Runner, Unit, whole
from .torch_model import check_run, inputs_source, results_at, tensors_at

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
    script.borrow("frontends.tensors", "tensor", "strided")
    script.lines.append(f"source = '''\\\n{case.source}'''")
    script.lines.append(f"compiled = compile(source{keywords(target.options)})")
    for run in range(len(case.runs)):
        script.lines.append(f"inputs = {inputs_source(case, run)}")
        check_run(script, case, run)
