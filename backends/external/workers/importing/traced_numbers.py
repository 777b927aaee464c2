"""Python numbers that remember how they were computed from sizes and items.

One that loses its history, as in `range(n)` or in library code, is a literal from there on.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .draft import number_text

LONGEST_TEXT = 200
SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "lshift": "<<",
    "rshift": ">>",
}
MATH = "sqrt pow log log2 log10 exp sin cos tanh fabs ceil floor trunc"
FUNCTIONS: dict[Any, str] = {
    **{each: each.__name__ for each in (int, float, min, max, abs, round)},
    **{getattr(math, name): f"math.{name}" for name in MATH.split()},
}


@dataclass
class Scope:
    """One trace. A number that outlives it names tensors that no other trace has."""

    is_open: bool = True


class Traced:
    text: str
    scope: Scope

    def __reduce__(self) -> tuple[Any, ...]:
        return type(plain(self)), (plain(self),)


class TracedInt(Traced, int):
    pass


class TracedFloat(Traced, float):
    pass


def plain(value: Any) -> Any:
    if isinstance(value, TracedInt):
        return int(value)
    return float(value) if isinstance(value, TracedFloat) else value


def traced(value: Any, text: str, scope: Scope) -> Any:
    kind = {int: TracedInt, float: TracedFloat}.get(type(value))
    if kind is None or len(text) > LONGEST_TEXT:
        return value
    number = kind(value)
    number.text, number.scope = text, scope
    return number


def is_traced(value: Any) -> bool:
    return isinstance(value, Traced) and value.scope.is_open


def text_of(value: Any) -> str:
    return str(value.text) if is_traced(value) else number_text(plain(value))


def operand_text(value: Any) -> str:
    text = text_of(value)
    return f"({text})" if " " in text or text.startswith("-") else text


def apply(function: Callable[..., Any], form: str, *operands: Any) -> Any:
    value = function(*map(plain, operands))
    for each in operands:
        if is_traced(each):
            return traced(value, form.format(*map(operand_text, operands)), each.scope)
    return value


def call(function: Callable[..., Any], *operands: Any) -> Any:
    """`function` is one of FUNCTIONS."""
    form = f"{FUNCTIONS[function]}({', '.join(['{}'] * len(operands))})"
    return apply(function, form, *operands)


def binary_method(name: str, is_reflected: bool) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        operands = (other, self) if is_reflected else (self, other)
        return apply(getattr(operator, name), f"{{}} {SYMBOLS[name]} {{}}", *operands)

    return method


for name in SYMBOLS:
    setattr(Traced, f"__{name}__", binary_method(name, False))
    setattr(Traced, f"__r{name}__", binary_method(name, True))
for each in (abs, round, math.ceil, math.floor, math.trunc):
    setattr(
        Traced, f"__{each.__name__}__", lambda *operands, function=each: call(function, *operands)
    )
Traced.__neg__ = lambda self: apply(operator.neg, "-{}", self)  # type: ignore[operator]
