"""The layer `export`: the exported program itself, run by PyTorch with no compiler."""

from __future__ import annotations

from typing import Any

TAKES = "export"


def compile(exported: Any) -> Any:
    return exported.module()


def run(compiled: Any, inputs: list[Any]) -> Any:
    return compiled(*inputs)
