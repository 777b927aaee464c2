"""The ONNX operator that a target gets wrong, and the edge that matters.

The model is cut after the first node at which it fails, and then before the last from which it
still does. ONNX's reference evaluator gives the values at the cuts.
"""

from __future__ import annotations

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .culprit import Inquiry
from .host_onnx import checked_model, feeds
from .onnx_halves import store_halves_as_bytes
from .onnx_part import Dissection
from .symptoms import Symptom, culprit_name, dtype_edge, explains, size_edge, symptom_of

# Among the operands and then the results, the one that has the dtype, where it is not the first.
DATA_PLACES = {"Where": 1, "ConstantOfShape": 1}


@dataclass
class Search:
    inquiry: Inquiry
    whole: Dissection
    counts: Callable[[Symptom], bool]

    def name(self, at: int) -> str:
        node, runs = self.whole.nodes[at], self.whole.runs
        names = [*node.input, *node.output]
        data = names[DATA_PLACES.get(node.op_type, 0)]
        varying = [name for name in node.input if name and name not in self.whole.fixed]
        operands = [run[data] for run in runs]
        others = [run[name] for run in runs for name in (*varying, *node.output)]
        edge = size_edge(operands, others) or dtype_edge(operands)
        return culprit_name(node.op_type, edge)

    def fails(self, places: Sequence[int]) -> bool:
        return self.shows_in(self.whole.part(places))

    def shows_in(self, model: Any) -> bool:
        target, runs = self.inquiry.target, self.whole.runs

        def execute() -> list[Any]:
            compiled = target.compile(model)
            given = [
                {port.name: run[port.name].copy() for port in model.graph.input} for run in runs
            ]
            return [each for inputs in given for each in target.run(compiled, inputs)]

        symptom = symptom_of(
            execute, [run[port.name] for run in runs for port in model.graph.output]
        )
        return symptom is not None and self.counts(symptom)

    def misreads_halves(self) -> bool:
        parsed, raw = (self.whole.part(range(len(self.whole.nodes))) for _ in range(2))
        store_halves_as_bytes(raw.graph)
        return raw != parsed and self.shows_in(parsed) and not self.shows_in(raw)

    def last_node(self) -> int | None:
        nodes = self.whole.nodes
        ends = [at for at, node in enumerate(nodes) if node.op_type != "Constant"]
        is_fatal = self.inquiry.verdict == "crash"

        def fails_up_to(end: int) -> bool:
            self.inquiry.suspect(self.name(end) if is_fatal else None)
            return self.fails(range(end + 1))

        if is_fatal:  # the first failure may be the worker's last act
            return next(filter(fails_up_to, ends), None)
        if not ends or not fails_up_to(ends[-1]):
            return None
        return ends[bisect.bisect_left(ends, True, hi=len(ends) - 1, key=fails_up_to)]

    def culprit(self) -> str | None:
        """Of two nodes that only fail together, the earlier: many a later one would serve."""
        last = self.last_node()
        if last is None:
            return None
        self.inquiry.suspect(self.name(last))
        starts = [at for at in self.whole.needed_by(last)[:-1] if not self.whole.is_fixed(at)]
        if not starts or self.fails(self.whole.needed_by(last, last)):
            return self.name(last)
        if self.inquiry.verdict == "error":  # its message says more
            return None
        for first in reversed(starts):
            self.inquiry.suspect(self.name(first))
            if self.fails(self.whole.needed_by(last, first)):
                return f"{self.name(first)}, before other operators"
        return None


def isolate(inquiry: Inquiry) -> str | None:
    case = inquiry.case
    model, runs = checked_model(case), [feeds(case, run) for run in range(len(case.runs))]
    try:
        whole = Dissection(model, runs)
    except Exception:  # the reference evaluator has its own faults
        return None
    search = Search(inquiry, whole, lambda each: explains(each, inquiry))
    if inquiry.verdict == "wrong-value" and search.misreads_halves():
        return "the reading of 16-bit float constants"
    found = search.culprit()
    if found or inquiry.verdict != "wrong-value":
        return found
    return replace(search, counts=lambda each: each.is_slight).culprit()
