"""For targets that take a StableHLO module as text, and a list of NumPy arrays."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any

from ..hooks import keep
from ..reproducer.calls import returned_places
from ..reproducer.layout import Style
from ..reproducer.literals import literal
from ..reproducer.script import Script
from ..runtime.protocol import Case, Result
from ..runtime.target import Target
from .arrays import from_numpy, to_numpy
from .host import Runner, Unit, split_outputs
from .stablehlo_modules import parsed, result_count

SOURCE = "stablehlo"
LAYERS: dict[str, tuple[str, dict[str, str]]] = {}


def start(target: Target) -> None:
    pass


def units_of(case: Case) -> list[Unit]:
    """A unit's detail is the text of its module."""
    units = []
    for part in case.source.split("// -----\n"):
        heading, _, text = part.partition("\n")
        runs = [int(each) - 1 for each in re.findall(r"\b\d+", heading)]
        units.append(Unit(case, runs, text))
    return units


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    keep("module.mlir", lambda: case.source)
    return units_of(case)


def feeds(case: Case, run: int) -> list[Any]:
    return [to_numpy(given.array) for _, given in case.arguments(run)]


def build_alone(target: Target, unit: Unit) -> Runner:
    """What the verifier refuses is a fault of edgewise, and never reaches the target."""
    counts = [result_count(parsed(unit.detail))]
    compiled = target.compile(unit.detail)

    def run(step: int) -> list[Result]:
        inputs = feeds(unit.case, unit.run_at(step))
        returned = target.run(compiled, list(inputs))
        [outputs] = split_outputs(list(map(from_numpy, returned)), counts)
        return [Result(outputs, unit.case.inputs_after(unit.run_at(step), map(from_numpy, inputs)))]

    return run


def build(target: Target, units: Sequence[Unit]) -> Runner:
    runners = [build_alone(target, unit) for unit in units]
    return lambda step: [result for runner in runners for result in runner(step)]


def module_lines(text: str, file: str, style: Style) -> list[str]:
    """A statement that makes `module`."""
    if style.attaches_model:
        return [f'module = pathlib.Path(__file__).with_name("{file}").read_text()  # attached']
    return f'module = """\n{text.rstrip()}"""'.splitlines()


def write_script(target: Target, case: Case, script: Script) -> None:
    written = [int(at) for at in re.findall(r"\bx(\d+)", case.source.partition("\n")[0])]
    returned = returned_places(case, written)
    program = script.program(case, "module", written)
    calls = script.calls(program, "module", f"[{program.arguments}]")
    actual = {case.output_count + at: each.name for at, each in enumerate(case.inputs)}
    actual |= zip(returned, program.outputs, strict=True)
    units = units_of(case)
    for number, unit in enumerate(units, 1):
        file = f"module_{number}.mlir" if len(units) > 1 else "module.mlir"
        script.files[file] = unit.detail.encode()
        script.body += [functools.partial(module_lines, unit.detail, file), *calls.compile, ""]
        for run in unit.runs:
            script.assign({each.name: literal(x.array, "np") for each, x in case.arguments(run)})
            script.body += calls.run
            for at in script.checked(run, returned):
                script.check(run, at, "np", actual[at], None)
            script.body.append("")
