"""Which of XLA's passes have changed a module. The rules inside a pass cannot be seen."""

from __future__ import annotations

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..hooks import fired
from .rewrite_lists import by_reason

# A module still compiles without any one of these.
OPTIONAL = (
    "algsimp batch-dot-simplification constant_folding cpu-parallel-task-assigner cse dce "
    "dot-library-rewriter fusion gather_expander gemv-rewriter reduce-window-resizer "
    "reduce-window-rewriter reshape-mover shape-canonicalizer simplify-sorts topk-rewriter "
    "transpose-folding tree_reduction_rewriter tuple-simplifier"
)
REQUIRED = (
    "batched_gather_scatter_normalizer broadcast_canonicalizer change-op-data-type "
    "comparison-expander convolution-canonicalization convolution-group-converter copy-insertion "
    "dot_decomposer float-normalization-bf16 fusion-wrapper gather_simplifier layout-assignment "
    "literal-canonicalizer logistic-expander reduce-decomposer reshape-decomposer scatter_expander "
    "scatter_simplifier zero_sized_hlo_elimination"
)
PASSES = by_reason(
    {
        "": f"{OPTIONAL} {REQUIRED}",
        "the language has no control flow": (
            "conditional-canonicalizer conditional-to-select simplify-conditional"
        ),
        "every size in a module is fixed": "dynamic-dimension-simplifier dynamic_padder",
        "random numbers have no one right answer": "rng-bit-generator-expander rng-expander",
        "the language has no factorizations of matrices": (
            "cholesky_expander eigh_expander qr_expander triangular_solve_expander"
        ),
    }
)
DUMP = re.compile(r"\.after_([^.]+)\.before_")


def list_rewrites() -> dict[str, dict[str, str]]:
    return {"pass": PASSES}


@contextlib.contextmanager
def passes_noted(flags: dict[str, Any], names: list[str]) -> Iterator[None]:
    """Adds to the compiler's flags, so that it writes a file after each pass that changes the IR.

    Afterwards `names` has those passes, in the order in which they began their work.
    """
    with tempfile.TemporaryDirectory() as folder:
        flags.update(xla_dump_to=folder, xla_dump_hlo_pass_re=".*")
        try:
            yield
        finally:
            dumps = (DUMP.search(each.name) for each in sorted(Path(folder).iterdir()))
            names += dict.fromkeys(match[1] for match in dumps if match and match[1] in PASSES)


@contextlib.contextmanager
def watch_passes(flags: dict[str, Any]) -> Iterator[None]:
    names: list[str] = []
    try:
        with passes_noted(flags, names):
            yield
    finally:
        for name in names:
            fired(name, "pass")
