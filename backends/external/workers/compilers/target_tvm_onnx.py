"""`tvm-onnx`: TVM Relax, from ONNX."""

from __future__ import annotations

import re
from typing import Any

import onnx
import tvm
from tvm.relax.frontend.onnx import from_onnx

from ..frontends.onnx_nodes import has_node_on, is_constant, nodes_of
from ..frontends.onnx_operators import operators
from ..hooks import phase
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from ..reproducer.calls import Calls, Program
from ..runtime.limits import Attempt, Limit
from . import causes, tvm_common, tvm_limits, tvm_rewrites
from .tvm_common import build, call, quote_build

TAKES = "onnx"
OPTIONS = tvm_common.OPTIONS
VARIED_OPTIONS = tvm_common.VARIED_OPTIONS


start = tvm_common.start
gist = tvm_common.gist
CAUSES = causes.TVM
CAUSES_BY_CULPRIT = causes.TVM_ONNX_BY_CULPRIT


def list_rewrites() -> dict[str, dict[str, str]]:
    return tvm_rewrites.list_rewrites() | operators()


def version() -> str:
    return f"tvm {tvm.__version__}, onnx {onnx.__version__}"


def has_operators(match: re.Match[str], attempt: Attempt) -> bool:
    return all(nodes_of(attempt.model(), name) for name in match[1].split(", "))


def computes_pads(_: re.Match[str], attempt: Attempt) -> bool:
    model = attempt.model()
    return not all(is_constant(model, node.input[1]) for node in nodes_of(model, "Pad"))


LIMITS = (
    Limit(
        r"OpNotImplemented: .* not supported for frontend ONNX: (.+)", ("import",), has_operators
    ),
    Limit(r"ValueError: Dynamic pads are not supported yet", ("import",), computes_pads),
    *tvm_limits.limits(from_onnx, has_node_on),
)


def culprit(localization: Localization) -> str | None:
    return isolate(localization)


def compile(model: Any, **options: str) -> Any:
    phase("import")
    return build(from_onnx(model), **options)


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    return call(compiled, inputs.values())


def quote(program: Program, **options: str) -> Calls:
    return quote_build(program, "onnx", "from_onnx", program.inputs, **options)
