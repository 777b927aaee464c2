"""The ONNX operator that a target gets wrong, and the edge that matters.

It is the node with which the model starts to fail, by the values of ONNX's reference evaluator.
"""

from __future__ import annotations

import bisect
import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..frontends.host_onnx import checked_model, feeds
from ..frontends.onnx_halves import store_halves_as_bytes
from .culprit import Localization
from .onnx_causes import (
    as_floats_hold_it,
    expansions_to_nothing,
    is_truncation,
    rounding_to_bfloat16,
    without_class_tests,
    wrapped_dtype,
)
from .onnx_part import EvaluatedModel
from .symptoms import IN_CONTEXT, Symptom, culprit_name, dtype_edge, explains, size_edge, symptom_of

# Among the operands and then the results, the one that has the data, where it is not the first.
DATA_PLACES = {"Where": 1, "ConstantOfShape": 1}
# These make a plainly wrong value of a zero whose sign an earlier node has lost.
SHOW_SIGN_OF_ZERO = ("BitCast", "Div", "Pow", "Reciprocal")


@dataclass
class Search:
    localization: Localization
    whole: EvaluatedModel
    counts: Callable[[Symptom], bool]

    @staticmethod
    def data_of(node: Any) -> str:
        return str([*node.input, *node.output][DATA_PLACES.get(node.op_type, 0)])

    def name(self, at: int) -> str:
        node, runs = self.whole.nodes[at], self.whole.runs
        operands = [run[self.data_of(node)] for run in runs]
        edge = size_edge([*operands, *(run[node.output[0]] for run in runs)])
        return culprit_name(node.op_type, edge or dtype_edge(operands))

    def kernel_of(self, at: int) -> str:
        """What shares its code with the node."""
        operator = self.whole.nodes[at].op_type
        if self.localization.target.setting("HAS_ONE_INTEGER_KERNEL", False):
            return "the compiler"
        return "a reduction" if operator.startswith("Reduce") else str(operator)

    def results_of(self, model: Any) -> list[Any]:
        target, ports = self.localization.target, model.graph.input
        compiled = target.compile(model)
        given = [{port.name: run[port.name].copy() for port in ports} for run in self.whole.runs]
        return [each for inputs in given for each in target.run(compiled, inputs)]

    def wanted_of(self, model: Any) -> list[Any]:
        return [run[port.name] for run in self.whole.runs for port in model.graph.output]

    def symptom_in(self, model: Any) -> Symptom | None:
        return symptom_of(lambda: self.results_of(model), self.wanted_of(model))

    def truncates(self) -> bool:
        """Whether it gives some results a step too near 0, and no others wrong."""
        model = self.whole.model
        if not any(each.dtype.name == "bfloat16" for each in self.wanted_of(model)):
            return False
        pairs = zip(map(np.asarray, self.results_of(model)), self.wanted_of(model), strict=True)
        wrong = [(got, wanted) for got, wanted in pairs if got.tobytes() != wanted.tobytes()]
        return bool(wrong) and all(is_truncation(*pair) for pair in wrong)

    def loses_expansion(self) -> bool:
        cut = expansions_to_nothing(self.whole)
        if not cut or not self.shows_in(self.whole.model):
            return False
        rest = self.whole.without(cut)
        return not rest.graph.output or self.symptom_in(rest) is None

    def shows_in(self, model: Any) -> bool:
        symptom = self.symptom_in(model)
        return symptom is not None and self.counts(symptom)

    def is_cured_by(self, changed: Any) -> bool:
        model = self.whole.model
        return changed != model and self.shows_in(model) and self.symptom_in(changed) is None

    def misreads_halves(self) -> bool:
        parsed, raw = self.whole.model, copy.deepcopy(self.whole.model)
        store_halves_as_bytes(raw.graph)
        return raw != parsed and self.shows_in(parsed) and not self.shows_in(raw)

    def rounds_integers(self, last: int) -> bool:
        """With one kernel for all, it does not matter which node is the first to differ."""
        if self.symptom_in(self.whole.up_to(last)) == Symptom("digits"):
            return True
        return bool(self.localization.target.setting("HAS_ONE_INTEGER_KERNEL", False)) and (
            self.symptom_in(self.whole.model) == Symptom("digits") or self.needs_long_integers()
        )

    def needs_long_integers(self) -> bool:
        """A remainder, say, turns a lost digit of an input into a plainly wrong value."""
        names = [port.name for port in self.whole.model.graph.input]
        runs = [{name: as_floats_hold_it(run[name]) for name in names} for run in self.whole.runs]
        pairs = zip(runs, self.whole.runs, strict=True)
        if all(new[name].tobytes() == old[name].tobytes() for new, old in pairs for name in names):
            return False
        rounded = replace(self, whole=EvaluatedModel(self.whole.model, runs))
        return rounded.symptom_in(self.whole.model) is None

    def fails_up_to(self, last: int) -> bool:
        self.localization.suspect(self.name(last) if self.localization.verdict == "crash" else None)
        return self.shows_in(self.whole.up_to(last))

    def needs_context(self, at: int) -> bool:
        """Whether the node is right on its own, once its data no longer comes from another node."""
        node, nodes = self.whole.nodes[at], self.whole.nodes
        others = [each for each in nodes if each is not node and each.op_type != "Constant"]
        is_fed = any(self.data_of(node) in each.output for each in others)
        return is_fed and self.symptom_in(self.whole.without(others)) is None

    def loser_of_sign(self, ends: list[int], shown: int) -> int:
        """The place in `ends` of the node that lost the sign of an operand's zero; or `shown`."""
        losing = replace(self, counts=lambda each: each.kind == "zero")
        operands = set(self.whole.nodes[ends[shown]].input)
        for at in reversed(range(shown)):
            if operands & set(self.whole.nodes[ends[at]].output) and losing.fails_up_to(ends[at]):
                return bisect.bisect_left(ends, True, hi=at, key=losing.fails_up_to)
        return shown

    def culprit(self) -> str | None:
        ends = [at for at, node in enumerate(self.whole.nodes) if node.op_type != "Constant"]
        if self.localization.verdict == "crash":  # the first failure may be the worker's last act
            return next((self.name(end) for end in ends if self.fails_up_to(end)), None)
        first = bisect.bisect_left(ends, True, key=self.fails_up_to)
        if first == len(ends):
            return None
        if self.whole.nodes[ends[first]].op_type in SHOW_SIGN_OF_ZERO:
            first = self.loser_of_sign(ends, first)
        if self.rounds_integers(ends[first]):
            self.localization.explain(f"{self.kernel_of(ends[first])} computes integers in floats")
            return "integer arithmetic that is done in floats"
        # No message tells a wrong result of the node itself from one of a fusion that ends in it.
        is_wrong = self.localization.verdict.startswith("wrong-")
        context = f" {IN_CONTEXT}" if is_wrong and self.needs_context(ends[first]) else ""
        if context and (dtype := wrapped_dtype(self.whole, ends[first])):
            self.localization.explain(f"{dtype} does not wrap between operators")
        return self.name(ends[first]) + context


def isolate(localization: Localization) -> str | None:
    """A slight difference counts once nothing else explains a wrong value."""
    case = localization.case
    model, runs = checked_model(case), [feeds(case, run) for run in range(len(case.runs))]
    try:
        whole = EvaluatedModel(model, runs)
    except Exception:  # the reference evaluator has its own faults
        return None
    search = Search(localization, whole, lambda each: explains(each, localization))
    if localization.verdict != "crash" and search.misreads_halves():
        localization.explain("the bits of a half constant are read as its value")
        return "the reading of 16-bit float constants"
    if localization.verdict != "crash" and search.loses_expansion():
        localization.explain("an expansion to the size 0 is lost")
        return "Expand (empty)"
    if localization.verdict != "wrong-value":
        return search.culprit()
    if search.is_cured_by(without_class_tests(model)):
        localization.explain("IsNaN spoils a value")
        return "IsNaN or IsInf"
    if search.truncates() and replace(search, whole=rounding_to_bfloat16()).truncates():
        localization.explain("bfloat16 is rounded toward zero")
        return "the rounding to bfloat16"
    return search.culprit() or replace(search, counts=lambda each: each.is_slight).culprit()
