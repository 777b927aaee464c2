"""Which of ONNX Runtime's graph transformers change a model, and which operators they make."""

from __future__ import annotations

import os
import re
from typing import Any

import onnx
import onnxruntime as ort

from ..frontends.onnx_operators import by_name
from ..hooks import fired, wants_rewrites
from . import ort_log
from .ort_common import CPU

CHANGED = re.compile(r"GraphTransformer (\w+) modified: 1")

# By reason, the transformers that no case wakes on the CPU.
NEVER = {
    "quantization": (
        "DoubleQDQPairsRemover DynamicQuantizeMatMulFusion EnsureUniqueDQForNodeUnit "
        "MatMulIntegerToFloatFusion MatMulNBitsFusion "
        "QDQFinalCleanupTransformer QDQPropagationTransformer QDQS8ToU8Transformer "
        "QDQSelectorActionTransformer WeightBiasQuantization WhereDummyDq"
    ),
    "GPU only": (
        "BiasDropoutFusion BiasSoftmaxFusion GroupQueryAttentionFusion "
        "GroupQueryAttentionPreNormFusion MatMulActivationFusion MemcpyTransformer SwiGluFusion"
    ),
    "off by default: it needs sizes to be fixed in the session's options": (
        "FreeDimensionOverrideTransformer"
    ),
}
# What the transformers make on the CPU. Those of NCHWc have the name of their domain in front.
FUSED = (
    "Attention BiasGelu EmbedLayerNormalization FastGelu FusedConv FusedGemm FusedMatMul Gelu Gemm "
    "LayerNormalization MultiHeadAttention QuickGelu SimplifiedLayerNormalization "
    "SkipLayerNormalization SpaceToDepth Split nchwc.AveragePool nchwc.Conv "
    "nchwc.GlobalAveragePool nchwc.GlobalMaxPool nchwc.MaxPool nchwc.ReorderInput "
    "nchwc.ReorderOutput nchwc.Upsample"
)
FUSED_NAMES = frozenset(FUSED.split())


def list_rewrites() -> dict[str, dict[str, str]]:
    if not ort_log.CAN_LISTEN:
        return {}
    reasons = by_name(NEVER)
    return {
        "transformer": {name: reasons.get(name, "") for name in ort_log.transformers("all", CPU)},
        "fused": dict.fromkeys(FUSED_NAMES, ""),
    }


def operators_of(serialized: bytes) -> set[str]:
    return {
        f"nchwc.{node.op_type}" if node.domain == "com.microsoft.nchwc" else node.op_type
        for node in onnx.ModelProto.FromString(serialized).graph.node
    }


class WatchedSession(ort.InferenceSession):
    def __init__(self, model: Any, options: Any = None, providers: Any = None, **more: Any) -> None:
        if not wants_rewrites() or options is None:
            super().__init__(model, options, providers, **more)
            return
        options.log_severity_level = ort_log.LOG_INFO
        with os.fdopen(os.memfd_create("optimized"), "rb", buffering=0) as file:
            if providers == [CPU]:  # the nodes that another provider compiles cannot be saved
                options.optimized_model_filepath = f"/proc/self/fd/{file.fileno()}"
            try:
                super().__init__(model, options, providers, **more)
            finally:
                changed = set(CHANGED.findall(ort_log.take_heard()))
                for name in changed:
                    fired(name, "transformer")
            made = operators_of(file.read()) & FUSED_NAMES if changed else None
        for name in made - operators_of(model) if made else ():
            fired(name, "fused")


def watch() -> None:
    """In this way `compile` stays as a user would write it, and so does an exported script."""
    if ort_log.CAN_LISTEN:
        ort_log.listen()
        ort.InferenceSession = WatchedSession
