"""For targets that take a StableHLO module as text, and a list of NumPy arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ..hooks import keep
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
