"""What IREE lacks, or rules out by design."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import onnx.parser

from ..frontends.onnx_nodes import nodes_of
from ..localize.onnx_part import EvaluatedModel
from ..runtime.limits import Attempt, Limit

# IREE says the same of an operator that it has no conversion for, and of one whose conversion
# fails. The first kind is listed here, with its plainest use, which must fail too.
UNCONVERTED = {
    "AffineGrid": "(float[1, 2, 3] x) => (float[1, 2, 2, 2] y) <int64[4] size = {1, 1, 2, 2}> "
    "{y = AffineGrid(x, size)}",
    "BitCast": "(float[2] x) => (int32[2] y) {y = BitCast<to = 6>(x)}",
    "CumProd": "(float[2] x) => (float[2] y) <int64 axis = {0}> {y = CumProd(x, axis)}",
}
MODEL_START = '<ir_version: 13, opset_import: ["" : 26]> g '
LEFT_AS_IT_IS = r"failed to legalize operation 'torch\.operator'[^\n]*name = \"onnx\.(\w+)\""
FIRST_COMPLAINT = r"(?s)CompilerToolError: (?:(?!error: ).)*error: "
# What a module's own checks say of a size.
FAILED_SIZE_CHECK = (
    r"\w+: Error invoking function: .*"
    r"(mismatched size for broadcast|tensor shape dimension|onnx\.Expand input has a dim)"
)


def failure_of(action: Callable[[], object]) -> str:
    try:
        action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def limits(compile: Callable[[Any], Any], run: Callable[[Any, Any], Any]) -> list[Limit]:
    def has_no_conversion(match: re.Match[str], attempt: Attempt) -> bool:
        if match[1] not in UNCONVERTED or not nodes_of(attempt.model(), match[1]):
            return False
        plainest = onnx.parser.parse_model(MODEL_START + UNCONVERTED[match[1]])
        return bool(
            re.match(FIRST_COMPLAINT + LEFT_AS_IT_IS, failure_of(lambda: compile(plainest)))
        )

    def is_due_to_broadcast(match: re.Match[str], attempt: Attempt) -> bool:
        """Without the nodes that stretch a dynamic size, that check must no longer fail."""
        whole = EvaluatedModel(attempt.model(), [attempt.inputs])
        stretching = [node for node in whole.nodes if whole.stretches_dynamic_size(node)]
        if not stretching:
            return False
        rest = whole.without(stretching)
        inputs = {each.name: whole.runs[0][each.name].copy() for each in rest.graph.input}
        return not rest.graph.output or match[1] not in failure_of(
            lambda: run(compile(rest), inputs)
        )

    return [
        Limit(FIRST_COMPLAINT + LEFT_AS_IT_IS, ("compile",), has_no_conversion),
        # See https://github.com/iree-org/iree/pull/15107.
        Limit(
            FAILED_SIZE_CHECK,
            ("run",),
            is_due_to_broadcast,
            "IREE does not broadcast a dynamic size of 1",
        ),
    ]
