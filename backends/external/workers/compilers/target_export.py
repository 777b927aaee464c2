"""The layers `export` and `decompose`: the exported program, run by PyTorch with no compiler."""

from __future__ import annotations

from typing import Any

TAKES = "export"
OPTIONS = {"decompose": ("no", "yes")}


def compile(exported: Any, decompose: str) -> Any:
    return (exported.run_decompositions() if decompose == "yes" else exported).module()


def run(compiled: Any, inputs: list[Any]) -> Any:
    return compiled(*inputs)
