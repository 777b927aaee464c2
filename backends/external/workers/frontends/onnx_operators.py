"""The operators of ONNX, as the kind "operator" of what a case reaches."""

from __future__ import annotations

from typing import Any

import onnx

from ..hooks import fired, wants_rewrites

KIND = "operator"

# By reason, the operators that no program of the case language stands for.
NEVER = {
    "quantization": (
        "ConvInteger DequantizeLinear DequantizePacked DynamicQuantizeLinear MatMulInteger Pack "
        "QLinearConv QLinearMatMul QuantizeLinear Unpack"
    ),
    "random numbers have no one right answer": (
        "Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike"
    ),
    "the language has no strings or encoded images": (
        "ImageDecoder RegexFullMatch StringConcat StringNormalizer StringSplit TfIdfVectorizer"
    ),
    "the language has no optional values": "Optional OptionalGetElement OptionalHasElement",
    "the language has no recurrent layers": "GRU LSTM RNN",
    "the language has no Fourier transforms": "DFT MelWeightMatrix STFT",
    "the language has no determinant": "Det",
    "the language has no operators of torchvision": (
        "DeformConv MaxRoiPool NonMaxSuppression RoiAlign"
    ),
}
# An exporter may still make these of a straight-line program.
NEVER_WRITTEN = {
    "the language has no control flow": "If Loop Scan SequenceMap",
    "the language has no lists that are built at run time": (
        "ConcatFromSequence SequenceAt SequenceConstruct SequenceEmpty SequenceErase "
        "SequenceInsert SequenceLength SplitToSequence"
    ),
}


def by_name(reasons: dict[str, str]) -> dict[str, str]:
    return {name: reason for reason, names in reasons.items() for name in names.split()}


def operators(exported: bool = False) -> dict[str, dict[str, str]]:
    """For a target's `rewrites()`. `exported` says that the models are not edgewise's own."""
    reasons = by_name(NEVER if exported else NEVER | NEVER_WRITTEN)
    schemas = [each for each in onnx.defs.get_all_schemas() if not each.domain]
    return {
        KIND: {each.name: reasons.get(each.name, "") for each in schemas if not each.deprecated}
    }


def report_operators(model: Any) -> None:
    if wants_rewrites():
        for name in {node.op_type for node in model.graph.node}:
            fired(name, KIND)
