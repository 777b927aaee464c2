"""The ONNX operator that a target gets wrong, and the edge that matters.

It is the node with which the model starts to fail, by the values of ONNX's reference evaluator.
"""

from __future__ import annotations

import bisect
from dataclasses import replace
from typing import Any

from ..frontends.host_onnx import checked_model, feeds
from .culprit import Localization
from .onnx_causes import cause_in_integers, fault_of_model, wrapped_dtype
from .onnx_part import EvaluatedModel
from .onnx_trials import Trials
from .symptoms import (
    IN_CONTEXT,
    Symptom,
    cause_of_error,
    culprit_name,
    dtype_edge,
    explains,
    is_the_failure,
    may_lead_to,
    size_edge,
)

# Among the operands and then the results, the one that has the data, where it is not the first.
DATA_PLACES = {"Where": 1, "ConstantOfShape": 1}
# These make a plainly wrong value of a zero whose sign an earlier node has lost.
SHOW_SIGN_OF_ZERO = ("BitCast", "Div", "Pow", "Reciprocal")


def data_of(node: Any) -> str:
    return str([*node.input, *node.output][DATA_PLACES.get(node.op_type, 0)])


class Search(Trials):
    def name(self, at: int) -> str:
        node, runs = self.whole.nodes[at], self.whole.runs
        operands = [run[data_of(node)] for run in runs]
        edge = size_edge([*operands, *(run[node.output[0]] for run in runs)])
        return culprit_name(node.op_type, edge or dtype_edge(operands))

    def ends(self) -> list[int]:
        """The places of the nodes after which the model may be cut."""
        return [at for at, node in enumerate(self.whole.nodes) if node.op_type != "Constant"]

    def fails_up_to(self, last: int) -> bool:
        self.localization.suspect(self.name(last) if self.localization.verdict == "crash" else None)
        return self.shows_in(self.whole.up_to(last))

    def needs_context(self, at: int) -> bool:
        """Whether the node is right on its own, once its data no longer comes from another node."""
        node, nodes = self.whole.nodes[at], self.whole.nodes
        others = [each for each in nodes if each is not node and each.op_type != "Constant"]
        is_fed = any(data_of(node) in each.output for each in others)
        return is_fed and self.symptom_in(self.whole.without(others)) is None

    def loser_of_sign(self, ends: list[int], shown: int) -> int:
        """The place in `ends` of the node that lost the sign of an operand's zero; or `shown`."""
        losing = replace(self, counts=lambda each: each.kind == "zero")
        operands = set(self.whole.nodes[ends[shown]].input)
        for at in reversed(range(shown)):
            if operands & set(self.whole.nodes[ends[at]].output) and losing.fails_up_to(ends[at]):
                return bisect.bisect_left(ends, True, hi=at, key=losing.fails_up_to)
        return shown

    def first_failure(self, ends: list[int]) -> int | None:
        if self.localization.verdict == "crash":  # the first failure may be the worker's last act
            return next(filter(self.fails_up_to, ends), None)
        first = bisect.bisect_left(ends, True, key=self.fails_up_to)
        return ends[first] if first < len(ends) else None

    def source_of(self, shown: int) -> tuple[int, Symptom] | None:
        """An earlier node without whose wrong result the failure of this one goes away."""
        whole = self.whole
        part = whole.restricted_to([*whole.feeding(shown), whole.nodes[shown]])
        before = replace(self, whole=part, counts=lambda each: each.is_plainly_wrong)
        first = before.first_failure(before.ends()[:-1])
        if first is None:
            return None
        node, symptom = part.nodes[first], before.symptom_in(part.up_to(first))
        after = replace(self, whole=part)
        if not symptom or not after.symptom:
            return None
        may_be_source = may_lead_to(after.symptom, symptom, [part.runs[0][node.output[0]]])
        is_cured = may_be_source and after.is_cured_by(part.without([node]))
        return (whole.nodes.index(node), symptom) if is_cured else None

    def culprit_of_error(self, at: int) -> str:
        """The node that raises, unless the error only follows from another's wrong result."""
        source = self.source_of(at)
        if not source:
            return self.name(at)
        self.localization.explain(cause_of_error(self.name(source[0]), source[1]))
        return self.name(source[0])

    def culprit_of_wrong_result(self, at: int) -> str:
        if self.whole.nodes[at].op_type in SHOW_SIGN_OF_ZERO:
            ends = self.ends()
            at = ends[self.loser_of_sign(ends, ends.index(at))]
        if cause := cause_in_integers(self, at):
            self.localization.explain(cause)
            return "integer arithmetic that is done in floats"
        # No message tells a wrong result of the node itself from one of a fusion that ends in it.
        if not self.needs_context(at):
            return self.name(at)
        if dtype := wrapped_dtype(self.whole, at):
            self.localization.explain(f"{dtype} does not wrap between operators")
        return f"{self.name(at)} {IN_CONTEXT}"

    def culprit(self) -> str | None:
        at, verdict = self.first_failure(self.ends()), self.localization.verdict
        if at is None:
            return None
        if verdict == "error":
            return self.culprit_of_error(at)
        if verdict == "wrong-shape" and (source := self.source_of(at)):
            at = source[0]
        return self.culprit_of_wrong_result(at) if verdict.startswith("wrong-") else self.name(at)


def isolate(localization: Localization) -> str | None:
    """A slight difference counts once nothing else explains a wrong value."""
    case, verdict = localization.case, localization.verdict
    model, runs = checked_model(case), [feeds(case, run) for run in range(len(case.runs))]
    try:
        whole = EvaluatedModel(model, runs)
    except Exception:  # the reference evaluator has its own faults
        return None
    # A case that is not yet reduced may hold wrong values that have no part in its failure.
    counts = is_the_failure if verdict in ("error", "wrong-shape") else explains
    search = Search(localization, whole, lambda each: counts(each, localization))
    if fault := fault_of_model(search):
        localization.explain(fault[1])
        return fault[0]
    culprit = search.culprit()
    if culprit or verdict != "wrong-value":
        return culprit
    return replace(search, counts=lambda each: each.is_slight).culprit()
