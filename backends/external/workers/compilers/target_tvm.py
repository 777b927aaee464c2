"""`tvm`: TVM Relax, from an exported program."""

from __future__ import annotations

from typing import Any

import tvm
from tvm.relax.frontend.torch import from_exported_program

from ..frontends.tensors import release
from ..hooks import phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from . import tvm_common
from .tvm_common import build, call

TAKES = "export"
ARRAYS = True
OPTIONS = tvm_common.OPTIONS
UNSUPPORTED = tvm_common.UNSUPPORTED


start = tvm_common.start
gist = tvm_common.gist


def version() -> str:
    return f"tvm {tvm.__version__}, {release()}"


def culprit(localization: Localization) -> str | None:
    return isolate(localization, lambda exported: exported.run_decompositions())


def compile(exported: Any, pipeline: str, device: str) -> Any:
    phase("import")
    return build(from_exported_program(exported), pipeline, device)


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    return call(compiled, inputs)
