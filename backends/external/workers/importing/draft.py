"""A case as an importer hands it to edgewise, and the names in its program."""

from __future__ import annotations

import builtins
import keyword
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..runtime.protocol import Array

DTYPES = (
    *("bool", "uint8", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64"),
)
RESERVED = {"torch", "F", "math", "aten", "prims", "nn", *keyword.kwlist, *dir(builtins)}
NAME = re.compile(r"(?<![\w.'])[A-Za-z_]\w*")

# Given declarations and statements, says why the language does not take them, or "".
Check = Callable[[Sequence[str], Sequence[str]], str]


class CannotImportError(Exception):
    """The message gives the cause."""


@dataclass
class Declaration:
    name: str
    dtype: str
    dims: Sequence[int | str]
    constant: bool = False
    layout: dict[str, object] | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.dtype}[{', '.join(map(str, self.dims))}]"


@dataclass
class DraftRun:
    inputs: list[Array]
    outputs: list[Array]
    mutated: dict[str, Array] = field(default_factory=dict)


@dataclass
class Draft:
    inputs: list[Declaration]
    program: list[str]
    runs: list[DraftRun]
    recorded_by: str
    settings: dict[str, dict[str, str]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)  # how the case differs from the file


class Names:
    """Hands out names that the language allows, each once."""

    def __init__(self, taken: Sequence[str] = ()) -> None:
        self.taken = {*RESERVED, *taken}

    def new(self, wish: str) -> str:
        stem = re.sub(r"[\W_]+", "_", wish, flags=re.ASCII).strip("_")
        name = stem = stem if stem[:1].isalpha() else f"v{stem}"
        count = 0
        while name in self.taken:
            count += 1
            name = f"{stem}_{count}"
        self.taken.add(name)
        return name


def number_text(value: float) -> str:
    return repr(value) if math.isfinite(value) else f"float('{value}')"


def names_in(lines: Sequence[str]) -> set[str]:
    return {name for line in lines for name in NAME.findall(line)}
