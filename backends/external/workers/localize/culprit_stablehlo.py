"""The StableHLO operator that a target gets wrong.

It is the first whose result differs from that of the specification's reference interpreter.
"""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..frontends.host_stablehlo import feeds, units_of
from ..frontends.stablehlo_modules import operations, parsed, up_to
from .culprit import Localization
from .stablehlo_interpreter import interpreted
from .symptoms import Symptom, culprit_name, explains, symptom_of

Results = Callable[[list[Any]], list[Any]]
# These only serve the operators that compute.
AUXILIARY = ("stablehlo.constant", "stablehlo.broadcast_in_dim", "stablehlo.reshape")


@dataclass
class Failing:
    """A module, with the inputs of its runs."""

    localization: Localization
    text: str
    runs: list[list[Any]]

    @functools.cached_property
    def wanted(self) -> list[Any]:
        return [each for inputs in self.runs for each in interpreted(self.text, inputs)]

    def symptom_with(self, results: Results) -> Symptom | None:
        return symptom_of(lambda: [x for inputs in self.runs for x in results(inputs)], self.wanted)

    def is_right_with(self, results: Results) -> bool:
        symptom = self.symptom_with(results)
        return symptom is None or symptom.is_slight

    def fails(self) -> bool:
        target = self.localization.target
        compiled = functools.cache(lambda: target.compile(self.text))
        symptom = self.symptom_with(lambda inputs: target.run(compiled(), inputs))
        return symptom is not None and explains(symptom, self.localization)

    def operator(self) -> str | None:
        names = [each.name for each in operations(parsed(self.text))]

        def fails_up_to(last: int) -> bool:
            return Failing(self.localization, up_to(self.text, last), self.runs).fails()

        first = bisect.bisect_left(range(len(names)), True, key=fails_up_to)
        return culprit_name(names[first], "") if first < len(names) else None


def failing_module(localization: Localization) -> Failing | None:
    """Only for a wrong result. The message of an error or a crash says where it is."""
    case = localization.case
    for unit in units_of(case) if localization.verdict.startswith("wrong-") else ():
        module = Failing(localization, unit.detail, [feeds(case, run) for run in unit.runs])
        if module.fails():
            return module
    return None


def lone_operator(localization: Localization) -> str | None:
    """For a wrong result that is slight, or that lies in how both sides spell out CHLO."""
    modules = (parsed(unit.detail) for unit in units_of(localization.case))
    names = {each.name for module in modules for each in operations(module)} - {*AUXILIARY}
    is_clear = len(names) == 1 and localization.verdict.startswith("wrong-")
    return culprit_name(names.pop(), "") if is_clear else None
