"""The ATen operator of an exported program that a target gets wrong, and the edge that matters.

Each node is compiled alone, on the values that eager PyTorch gives its operands. Where none fails
alone, each is compiled with all that precedes it.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.fx import Node

from .arrays import from_numpy, to_numpy
from .culprit import Inquiry
from .fx_part import Part, Values, constant_nodes, dynamic_axes, evaluate, is_tensor, tensors_in
from .host_export import plan, succeeds
from .protocol import Argument, TargetError
from .target import Target
from .tensors import from_argument, to_array
from .torch_model import tensors_of

MOST_NODES = 32
# Arguments that say where, and so have a dtype and values of their own.
POSITIONS = ("index", "indices", "mask", "condition")
IN_CONTEXT = "after other operators"


@dataclass(frozen=True)
class Symptom:
    kind: str  # "error", "crash", "shape", "dtype", "value", "zero" (its sign) or "rounding"
    message: str = ""


@dataclass(frozen=True)
class Suspect:
    node: Node
    edge: str  # see `edge_of`; or "dynamic", "constant" or IN_CONTEXT
    symptom: Symptom

    @property
    def operator(self) -> str:
        """Such as "aten.add", whatever the overload."""
        return str(getattr(self.node.target, "overloadpacket", self.node.target))


def plain_name(suspect: Suspect) -> str:
    return f"{suspect.operator} ({suspect.edge})" if suspect.edge else suspect.operator


def arguments_of(node: Node) -> dict[str, Any]:
    declared = getattr(getattr(node.target, "_schema", None), "arguments", ())
    return {**dict(zip([each.name for each in declared], node.args, strict=False)), **node.kwargs}


def data_operands(node: Node, run: Values) -> list[torch.Tensor]:
    data = [value for name, value in arguments_of(node).items() if name not in POSITIONS]
    nodes: list[Node] = []
    torch.fx.node.map_arg(data, nodes.append)
    return [each for operand in nodes for each in tensors_in(run[operand])]


def shape_edge(node: Node, runs: Sequence[Values]) -> str:
    indices = arguments_of(node).get("indices") or ()
    if any(each and runs[0][each].dtype == torch.bool for each in indices):
        return "by a mask"
    nodes = [*node.all_input_nodes, node]
    if any(each.numel() == 0 for run in runs for at in nodes for each in tensors_in(run[at])):
        return "empty"
    operands = data_operands(node, runs[0])
    has_rank_0 = operands and all(each.dim() == 0 for each in operands)
    return "rank 0" if has_rank_0 else ""


def edge_of(node: Node, runs: Sequence[Values]) -> str:
    """The first that applies. The reducer has removed what it could, so what is left matters."""
    operands = [each for run in runs for each in data_operands(node, run)]
    dtypes = {each.dtype for each in operands}
    edges = {
        "with alpha": node.kwargs.get("alpha", 1) != 1,
        "mixed dtypes": len(dtypes) > 1,
        "bool": dtypes == {torch.bool},
        "integer": any(not each.is_floating_point for each in dtypes),
        "half precision": bool(dtypes & {torch.float16, torch.bfloat16}),
        "NaN": any(each.isnan().any() for each in operands),
        "infinity": any(each.isinf().any() for each in operands),
    }
    return shape_edge(node, runs) or next((name for name, holds in edges.items() if holds), "")


def is_close(got: torch.Tensor, wanted: torch.Tensor, share: float) -> bool:
    least = torch.finfo(wanted.dtype).tiny
    return torch.allclose(got.double(), wanted.double(), share, least, equal_nan=True)


def difference(got: torch.Tensor, wanted: torch.Tensor) -> str | None:
    if got.shape != wanted.shape:
        return "shape"
    if got.dtype != wanted.dtype:
        return "dtype"
    if not wanted.is_floating_point():
        return None if to_array(got) == to_array(wanted) else "value"
    step = torch.finfo(wanted.dtype).eps
    if not is_close(got, wanted, step**0.5):
        return "value"
    if ((wanted == 0) & (got.signbit() != wanted.signbit())).any():
        return "zero"
    return None if is_close(got, wanted, 2 * step) else "rounding"


def execute(target: Target, compiled: Any, inputs: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    if not target.setting("ARRAYS", False):
        return target.run(compiled, list(inputs))
    returned = target.run(compiled, [to_numpy(to_array(each)) for each in inputs])
    return [from_argument(Argument(from_numpy(each), None)) for each in returned]


def try_part(target: Target, part: Part, runs: Sequence[Values], dynamic: bool) -> Symptom | None:
    """None also where the part says nothing: PyTorch refuses it, or the target lacks it."""
    try:
        program = part.export(runs[0], dynamic)
        module = program.module() if len(runs) > 1 else None
        runs = [runs[0], *(run for run in runs[1:] if succeeds(module, part.inputs_in(run)))]
        wanted = [each for run in runs for each in part(*part.inputs_in(run))]
    except Exception:
        return None
    try:
        compiled = target.compile(program)
        got = [each for run in runs for each in execute(target, compiled, part.inputs_in(run))]
    except TargetError as error:
        return None if error.verdict == "unsupported" else Symptom(error.verdict, str(error))
    if len(got) != len(wanted):
        return Symptom("shape")
    if "empty" in str(part.steps[-1].target):  # its values are anything
        got, wanted = ([torch.zeros_like(each) for each in side] for side in (got, wanted))
    return next((Symptom(kind) for kind in map(difference, got, wanted) if kind), None)


def wording(message: str) -> list[str]:
    """An error's first line, without the numbers and names that differ in a smaller program."""
    return re.findall(r"\b[A-Za-z]{3,}\b", message.partition("\n")[0])


def explains(symptom: Symptom, inquiry: Inquiry) -> bool:
    if "error" in (symptom.kind, inquiry.verdict):
        return wording(symptom.message) == wording(inquiry.message)
    return symptom.kind not in ("zero", "rounding")


@dataclass
class Search:
    inquiry: Inquiry
    name: Callable[[Suspect], str | None]
    program: Any
    runs: Sequence[Values]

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
        self.inquiry.suspect(None if self.inquiry.verdict == "error" else self.name(fatal))
        symptom = try_part(self.inquiry.target, part, self.runs, dynamic)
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
            static = replace(self, runs=[run])
            plain = static.attempt(node, edge, Part(node, lambda _: True, set(), run), False)
            if plain and (explains(plain.symptom, self.inquiry) or plain.symptom == found.symptom):
                return plain
        return found

    def in_context(self, node: Node) -> Suspect | None:
        constants = constant_nodes(self.program)
        part = Part(node, lambda each: each.op == "placeholder", constants, self.runs[0])
        is_alone = not any(map(is_tensor, part.steps[:-1]))
        edge = shape_edge(node, self.runs) or IN_CONTEXT
        return None if is_alone else self.attempt(node, edge, part, True)


def suspects(searches: Sequence[Search]) -> Iterator[Suspect]:
    """A slight difference counts once no node explains the failure: later ones may magnify it."""
    for method in (Search.alone, Search.in_context):
        slight = []
        for search in searches:
            for node in search.nodes():
                found = method(search, node)
                if found and explains(found.symptom, search.inquiry):
                    yield found
                elif found and found.symptom.kind != "error":
                    slight.append(found)
        if searches[0].inquiry.verdict == "error":
            slight = [each for each in slight if each.symptom.kind in ("shape", "dtype")]
        yield from slight


def isolate(
    inquiry: Inquiry,
    decompose: Callable[[Any], Any],
    name: Callable[[Suspect], str | None] = plain_name,
) -> str | None:
    """`decompose` turns an exported program into the functional one that the target converts."""
    searches = []
    try:
        for unit in plan(inquiry.target, inquiry.case, False):
            with inquiry.target.blamed("inquiry"):
                program = decompose(unit.detail.program)
                runs = [evaluate(program, tensors_of(unit.case, run)) for run in unit.runs]
            searches.append(Search(inquiry, name, program, runs))
    except TargetError:  # PyTorch's own failure
        return None
    found = next(suspects(searches), None)
    return name(found) if found else None
