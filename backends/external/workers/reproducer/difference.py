"""Where a compiler's result was wrong, from the field `difference` of a request."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..runtime.protocol import Case


@dataclass(frozen=True)
class Difference:
    run: int
    result: int  # among the outputs, and then all the inputs as they are afterwards
    kind: str  # "value", "shape" or "dtype"
    wrong: Mapping[int, str]  # some wrong elements as text, by their row-major positions


def read_difference(record: Mapping[str, Any] | None, case: Case) -> Difference | None:
    if not record or record["run"] > len(case.runs):
        return None
    names = [f"output {at + 1}" for at in range(case.output_count)]
    names += [f"{each.name} afterwards" for each in case.inputs]
    expected, got = (record[side]["type"].partition("[")[0] for side in ("expected", "got"))
    wrong = {at: record["got"]["elements"][at - record["first"]] for at in record["wrong"]}
    kind = "value" if wrong else "shape" if expected == got else "dtype"
    return Difference(record["run"] - 1, names.index(record["tensor"]), kind, wrong)
