"""Experiments on an ONNX model that tell of one fault, whichever node shows it."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnx.reference

from .onnx_part import EvaluatedModel, Values

MAY_WRAP = ("Abs", "Add", "BitShift", "Cast", "Mul", "Neg", "Pow", "Sub")


def spelled_out(test: Any) -> list[Any]:
    """An IsNaN or an IsInf as comparisons. Only an infinity or a NaN gives NaN less itself."""
    x, result, node = test.input[0], test.output[0], onnx.helper.make_node
    number, zero, finite, other = (f"{result}_{x}" for x in ("number", "zero", "finite", "other"))
    if test.op_type == "IsNaN":
        return [node("Equal", [x, x], [number]), node("Not", [number], [result])]
    ignored = {each.name for each in test.attribute if not each.i}
    sign = "Less" if "detect_positive" in ignored else "Greater" if ignored else "Equal"
    return [
        node("Neg" if ignored else "Identity", [x], [other]),
        node(sign, [x, other], [number]),
        node("Sub", [x, x], [zero]),
        node("Equal", [zero, zero], [finite]),
        node("Not", [finite], [f"{finite}_not"]),
        node("And", [number, f"{finite}_not"], [result]),
    ]


def without_class_tests(model: Any) -> Any:
    """The same model, with comparisons for each IsNaN and IsInf."""
    respelled = copy.deepcopy(model)
    del respelled.graph.node[:]
    for node in model.graph.node:
        is_test = node.op_type in ("IsNaN", "IsInf")
        respelled.graph.node.extend(spelled_out(node) if is_test else [node])
    return respelled


def expansions_to_nothing(whole: EvaluatedModel) -> list[Any]:
    return [
        node
        for node in whole.nodes
        if node.op_type == "Expand"
        and any(run[node.input[0]].size and not run[node.output[0]].size for run in whole.runs)
    ]


def is_truncation(got: Any, wanted: Any) -> bool:
    """Whether each bfloat16 is the right one, or the next toward zero."""
    if (got.dtype, got.shape) != (wanted.dtype, wanted.shape) or got.dtype.name != "bfloat16":
        return False
    steps = wanted.view("uint16").astype("int32") - got.view("uint16")
    return bool(np.any(steps) and np.all((steps == 0) | (steps == 1)))


def rounding_to_bfloat16() -> EvaluatedModel:
    """A cast whose result must be rounded up."""
    text = "g (float[1] x) => (bfloat16[1] y) {y = Cast<to = 16>(x)}"
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 20]> {text}')
    return EvaluatedModel(model, [{"x": np.array([1.007], "float32")}])


def as_floats_hold_it(array: Any) -> Any:
    """Large integers stay large, but become such as both int32 and float32 hold exactly."""
    if array.dtype.kind != "i" or array.itemsize < 4:
        return array
    return np.asarray(np.clip(array, -(2**30), 2**30).astype("float32").astype(array.dtype))


def wraps(node: Any, run: Values) -> bool:
    result = run[node.output[0]]
    if node.op_type not in MAY_WRAP or result.dtype.kind not in "iu" or result.itemsize > 2:
        return False
    operands = {name: run[name].astype("int64") for name in node.input}
    if node.op_type == "Cast":
        return not np.array_equal(result, operands[node.input[0]])
    results: Any = onnx.reference.ReferenceEvaluator(node).run(None, operands)
    return not np.array_equal(result, results[0])


def wrapped_dtype(whole: EvaluatedModel, at: int) -> str | None:
    """That of a narrow integer which has wrapped on the way to a node."""
    needed = set(whole.nodes[at].input)
    for node in reversed(whole.nodes[:at]):
        if needed.isdisjoint(node.output):
            continue
        if any(wraps(node, run) for run in whole.runs):
            return str(whole.runs[0][node.output[0]].dtype)
        needed |= set(node.input)
    return None
