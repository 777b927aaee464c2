"""The ATen operator that a target with `ARRAYS` gets wrong, and the edge that matters.

Each node is compiled alone, on the values that eager PyTorch gives its operands. Where none fails
alone, each is compiled with all that precedes it. A composite passes its blame on to an operator
of its decomposition, if that is wrong in the very same way.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch.fx import Node

from ..frontends.arrays import to_numpy
from ..frontends.export_contract import Contract
from ..frontends.export_plan import reasoning
from ..frontends.host_export import plan
from ..frontends.tensors import to_array
from ..frontends.torch_model import tensors_of
from ..runtime.protocol import TargetError
from ..runtime.target import Target
from .culprit import Localization
from .fx_part import Part, Values, constant_nodes, dynamic_axes, evaluate, is_tensor, tensors_in
from .symptoms import (
    IN_CONTEXT,
    Symptom,
    cause_of_error,
    culprit_name,
    dtype_edge,
    explains,
    have_same_results,
    is_the_failure,
    may_lead_to,
    size_edge,
    symptom_of,
)

MOST_NODES = 32
# Arguments that say where, and so have a dtype and values of their own.
POSITIONS = ("index", "indices", "mask", "condition")
BY_MASK = "by a mask"


@dataclass(frozen=True)
class Suspect:
    node: Node
    edge: str  # see `edge_of`; or "dynamic", "constant" or IN_CONTEXT
    symptom: Symptom

    @property
    def name(self) -> str:
        """Such as "aten.add (empty)", whatever the overload."""
        target = self.node.target
        return culprit_name(str(getattr(target, "overloadpacket", target)), self.edge)

    @property
    def is_told_by_message(self) -> bool:
        """Operators share the code that raises. But a mask taken for positions fails anywhere."""
        return self.symptom.kind == "error" and self.edge != BY_MASK


def arguments_of(node: Node) -> dict[str, Any]:
    declared = getattr(getattr(node.target, "_schema", None), "arguments", ())
    return {**dict(zip([each.name for each in declared], node.args, strict=False)), **node.kwargs}


def unpacked_from(node: Node) -> list[Node]:
    """The node with several results, if this one takes one of them."""
    return node.all_input_nodes if node.target is operator.getitem else []


def arrays_in(value: Any) -> list[Any]:
    return [to_numpy(to_array(each)) for each in tensors_in(value)]


def data_operands(node: Node, runs: Sequence[Values]) -> list[Any]:
    data = [value for name, value in arguments_of(node).items() if name not in POSITIONS]
    nodes: list[Node] = []
    torch.fx.node.map_arg(data, nodes.append)
    return [each for run in runs for operand in nodes for each in arrays_in(run[operand])]


def shape_edge(node: Node, runs: Sequence[Values]) -> str:
    indices = arguments_of(node).get("indices") or ()
    if any(each and runs[0][each].dtype == torch.bool for each in indices):
        return BY_MASK
    nodes = [*node.all_input_nodes, node]
    return size_edge([each for run in runs for at in nodes for each in arrays_in(run[at])])


def edge_of(node: Node, runs: Sequence[Values]) -> str:
    """The first that applies. The reducer has removed what it could, so what is left matters."""
    scaled = "with alpha" if node.kwargs.get("alpha", 1) != 1 else ""
    return shape_edge(node, runs) or scaled or dtype_edge(data_operands(node, runs))


def try_part(
    target: Target,
    part: Part,
    runs: Sequence[Values],
    dynamic: bool = False,
    oblivious: bool = False,
    decomposed: bool = False,
) -> Symptom | None:
    """It is exported at the first run. None also where PyTorch refuses the part."""

    def export() -> Any:
        program = part.export(runs, dynamic, target.setting("NEEDS_BOUNDS", False))
        return program.run_decompositions() if decomposed else program

    try:
        program = export()
        contract = Contract(program, oblivious)
        runs = [runs[0], *(run for run in runs[1:] if contract.admits(part.inputs_in(run)))]
        wanted = [each for run in runs for each in arrays_in(part(*part.inputs_in(run)))]
    except Exception:
        return None
    # The values of `aten.empty` and its kin are anything.
    settle = np.zeros_like if "empty" in str(part.steps[-1].target) else np.asarray

    def execute() -> list[Any]:
        compiled = target.compile(program, remake=export)
        given = [arrays_in(part.inputs_in(run)) for run in runs]
        return [settle(each) for inputs in given for each in target.run(compiled, inputs)]

    return symptom_of(execute, [settle(each) for each in wanted])


@dataclass
class Search:
    localization: Localization
    program: Any
    runs: Sequence[Values]  # first the one that the program was exported at
    oblivious: bool
    composite: str | None = None  # the culprit so far, if the program is its decomposition

    def nodes(self) -> list[Node]:
        return [
            node
            for node in self.program.graph.nodes
            if node.op == "call_function"
            and node.target is not operator.getitem
            and tensors_in(self.runs[0][node])
        ][:MOST_NODES]

    def attempt(self, node: Node, edge: str, part: Part, dynamic: bool) -> Suspect | None:
        """A part that kills the worker explains anything but an error."""
        fatal = Suspect(node, edge, Symptom("crash"))
        is_error = self.localization.verdict == "error"
        self.localization.suspect(self.composite or (None if is_error else fatal.name))
        with reasoning(self.oblivious):
            symptom = try_part(self.localization.target, part, self.runs, dynamic, self.oblivious)
        return replace(fatal, symptom=symptom) if symptom else None

    def alone(self, node: Node) -> Suspect | None:
        """As it is in the program; and if that fails, with plain static inputs."""
        first, edge = self.runs[0], edge_of(node, self.runs)
        part = Part(node, is_tensor, constant_nodes(self.program), first)
        is_dynamic = len(part.steps) > 1 or any(map(dynamic_axes, part.inputs))
        setting = "dynamic" if is_dynamic else "constant" if part.fixed and not part.inputs else ""
        if not setting or shape_edge(node, self.runs):
            return self.attempt(node, edge, part, True)
        found = self.attempt(node, setting, part, True)
        if not found:
            return None
        for run in self.runs:
            static = replace(self, runs=[run], oblivious=False)
            plain = static.attempt(node, edge, Part(node, lambda _: True, set(), run), False)
            if plain and (
                explains(plain.symptom, self.localization) or plain.symptom == found.symptom
            ):
                return plain
        return found

    def decomposition(self, found: Suspect, run: Values) -> Search | None:
        """Only if it gives the composite's own wrong results: a target may translate that anew."""
        part, target = Part(found.node, lambda _: True, set(), run), self.localization.target
        try:
            program = part.export([run], False, False).run_decompositions()
            values = evaluate(program, part.inputs_in(run))
        except Exception:  # PyTorch's own failure
            return None
        if any(node.target == found.node.target for node in program.graph.nodes):
            return None
        self.localization.suspect(found.name)
        whole = try_part(target, part, [run])
        pieces = whole and try_part(target, part, [run], decomposed=True)
        if not whole or not pieces or not have_same_results(whole, pieces):
            return None
        return Search(self.localization, program, [values], False, found.name)

    def innermost(self, found: Suspect) -> Suspect:
        if not found.symptom.is_plainly_wrong or found.edge == IN_CONTEXT:
            return found
        inner = next(filter(None, (self.decomposition(found, run) for run in self.runs)), None)
        failing = filter(None, map(inner.alone, inner.nodes())) if inner else ()
        return next((each for each in failing if each.symptom.is_plainly_wrong), found)

    def after_others(self, node: Node, mended: Node | None = None) -> Part:
        """With all that precedes it, but for `mended`, whose right value is given."""

        def is_given(each: Node) -> bool:
            return each.op == "placeholder" or (
                is_tensor(each) and mended in (each, *unpacked_from(each))
            )

        return Part(node, is_given, constant_nodes(self.program), self.runs[0])

    def in_context(self, node: Node) -> Suspect | None:
        part = self.after_others(node)
        is_alone = not any(map(is_tensor, part.steps[:-1]))
        edge = shape_edge(node, self.runs) or IN_CONTEXT
        return None if is_alone else self.attempt(node, edge, part, True)

    def is_cured_by(self, wrong: Suspect, raiser: Suspect) -> bool:
        """Whether the error goes once the one node gets the right result of the other."""
        if wrong.node not in self.after_others(raiser.node).steps[:-1]:
            return False
        if not may_lead_to(raiser.symptom, wrong.symptom, arrays_in(self.runs[0][wrong.node])):
            return False
        found = self.attempt(raiser.node, "", self.after_others(raiser.node, wrong.node), True)
        return not found or found.symptom.kind not in ("error", "crash")

    def culprit_of_error(self) -> Suspect | None:
        """The node that raises, unless the error only follows from another's wrong result."""
        wrong = []
        for found in filter(None, map(self.alone, self.nodes())):
            if is_the_failure(found.symptom, self.localization):
                return found
            wrong += [found] * found.symptom.is_plainly_wrong
        for found in filter(None, map(self.in_context, self.nodes())):
            if is_the_failure(found.symptom, self.localization):
                source = next((each for each in wrong if self.is_cured_by(each, found)), None)
                if source:
                    self.localization.explain(cause_of_error(source.name, source.symptom))
                return source or found
        return None


def suspects(searches: Sequence[Search]) -> Iterator[Suspect]:
    """Later nodes may magnify a slight difference. It counts only once no node shows the failure
    itself."""
    for method in (Search.alone, Search.in_context):
        slight = []
        for search in searches:
            verdict = search.localization.verdict
            for found in filter(None, (method(search, node) for node in search.nodes())):
                if explains(found.symptom, search.localization):
                    yield search.innermost(found)
                elif found.symptom.is_slight and verdict == "wrong-value":
                    slight.append(found)
        yield from slight


def isolate(localization: Localization, decompose: Callable[[Any], Any]) -> str | None:
    """`decompose` turns an exported program into the functional one that the target converts."""
    searches = []
    try:
        for unit in plan(localization.target, localization.case, False):
            example, oblivious = unit.detail.example, unit.detail.oblivious
            order = [example, *(run for run in unit.runs if run != example)]
            with localization.target.blamed("inquiry"), reasoning(oblivious):
                program = decompose(unit.detail.program)
                runs = [evaluate(program, tensors_of(unit.case, run)) for run in order]
            searches.append(Search(localization, program, runs, oblivious))
    except TargetError:  # PyTorch's own failure
        return None
    of_errors = filter(None, map(Search.culprit_of_error, searches))
    found = next(of_errors if localization.verdict == "error" else suspects(searches), None)
    return found.name if found and not found.is_told_by_message else None
