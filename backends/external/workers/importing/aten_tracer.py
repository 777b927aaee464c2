"""Records the ATen operators behind a call that the language lacks, decomposed where need be."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from .spelling import Speller, UnspellableError, given_keywords, short_name
from .trace import Trace

BRANCHES = "Python reads a tensor's value, so the case holds what followed from this value only"
RANDOM = "it draws random numbers, so it has no one right answer"


def tensors_in(value: Any) -> list[torch.Tensor]:
    return [each for each in tree_leaves(value) if isinstance(each, torch.Tensor)]


def decomposition_of(op: Any) -> Callable[..., Any] | None:
    if op in decomposition_table:
        return decomposition_table[op]  # type: ignore[no-any-return]
    if op.has_kernel_for_dispatch_key(torch._C.DispatchKey.CompositeImplicitAutograd):
        return op.decompose  # type: ignore[no-any-return]
    return getattr(op, "impl_aten", None)  # of an operator of prims


class AtenTracer(TorchDispatchMode):
    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self.trace = trace
        self.speller = Speller(trace.name_of)
        self.decomposing: list[Any] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with torch._C.DisableTorchFunction():
            if self.trace.problem or op.namespace == "profiler":
                return op(*args, **kwargs or {})
            return self.record(op, args, kwargs or {})

    def record(self, op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        is_writer = op._schema.is_mutable and short_name(str(op)).endswith("_")
        if not is_writer and not any("Tensor" in str(each.type) for each in op._schema.returns):
            return self.run_without_tensors(op, args, kwargs)
        try:
            text = self.speller.call(str(op), args, given_keywords(op, kwargs))
            objection = self.trace.objection(text if is_writer else f"__ = {text}")
        except UnspellableError as error:
            objection = str(error)
        if objection:
            return self.decompose(op, args, kwargs, objection)
        result = op(*args, **kwargs)
        if is_writer:
            self.trace.lines.append(text)
        else:
            unpacks = not isinstance(result, torch.Tensor)
            self.trace.assign(short_name(str(op)), tensors_in(result), text, unpacks)
        return result

    def run_without_tensors(self, op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if op._schema.is_mutable:
            self.trace.refuse(f"edgewise lacks the operator {op}, which writes to its arguments")
        elif torch.Tag.data_dependent_output in op.tags and not self.decomposing:
            self.trace.notice(BRANCHES)
        return op(*args, **kwargs)

    def decompose(
        self, op: Any, args: Sequence[Any], kwargs: dict[str, Any], objection: str
    ) -> Any:
        decomposition = None if op in self.decomposing else decomposition_of(op)
        parts = NotImplemented
        if decomposition and not self.trace.problem:
            self.decomposing.append(op)
            with self:
                parts = decomposition(*args, **kwargs)
            self.decomposing.pop()
        if parts is NotImplemented:
            is_random = torch.Tag.nondeterministic_seeded in op.tags
            cause = (
                RANDOM if is_random else objection.splitlines()[0].partition(": ")[2] or objection
            )
            self.trace.refuse(f"edgewise lacks the operator {[*self.decomposing, op][0]}: {cause}")
            return op(*args, **kwargs)
        return parts if op._schema.is_mutable else self.in_place_of(parts, op(*args, **kwargs))

    def in_place_of(self, parts: Any, result: Any) -> Any:
        """The stored outputs come from PyTorch's kernel, and so check the decomposition."""
        for part, real in zip(tensors_in(parts), tensors_in(result), strict=False):
            self.trace.bind(real, self.trace.name_of(part))
        return result
