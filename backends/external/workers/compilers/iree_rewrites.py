"""Which of IREE's passes have changed a module. The patterns inside a pass cannot be seen."""

from __future__ import annotations

import contextlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..frontends.onnx_operators import operators
from ..hooks import fired
from .iree_names import PASSES
from .rewrite_lists import by_reason

# A dump's name has its place in the pipeline, and then the pass.
DUMP = re.compile(r"[\d_]+(?:iree-)?(.+)\.mlir")


def list_rewrites() -> dict[str, dict[str, str]]:
    return {"pass": by_reason(PASSES)} | operators()


@contextlib.contextmanager
def watch_passes(flags: list[str]) -> Iterator[None]:
    """Adds to the compiler's flags, so that it writes a file after each pass that changes the IR.

    An error quotes the flags, so the folder's name is fixed.
    """
    folder = Path(tempfile.gettempdir(), "passes")
    shutil.rmtree(folder, ignore_errors=True)
    flags += [
        "--mlir-print-ir-after-all",
        "--mlir-print-ir-after-change",
        f"--mlir-print-ir-tree-dir={folder}",
    ]
    try:
        yield
    finally:
        names = {match[1] for each in folder.rglob("*") if (match := DUMP.fullmatch(each.name))}
        for name in names & by_reason(PASSES).keys():
            fired(name, "pass")
