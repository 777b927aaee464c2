"""Whether an exported program has promised to be right for some inputs.

Its own checks are not enough: they let in sizes of 0 and 1 that its ranges exclude, and ignore
strides. And a size-oblivious trace takes the general path without a guard, so what it has assumed
is held against what eager PyTorch does with each node.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import sympy
import torch
from torch.fx import Node
from torch.utils._pytree import tree_leaves


class BreachError(Exception):
    """The inputs are not what the program was traced for."""


def require(condition: object) -> None:
    if not condition:
        raise BreachError


class Symbols:
    """The values that a program's symbolic sizes have in one run."""

    def __init__(self) -> None:
        self.values: dict[Any, Any] = {}

    def learn(self, claimed: Sequence[Any], actual: Sequence[int]) -> None:
        for size, value in zip(claimed, actual, strict=True):
            if isinstance(size, torch.SymInt) and size.node.expr.is_Symbol:
                self.values.setdefault(size.node.expr, sympy.Integer(value))

    def agree(self, claimed: Any, actual: int) -> bool:
        """A size that depends on a symbol which no tensor has shown may be anything."""
        if isinstance(claimed, int):
            return claimed == actual
        value = claimed.node.expr.xreplace(self.values)
        return bool(value.free_symbols or value == actual)

    def match_shape(self, claimed: torch.Tensor, actual: torch.Tensor) -> None:
        require(claimed.dim() == actual.dim())
        self.learn(claimed.shape, actual.shape)
        require(all(map(self.agree, claimed.shape, actual.shape)))

    def match_layout(self, claimed: torch.Tensor, actual: torch.Tensor) -> None:
        """A compiler may check a fixed stride even where no element is reached by it."""
        steps = zip(claimed.stride(), actual.stride(), actual.shape, strict=True)
        for stride, value, size in steps:
            self.learn([stride], [value])
            is_idle = size == 1 or not actual.numel()
            require(self.agree(stride, value) or (is_idle and is_symbolic(stride)))


def is_symbolic(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and bool(size.node.expr.free_symbols)


def tensors_among(value: Any) -> list[torch.Tensor]:
    return [each for each in tree_leaves(value) if isinstance(each, torch.Tensor)]


def traced_size(size: Any) -> int | None:
    """In the run that the program was exported at."""
    return size.node.hint if isinstance(size, torch.SymInt) else size  # type: ignore[no-any-return]


def shares_storage(one: torch.Tensor, other: torch.Tensor) -> bool:
    return bool(one.untyped_storage()._cdata == other.untyped_storage()._cdata)


class Audit(torch.fx.Interpreter):
    """Runs a program, and holds each value against what the trace has noted of it."""

    def __init__(self, module: Any, symbols: Symbols) -> None:
        super().__init__(module)
        self.extra_traceback = False
        self.symbols = symbols

    def run_node(self, node: Node) -> Any:
        operands = [pair for each in node.all_input_nodes for pair in pairs(each, self.env[each])]
        result = super().run_node(node)
        if node.op == "call_function":
            require(not any(itertools.starmap(may_stretch, itertools.permutations(operands, 2))))
            for claimed, actual in pairs(node, result):
                self.symbols.match_shape(claimed, actual)
                for traced, given in operands:
                    require(shares_storage(claimed, traced) == shares_storage(actual, given))
        return result


def pairs(node: Node, value: Any) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """Each tensor of a node as it was traced, and as it is."""
    return zip(tensors_among(node.meta.get("val")), tensors_among(value), strict=False)


def may_stretch(one: Sequence[torch.Tensor], other: Sequence[torch.Tensor]) -> bool:
    """Whether a size has become 1 in one operand but not in another that it was equal to.

    Eager PyTorch would broadcast it. A trace need not have noted that the two must stay equal.
    """
    shrunk = {traced_size(a) for a, b in zip(one[0].shape, one[1].shape, strict=True) if b == 1}
    kept = {traced_size(a) for a, b in zip(other[0].shape, other[1].shape, strict=True) if b != 1}
    return bool((shrunk & kept) - {None})


class Contract:
    def __init__(self, program: Any, oblivious: bool) -> None:
        self.program, self.oblivious = program, oblivious
        names = program.graph_signature.user_inputs
        self.claims = [node.meta["val"] for node in program.graph.nodes if node.name in names]

    @functools.cached_property
    def module(self) -> Any:
        return self.program.module()

    def check_inputs(self, inputs: Sequence[torch.Tensor]) -> Symbols:
        symbols = Symbols()
        for claimed, actual in zip(self.claims, inputs, strict=True):
            symbols.learn(claimed.shape, actual.shape)
        for claimed, actual in zip(self.claims, inputs, strict=True):
            symbols.match_shape(claimed, actual)
            symbols.match_layout(claimed, actual)
        for symbol, span in self.program.range_constraints.items():
            require(symbol not in symbols.values or symbols.values[symbol] in span)
        return symbols

    def admits(self, inputs: Sequence[torch.Tensor]) -> bool:
        """It may run the program, and so write to the inputs."""
        try:
            symbols = self.check_inputs(inputs)
            if self.oblivious:
                Audit(self.module, symbols).run(*inputs)
            elif symbols.values:
                self.module(*inputs)
        except Exception:
            return False
        return True
