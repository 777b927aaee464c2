"""Inputs for a compiler that computes 64-bit types in 32 bits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..reproducer.calls import Program
from .torch_script import arrays_of

NARROWED = {"int64": "int32", "float64": "float32"}


def narrowed(inputs: Sequence[Any]) -> list[Any]:
    return [each.astype(NARROWED.get(each.dtype.name, each.dtype)) for each in inputs]


def narrowed_arrays_of(program: Program) -> list[str]:
    """The same in a script."""
    casts = [f'.astype("{NARROWED[x]}")' if x in NARROWED else "" for x in program.inputs.values()]
    return [array + cast for array, cast in zip(arrays_of(program), casts, strict=True)]
