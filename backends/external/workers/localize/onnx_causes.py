"""Experiments on an ONNX model that tell of one fault, whichever node shows it."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnx.reference

from ..frontends.onnx_halves import store_halves_as_bytes
from .onnx_part import EvaluatedModel, Values, broadcasts
from .onnx_trials import Trials
from .symptoms import Symptom

LONGEST_IN_FLOAT32 = 2**24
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


def misreads_halves(trials: Trials) -> bool:
    raw = copy.deepcopy(trials.whole.model)
    store_halves_as_bytes(raw.graph)
    return trials.is_cured_by(raw)


def expands_to_nothing(node: Any, run: Values) -> bool:
    """Whether an axis that the operand lacks, or has with the size 1, gets the size 0."""
    if node.op_type not in ("ConstantOfShape", "Expand"):
        return False
    after = run[node.output[0]].shape
    before = run[node.input[0]].shape if node.op_type == "Expand" else ()
    return (1, 0) in zip((1,) * (len(after) - len(before)) + before, after, strict=True)


def loses_expansion(trials: Trials) -> bool:
    whole = trials.whole
    cut = [node for node in whole.nodes if any(expands_to_nothing(node, x) for x in whole.runs)]
    return bool(cut) and trials.is_cured_by(whole.without(cut))


def is_truncation(got: Any, wanted: Any) -> bool:
    """Whether each bfloat16 is the right one, or the next toward zero."""
    if (got.dtype, got.shape) != (wanted.dtype, wanted.shape) or got.dtype.name != "bfloat16":
        return False
    steps = wanted.view("uint16").astype("int32") - got.view("uint16")
    return bool(np.any(steps) and np.all((steps == 0) | (steps == 1)))


def rounding_to_bfloat16() -> EvaluatedModel:
    """A cast whose results must be rounded up. A single number may take another path."""
    text = "g (float[n] x) => (bfloat16[n] y) {y = Cast<to = 16>(x)}"
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 20]> {text}')
    return EvaluatedModel(model, [{"x": np.full(17, 1.007, "float32")}])


def truncates(trials: Trials) -> bool:
    """Whether the target gives some results a step too near 0, and no others wrong."""
    model = trials.whole.model
    wanted = trials.wanted_of(model)
    if not any(each.dtype.name == "bfloat16" for each in wanted):
        return False
    pairs = zip(map(np.asarray, trials.results_of(model)), wanted, strict=True)
    wrong = [(got, right) for got, right in pairs if got.tobytes() != right.tobytes()]
    return bool(wrong) and all(is_truncation(*pair) for pair in wrong)


def fault_of_model(trials: Trials) -> tuple[str, str] | None:
    """The culprit and the cause, for a fault that shows without a search among the nodes."""
    verdict = trials.localization.verdict
    if verdict == "crash":
        return None
    if misreads_halves(trials):
        return (
            "the reading of 16-bit float constants",
            "the bits of a half constant are read as its value",
        )
    if loses_expansion(trials):
        return "Expand (empty)", "an expansion to the size 0 is lost"
    if verdict != "wrong-value":
        return None
    if trials.is_cured_by(without_class_tests(trials.whole.model)):
        return "IsNaN or IsInf", "IsNaN spoils a value"
    if truncates(trials) and truncates(replace(trials, whole=rounding_to_bfloat16())):
        return "the rounding to bfloat16", "bfloat16 is rounded toward zero"
    return None


def is_long(array: Any) -> bool:
    """Whether it holds an integer that float32 may round."""
    return array.dtype.kind in "iu" and bool(np.any(abs(array.astype(float)) > LONGEST_IN_FLOAT32))


def shortened(array: Any) -> Any:
    """With integers of at most 7, so that even their powers are short. Signs and zeros stay."""
    if array.dtype.kind not in "iu":
        return array
    sizes = np.where(array % 7 == 0, 7, abs(np.fmod(array, 7)))
    return np.asarray(np.sign(array) * sizes, array.dtype)


def needs_long_integers(trials: Trials, node: Any) -> bool:
    """A remainder, say, turns a lost digit into a plainly wrong value."""
    takes_only_data = len(node.input) == 1 or node.op_type == "MatMul" or broadcasts(node)
    if node.op_type in ("ConstantOfShape", "Expand") or not takes_only_data:
        return False
    runs = trials.whole.runs
    if not any(is_long(run[name]) for run in runs for name in (*node.input, *node.output)):
        return False
    alone = trials.whole.alone(node)
    short = [{name: shortened(run[name]) for name in node.input} for run in runs]
    with_short = replace(trials, whole=EvaluatedModel(alone, short))
    return trials.symptom_in(alone) is not None and with_short.symptom_in(alone) is None


def cause_in_integers(trials: Trials, at: int) -> str | None:
    """If the node computes integers in floats. The cause names what shares its code."""
    whole, node = trials.whole, trials.whole.nodes[at]
    has_one_kernel = trials.localization.target.setting("HAS_ONE_INTEGER_KERNEL", False)
    is_rounded = trials.symptom_in(whole.up_to(at)) == Symptom("digits") or (
        has_one_kernel
        and (trials.symptom == Symptom("digits") or needs_long_integers(trials, node))
    )
    kernel = "a reduction" if node.op_type.startswith("Reduce") else node.op_type
    owner = "the compiler" if has_one_kernel else kernel
    return f"{owner} computes integers in floats" if is_rounded else None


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
    for node in reversed(whole.feeding(at)):
        if any(wraps(node, run) for run in whole.runs):
            return str(whole.runs[0][node.output[0]].dtype)
    return None
