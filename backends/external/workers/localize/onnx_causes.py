"""Experiments on an ONNX model that tell of one fault, whichever node shows it."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
import onnx
import onnx.reference

from .onnx_part import EvaluatedModel, Values

MAY_WRAP = ("Abs", "Add", "BitShift", "Cast", "Mul", "Neg", "Pow", "Sub")


def without_is_nan(model: Any) -> Any:
    """The same model, with `x != x` for each IsNaN."""
    respelled = copy.deepcopy(model)
    del respelled.graph.node[:]
    for node in model.graph.node:
        if node.op_type != "IsNaN":
            respelled.graph.node.append(node)
            continue
        equal = f"{node.output[0]}_equal"
        respelled.graph.node.append(onnx.helper.make_node("Equal", [node.input[0]] * 2, [equal]))
        respelled.graph.node.append(onnx.helper.make_node("Not", [equal], node.output))
    return respelled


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
