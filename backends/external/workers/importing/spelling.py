"""A call of PyTorch, written in the language of a case as nearly as the user wrote it."""

from __future__ import annotations

import inspect
import numbers
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from .draft import number_text
from .traced_numbers import is_traced, text_of

METHOD = "torch.Tensor."
SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "div": "/", "truediv": "/", "floordiv": "//"},
    **{"mod": "%", "pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^"},
    **{"lshift": "<<", "rshift": ">>", "eq": "==", "ne": "!=", "lt": "<", "le": "<="},
    **{"gt": ">", "ge": ">="},
}
PLACEMENT = ("device", "layout", "pin_memory", "non_blocking", "requires_grad")

# This indexes PyTorch's functions, once, and must do so before any of them is replaced.
torch.overrides.resolve_name(torch.add)


class UnspellableError(Exception):
    """The language has no literal for an argument."""


def full_name(function: Any) -> str:
    """Such as "torch.Tensor.add", "F.linear" or "aten.add.Tensor"."""
    name = torch.overrides.resolve_name(function) or f"torch.{getattr(function, '__name__', '')}"
    return name.replace("torch.nn.functional.", "F.").replace("torch.functional.", "torch.")


def short_name(name: str) -> str:
    parts = name.removesuffix(".__get__").split(".")
    return parts[1] if parts[0] in ("aten", "prims") else parts[-1]


def writes(name: str, keywords: Mapping[str, Any]) -> bool:
    short = short_name(name)
    if short.startswith("__"):
        return short == "__setitem__" or (short[2] == "i" and short[3:-2] in SYMBOLS)
    return short.endswith("_") or bool(keywords.get("inplace"))


def given_keywords(function: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A function that is written in Python passes on every default."""
    is_python = isinstance(function, types.FunctionType)
    # What it wraps may be written in C, as with `**`, and then has no signature.
    parameters = inspect.signature(function).parameters if is_python and keywords else {}
    defaults = {key: each.default for key, each in parameters.items()}

    def is_default(key: str, value: Any) -> bool:
        default = defaults.get(key, inspect.Parameter.empty if is_python else None)
        return type(value) is type(default) and bool(value == default)

    return {
        key: value
        for key, value in keywords.items()
        if key not in PLACEMENT and not is_default(key, value)
    }


class Speller:
    def __init__(self, name_of: Callable[[torch.Tensor], str]) -> None:
        self.name_of = name_of

    def value(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            return self.name_of(value)
        if is_traced(value):
            return text_of(value)
        if value is None or isinstance(value, (bool, str)):
            return ascii(value)
        if isinstance(value, numbers.Real):
            return number_text(int(value) if isinstance(value, numbers.Integral) else float(value))
        if isinstance(value, (torch.dtype, torch.memory_format, torch.layout)):
            return str(value)
        if isinstance(value, torch.device):
            return "'cpu'"
        if isinstance(value, (list, range)):
            return f"[{self.values(value)}]"
        if isinstance(value, tuple):
            return f"({self.values(value)}{',' * (len(value) == 1)})"
        if any(value is kind for kind in (int, float, bool)):
            return str(value.__name__)
        raise UnspellableError(f"an argument is a {type(value).__name__}")

    def values(self, values: Sequence[Any]) -> str:
        return ", ".join(map(self.value, values))

    def operand(self, value: Any) -> str:
        text = self.value(value)
        return f"({text})" if " " in text or text.startswith("-") else text

    def index_item(self, item: Any) -> str:
        if not isinstance(item, slice):
            return "..." if item is Ellipsis else self.value(item)
        bounds = (item.start, item.stop) + ((item.step,) if item.step is not None else ())
        return ":".join("" if bound is None else self.value(bound) for bound in bounds)

    def indexed(self, tensor: torch.Tensor, index: Any) -> str:
        items = map(self.index_item, index if isinstance(index, tuple) else [index])
        return f"{self.name_of(tensor)}[{', '.join(items) or '...'}]"

    def with_symbol(self, short: str, args: Sequence[Any]) -> str | None:
        bare = short.strip("_") if short.startswith("__") else short
        if bare == "getitem":
            return self.indexed(*args)
        if bare == "setitem":
            return f"{self.indexed(*args[:2])} = {self.value(args[2])}"
        if bare in ("invert", "neg"):
            return f"{'~' if bare == 'invert' else '-'}{self.name_of(args[0])}"
        if len(args) != 2:
            return None
        left, right = map(self.operand, args)
        if bare in SYMBOLS:
            return f"{left} {SYMBOLS[bare]} {right}"
        if short.startswith("__") and bare[0] in "ri" and bare[1:] in SYMBOLS:
            symbol = SYMBOLS[bare[1:]]
            return f"{right} {symbol} {left}" if bare[0] == "r" else f"{left} {symbol}= {right}"
        return None

    def call(self, name: str, args: Sequence[Any], keywords: Mapping[str, Any]) -> str:
        short, is_method = short_name(name), name.startswith(METHOD)
        if name.endswith(".__get__"):
            return f"{self.name_of(args[0])}.{short}"
        if is_method and not keywords and (text := self.with_symbol(short, args)):
            return text
        named = [f"{key}={self.value(value)}" for key, value in keywords.items()]
        listed = ", ".join([*map(self.value, args[is_method:]), *named])
        return f"{self.name_of(args[0])}.{short}({listed})" if is_method else f"{name}({listed})"
