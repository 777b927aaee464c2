"""`tvm-onnx`: TVM Relax, from ONNX."""

from __future__ import annotations

from typing import Any

import onnx
import tvm
from tvm.relax.frontend.onnx import from_onnx

from ..hooks import phase
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from . import tvm_common
from .tvm_common import build, call

TAKES = "onnx"
OPTIONS = tvm_common.OPTIONS
UNSUPPORTED = tvm_common.UNSUPPORTED


start = tvm_common.start
gist = tvm_common.gist


def version() -> str:
    return f"tvm {tvm.__version__}, onnx {onnx.__version__}"


def culprit(localization: Localization) -> str | None:
    return isolate(localization)


def compile(model: Any, pipeline: str, device: str) -> Any:
    phase("import")
    return build(from_onnx(model), pipeline, device)


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    return call(compiled, inputs.values())
