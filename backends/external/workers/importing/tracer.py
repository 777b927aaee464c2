"""Records the calls that a model makes of PyTorch while it runs eagerly.

A call that the language has is kept as it was written, since a compiler's front end sees that too.
Any other is followed into its Python source, or else down to ATen.
"""

from __future__ import annotations

import re
import types
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import _disable_current_modes
from torch.utils._pytree import tree_leaves

from .aten_tracer import BRANCHES, tensors_in
from .spelling import (
    METHOD,
    Speller,
    UnspellableError,
    full_name,
    given_keywords,
    short_name,
    writes,
)
from .trace import Trace
from .traced_numbers import is_traced, plain, traced

SIZE_READS = ("shape", "size", "sym_size", "numel", "nelement", "sym_numel")
ITEM_READS = ("item", "_local_scalar_dense", "tolist")
ESCAPES = ("numpy", "__array__", "__dlpack__", "data_ptr")
PRINTS = ("__repr__", "__format__")
MOST_ITEMS = 64


def untraced(value: Any) -> Any:
    if isinstance(value, slice):
        return slice(*map(plain, (value.start, value.stop, value.step)))
    if type(value) in (list, tuple, torch.Size):
        return type(value)(map(untraced, value))
    if isinstance(value, dict):
        return {key: untraced(each) for key, each in value.items()}
    return plain(value)


def run(function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """Its ATen operators are recorded."""
    return function(*untraced(tuple(args)), **untraced(kwargs))


def run_unseen(function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    with _disable_current_modes():
        return run(function, args, kwargs)


def is_transformed(short: str, args: Any) -> bool:
    """Autocast and torch.func change what a call does, which shows only in ATen.

    Autocast leaves alone the calls that read or take a size, which ATen would get as a literal.
    """
    if any(map(torch._C._functorch.is_functorch_wrapped_tensor, tensors_in(args))):
        return True
    has_sizes = short in (*SIZE_READS, *ITEM_READS, "__getitem__") or any(
        map(is_traced, tree_leaves(args))
    )
    return torch.is_autocast_enabled("cpu") and not has_sizes


class Tracer(TorchFunctionMode):
    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self.trace = trace
        self.speller = Speller(trace.name_of)
        self.had_gradients = torch.is_grad_enabled()

    def __torch_function__(self, func: Any, kinds: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = full_name(func), kwargs or {}
        short = short_name(name)
        if short in ESCAPES:
            self.trace.refuse(f"{short}() takes a tensor out of PyTorch, where it cannot be traced")
        if self.trace.problem or short in PRINTS:
            return run_unseen(func, args, kwargs)
        if isinstance(func, torch._ops.HigherOrderOperator):
            return self.follow_control_flow(func, args, kwargs)
        if is_transformed(short, (args, kwargs)):
            return run(func, args, kwargs)
        with _disable_current_modes():
            result = self.record(func, name, args, kwargs)
        return self.decompose(func, kinds, args, kwargs) if result is NotImplemented else result

    def decompose(self, func: Any, kinds: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if isinstance(func, types.FunctionType) and hasattr(torch.overrides, "redispatch_function"):
            with self:
                return torch.overrides.redispatch_function(func, kinds, args, kwargs)
        # oneDNN's operators, such as its LSTM, have no decompositions.
        with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None, fp32_precision=None):
            return run(func, args, kwargs)

    def follow_control_flow(self, op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if op.name() != "cond":
            self.trace.refuse(f"edgewise lacks the operator {op.name()}")
            return run_unseen(op, args, kwargs)
        condition, if_true, if_false, operands = args
        with self:
            return (if_true if condition else if_false)(*operands)

    def record(self, func: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """NotImplemented, before anything has run, if the language lacks the call."""
        short = short_name(name)
        if args and isinstance(args[0], torch.Tensor):
            if short in SIZE_READS:
                return self.read_size(short, run(func, args, kwargs), *args, *kwargs.values())
            if short in ITEM_READS:
                return self.read_items(args[0], run(func, args, kwargs))
            if name in (f"{METHOD}to", f"{METHOD}cpu", f"{METHOD}cuda"):
                return self.convert(func, args, kwargs)
            if name == f"{METHOD}requires_grad.__set__":
                self.trace.lines.append(f"{self.trace.name_of(args[0])}.requires_grad_({args[1]})")
                return run(func, args, kwargs)
            if name == f"{METHOD}data.__set__" and args[0].shape == args[1].shape:
                self.trace.lines.append(
                    "{}.detach().copy_({})".format(*map(self.trace.name_of, args))
                )
                args[0].detach().copy_(args[1].detach())
                return None
        try:
            return self.record_call(func, name, args, kwargs)
        except UnspellableError:
            return NotImplemented

    def record_call(self, func: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        keywords = given_keywords(func, kwargs)
        out = keywords.pop("out", None)
        text = self.speller.call(name, args, keywords)
        is_writer = writes(name, keywords)
        if isinstance(out, (tuple, list)) or self.trace.objection(
            text if is_writer else f"__ = {text}"
        ):
            return NotImplemented
        if is_writer and name.startswith(METHOD) and self.is_cut() and args[0].requires_grad:
            text = re.sub(r"^\w+(?=[.[])", r"\g<0>.detach()", text)
        is_filled = isinstance(out, torch.Tensor) and out.numel() > 0
        target = self.trace.name_of(out) if is_filled else None
        result = run(func, args, kwargs)
        if is_writer or target:
            self.trace.lines.append(f"{target}.copy_({text})" if target else text)
        elif isinstance(result, torch.Tensor):
            text = self.completed(name, args, keywords, result) or text
            return self.name_result(short_name(name), result, text, (args, kwargs))
        elif tensors_in(result):
            self.trace.assign(short_name(name), tensors_in(result), text, True)
        elif short_name(name) in ("equal", "allclose"):
            self.trace.notice(BRANCHES)
        return result

    def completed(
        self, name: str, args: Sequence[Any], keywords: dict[str, Any], result: torch.Tensor
    ) -> str | None:
        """The call with its dtype, if that came from a default other than a case's."""
        is_default = result.dtype == torch.get_default_dtype() != torch.float32
        if not is_default or tensors_in((args, keywords)):
            return None
        return self.speller.call(name, args, {**keywords, "dtype": result.dtype})

    def is_cut(self) -> bool:
        """Whether the model has turned gradients off, for which a case has `detach`."""
        return self.had_gradients and not torch.is_grad_enabled()

    def name_result(self, wish: str, result: torch.Tensor, text: str, operands: Any) -> Any:
        tensors = tensors_in(operands)
        if result.requires_grad and not tensors:
            text += ".requires_grad_()"
        if self.is_cut() and any(each.requires_grad for each in tensors):
            text = f"({text}).detach()"
        # A call that returns its operand stays in the program only if its result has a name.
        if self.trace.knows(result) and result is not operands[1].get("out"):
            result = torch.ops.aten.alias(result)
        self.trace.assign(wish, [result], text, False)
        return result

    def convert(self, func: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """A case has one device, so only the rest of such a call is kept."""
        tensor, result = args[0], run(func, args, kwargs)
        given = (*args[1:], *kwargs.values())
        if result is tensor and not any(isinstance(each, torch.dtype) for each in given):
            return result
        keywords = {key: kwargs[key] for key in ("copy", "memory_format") if kwargs.get(key)}
        text = self.speller.call(f"{METHOD}to", (tensor, result.dtype), keywords)
        return self.name_result("to", result, text, (args, kwargs))

    def read_size(self, short: str, size: Any, tensor: torch.Tensor, *axis: int) -> Any:
        if self.trace.is_weight(tensor):
            return size
        name, scope = self.trace.name_of(tensor), self.trace.scope
        if isinstance(size, int):
            text = f"{name}.numel()" if "n" in short else f"{name}.shape[{plain(axis[0])}]"
            return traced(size, text, scope)
        return torch.Size(traced(n, f"{name}.shape[{at}]", scope) for at, n in enumerate(size))

    def read_items(self, tensor: torch.Tensor, value: Any) -> Any:
        name = self.trace.name_of(tensor)
        is_list = isinstance(value, list)
        if tensor.dtype == torch.bool or tensor.numel() > MOST_ITEMS or is_list * tensor.dim() > 1:
            self.trace.notice(BRANCHES)
            return value
        if not is_list:
            return traced(value, self.trace.assign_item(f"{name}.item()"), self.trace.scope)
        items = [self.trace.assign_item(f"{name}[{at}].item()") for at in range(len(value))]
        return [traced(*pair, self.trace.scope) for pair in zip(value, items, strict=True)]
