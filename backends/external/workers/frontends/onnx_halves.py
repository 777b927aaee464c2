"""ONNX stores 16-bit floats as raw bytes, as exporters do, or as integers, as its parser does."""

from __future__ import annotations

from typing import Any

import onnx
import onnx.numpy_helper


def store_halves_as_bytes(graph: Any) -> None:
    attributes = [each.t for node in graph.node for each in node.attribute]
    for tensor in (*graph.initializer, *attributes):
        if tensor.data_type in (onnx.TensorProto.FLOAT16, onnx.TensorProto.BFLOAT16):
            tensor.raw_data = onnx.numpy_helper.to_array(tensor).tobytes()
            tensor.ClearField("int32_data")
