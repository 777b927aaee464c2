"""What `onnxruntime` and `torch-onnx` share: a session of ONNX Runtime."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Sequence
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime as ort

LEVELS = ("all", "extended", "basic", "disable")

UNSUPPORTED = (
    # It has no kernel for an operator with these types.
    r"\bNOT_IMPLEMENTED\b",
    r"data type is not supported with Scatter",
    # The model's opset is newer than this release.
    r"Opset \d+ is under development",
    r"Unsupported model IR version",
)


def version() -> str:
    return f"onnxruntime {ort.__version__}, onnx {onnx.__version__}"


def provider_for(provider: str, device: str) -> str:
    name = provider or device.upper()
    return name if name.endswith("ExecutionProvider") else f"{name}ExecutionProvider"


def trivial_model() -> Any:
    text = '<ir_version: 9, opset_import: ["" : 20]> g (float x) => (float y) {y = Neg(x)}'
    return onnx.parser.parse_model(text)


def start(level: str, device: str, provider: str = "") -> str | None:
    wanted, available = provider_for(provider, device), ort.get_available_providers()
    if wanted not in available:
        cure = "--python PATH names an environment with another build"
        return f"this ONNX Runtime has {', '.join(available)}, but not {wanted}; {cure}"
    # Where a provider cannot start, ONNX Runtime only warns, and runs on the CPU.
    if wanted not in open_session(trivial_model(), level, wanted).get_providers():
        return f"{wanted} does not start on this machine"
    return None


def gist(text: str) -> str | None:
    """The failing operator and the reason, without the status code, names and C++ signature."""
    if "[ONNXRuntimeError]" not in text:
        return None
    line = re.sub(r"\[ONNXRuntimeError\] : \d+ : \w+ : ", "", text.partition("\n")[0])
    line = re.sub(
        r"Non-zero status code returned while running|Name:'[^']*' Status Message:", "", line
    )
    # What a model calls its nodes and values differs from case to case.
    line = re.sub(r"\b([Nn]ode|parameter|arg) \(\w*\)", r"\1", line)
    line = re.sub(r"\bwith name '\w*'|(?<=Node):\w*", "", line)
    line = re.sub(r"\S*/(\w+\.(?:cc|h)):\d+ .*?\)(?: const)?(?: \[with .*?\])? ", r"\1: ", line)
    return " ".join(line.split())


def open_session(
    model: Any, level: str, provider: str, off: Sequence[str] = (), log_level: int = 4
) -> Any:
    """`off` names optimizers to leave out. By default, only what is fatal is logged."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = log_level
    name = "ORT_DISABLE_ALL" if level == "disable" else f"ORT_ENABLE_{level.upper()}"
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, name)
    return ort.InferenceSession(
        model.SerializeToString(), options, [provider], enable_fallback=0, disabled_optimizers=off
    )


def to_value(array: Any) -> Any:
    if array.dtype.name != "bfloat16":
        return ort.OrtValue.ortvalue_from_numpy(array)
    return ort.OrtValue.ortvalue_from_numpy_with_onnx_type(array, onnx.TensorProto.BFLOAT16)


def from_value(value: Any) -> Any:
    if value.element_type() != onnx.TensorProto.BFLOAT16:
        return value.numpy()
    dtype, size = onnx.helper.tensor_dtype_to_np_dtype(value.element_type()), np.prod(value.shape())
    data = ctypes.string_at(value.data_ptr(), 2 * int(size)) if size else b""
    return np.frombuffer(data, dtype).reshape(value.shape())


def call(session: Any, inputs: dict[str, Any]) -> list[Any]:
    """NumPy has no bfloat16 of its own, so that needs the longer way."""
    ports = session.get_inputs() + session.get_outputs()
    if "tensor(bfloat16)" not in [port.type for port in ports]:
        return list(session.run(None, inputs))
    values = {name: to_value(array) for name, array in inputs.items()}
    return [from_value(each) for each in session.run_with_ort_values(None, values)]
