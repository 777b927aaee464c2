"""An ONNX graph while it is written as a program: its values, and a node's view of them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx.helper
import onnx.numpy_helper

from .draft import DTYPES, CannotImportError, Names, names_in, number_text
from .onnx_samples import Values, free_inputs

# Operators that read only the sizes of their input.
SIZE_OPS = ("Shape", "Size")
# Operators whose sizes come from the data of their inputs, from this one on.
SIZED_BY_INPUTS = {
    **dict.fromkeys(("NonZero", "Unique", "Range", "ConstantOfShape"), 0),
    **dict.fromkeys(("Compress", "Reshape", "Slice", "Expand", "Tile", "TopK", "Split"), 1),
}


class UnsupportedError(Exception):
    """A node has a form that no program here can stand for."""


class Graph:
    def __init__(self, model: Any, runs: Sequence[Values]) -> None:
        self.opset = max(e.version for e in model.opset_import if e.domain in ("", "ai.onnx"))
        self.runs = runs
        self.constants = {e.name: onnx.numpy_helper.to_array(e) for e in model.graph.initializer}
        self.inputs = [each.name for each in free_inputs(model.graph)]
        self.from_data = set(self.inputs)  # the values that depend on an input's data
        self.sized_by_data: set[str] = set()  # those whose sizes do
        self.names = Names()
        self.variables = {name: self.names.new(name) for name in self.inputs}
        self.statements: list[tuple[list[str], str]] = []
        self.lacks: dict[str, str] = {}  # by variable, why nothing computes it

    def samples(self, name: str) -> list[Any]:
        """The value in each run."""
        return [self.constants.get(name, run.get(name)) for run in self.runs]

    def variable(self, name: str) -> str:
        if name not in self.variables:
            self.variables[name] = self.names.new(name)
        return self.variables[name]

    def assign(self, wish: str, text: str) -> str:
        name = self.names.new(wish)
        self.statements.append(([name], text))
        return name

    def size_like(self, sizes: Sequence[int], near: Sequence[str]) -> str | None:
        """A size of an input or of one of `near`, or a product of two, that has these values."""
        known: dict[tuple[int, ...], str] = {}
        for name in (*near, *self.inputs):
            by_axis = zip(*(each.shape for each in self.samples(name)), strict=True)
            for axis, own in enumerate(by_axis):
                known.setdefault(own, f"{self.variable(name)}.shape[{axis}]")
        pairs = itertools.combinations(known.items(), 2) if len(sizes) > 1 else ()
        products = {tuple(np.multiply(a, b).tolist()): f"({x} * {y})" for (a, x), (b, y) in pairs}
        return {**products, **known}.get(tuple(sizes))

    def numbers(self, name: str, near: Sequence[str]) -> list[str]:
        """The elements of a small tensor, as Python numbers.

        One that comes from sizes alone becomes the literal or the size that it equals in each run.
        """
        samples, texts = self.samples(name), []
        if len({each.shape for each in samples}) > 1:
            raise UnsupportedError(f"the length of {name!r} differs between runs")
        for at, values in enumerate(zip(*(e.ravel().tolist() for e in samples), strict=True)):
            is_fixed = len(set(map(repr, values))) == 1
            # With one run, only a constant is known to be the same at other sizes.
            may_vary = not is_fixed or (len(values) == 1 < values[0] and name not in self.constants)
            text = self.size_like(values, near) if may_vary and type(values[0]) is int else None
            text = text or number_text(values[0]) * is_fixed
            element = self.variable(name) + f"[{at}]" * (samples[0].ndim > 0)
            texts.append(f"{element}.item()" if name in self.from_data or not text else text)
        return texts

    def program(self, outputs: Sequence[str]) -> list[str]:
        """Without the statements that only served to compute sizes."""
        lines = [f"return {', '.join(map(self.variable, outputs))}"]
        needed = names_in(lines)
        for targets, text in reversed(self.statements):
            if needed & {*targets}:
                lines.append(f"{', '.join(targets)} = {text}")
                needed |= names_in([text])
        if causes := [cause for name, cause in self.lacks.items() if name in needed]:
            raise CannotImportError("; ".join(dict.fromkeys(causes)))
        return lines[::-1]


class Node:
    """`node[1]` is the name of an input, or None. An argument is an attribute in some opsets and an
    input in others, so the methods take both its name and its place."""

    def __init__(self, graph: Graph, proto: Any) -> None:
        self.graph, self.proto, self.op = graph, proto, str(proto.op_type)
        self.attributes = {e.name: onnx.helper.get_attribute_value(e) for e in proto.attribute}

    def has(self, place: int) -> bool:
        return 0 <= place < len(self.proto.input) and bool(self.proto.input[place])

    def __getitem__(self, place: int) -> str | None:
        return self.graph.variable(self.proto.input[place]) if self.has(place) else None

    def operands(self) -> list[str]:
        return [self.graph.variable(name) for name in self.proto.input]

    def sample(self, place: int = 0) -> Any:
        return self.graph.samples(self.proto.input[place])[0]

    def result(self, place: int = 0) -> Any:
        return self.graph.samples(self.proto.output[place])[0]

    def rank(self, place: int = 0) -> int:
        return int(self.sample(place).ndim)

    def dtype(self) -> str:
        """Of the first result."""
        return f"torch.{self.result().dtype}"

    def is_float(self) -> bool:
        return bool(self.sample().dtype.kind == "f")

    def wants(self, place: int) -> bool:
        return place < len(self.proto.output) and bool(self.proto.output[place])

    def get(self, name: str, default: Any = None) -> Any:
        value = self.attributes.get(name, default)
        return value.decode() if isinstance(value, bytes) else value

    def dim(self, default: int) -> int:
        """Its axis as it is written, since an optimizer may match only -1."""
        return int(self.get("axis", default))

    def axis(self, default: int) -> int:
        """The same, counted from the front."""
        return self.dim(default) % max(self.rank(), 1)

    def fixed(self, name: str, place: int, default: Any = None) -> Any:
        """A list of numbers that the program needs as literals."""
        if not self.has(place):
            return self.get(name, default)
        source = self.proto.input[place]
        first, *rest = self.graph.samples(source)
        if source in self.graph.from_data or not all(np.array_equal(first, e) for e in rest):
            raise UnsupportedError(f"its {name} is computed at run time")
        return first.ravel().tolist()

    def numbers(self, name: str, place: int, default: Sequence[float] = ()) -> list[str]:
        if not self.has(place):
            return [number_text(each) for each in np.ravel(self.get(name, default)).tolist()]
        return self.graph.numbers(self.proto.input[place], self.proto.input[:1] * (place > 0))

    def let(self, text: str) -> str:
        return self.graph.assign(self.wish(), text)

    def wish(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.op).lower()

    def require(self, holds: Any, what: str) -> None:
        if not holds:
            raise UnsupportedError(what)


# Gives an expression for each result, or one that gives them all.
Rule = Callable[[Node], "str | list[str]"]


def listed(items: Any) -> str:
    return f"[{', '.join(map(str, items))}]"


def statements_for(
    node: Node, rule: Rule | None, targets: list[str]
) -> list[tuple[list[str], str]]:
    if rule is None:
        raise UnsupportedError("")
    for name in filter(None, (*node.proto.input, *node.proto.output)):
        kind = getattr(node.graph.samples(name)[0], "dtype", "sequence")
        node.require(str(kind) in DTYPES, f"a case has no {kind} values")
    texts = rule(node)
    if isinstance(texts, str):
        return [(targets, texts)]
    node.require(not any(map(node.wants, range(len(texts), len(targets)))), "its further outputs")
    return [([target], text) for target, text in zip(targets, texts, strict=False)]


def note_dependence(graph: Graph, proto: Any, is_unknown: bool) -> None:
    inputs, outputs = list(proto.input), {*proto.output} - {""}
    sizing = inputs[SIZED_BY_INPUTS.get(proto.op_type, len(inputs)) :]
    has_data_sizes = graph.sized_by_data & {*inputs} or graph.from_data & {*sizing}
    reads_only_sizes = proto.op_type in SIZE_OPS
    if has_data_sizes and not reads_only_sizes:
        graph.sized_by_data |= outputs
    if has_data_sizes or (not reads_only_sizes and (is_unknown or graph.from_data & {*inputs})):
        graph.from_data |= outputs


def add_node(graph: Graph, proto: Any, rule: Rule | None) -> None:
    node, outputs = Node(graph, proto), list(proto.output)
    while not outputs[-1]:
        outputs.pop()
    if proto.op_type == "Constant":
        graph.constants[outputs[0]] = node.result()
        return
    note_dependence(graph, proto, rule is None)
    targets = [graph.variables.setdefault(name, graph.names.new(node.wish())) for name in outputs]
    try:
        graph.statements += statements_for(node, rule, targets)
    except UnsupportedError as error:
        name = f"{proto.domain}.{proto.op_type}".removeprefix(".")
        cause = f"edgewise lacks the operator {name}{f' in this form: {error}' * bool(str(error))}"
        graph.lacks.update(dict.fromkeys(targets, cause))
        graph.statements.append((targets, listed(node.operands())))
