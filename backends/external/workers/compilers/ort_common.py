"""What `onnxruntime` and `torch-onnx` share: a session of ONNX Runtime."""

from __future__ import annotations

import ctypes
import functools
import os
import re
from collections.abc import Sequence
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime as ort

LEVELS = ("all", "extended", "basic", "disable")
# The options of a session beside its level. Each has ONNX Runtime's default first, but for the
# threads, of which it would take one for each core.
TUNING = {
    "threads": ("1", "2", "4"),
    "execution": ("sequential", "parallel"),
    "prepack": ("1", "0"),
}
VARIED_OPTIONS = (
    ("level", "extended", 10),
    ("level", "basic", 6),
    ("level", "disable", 4),
    ("threads", "4", 4, "large"),
    ("execution", "parallel", 2),
    ("prepack", "0", 4, "constants"),
)
LOG_FATAL = 4
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# By default it multiplies float32 with 10 bits, and may convolve by Winograd's method or the FFT.
CUDA_OPTIONS = {"use_tf32": "0", "cudnn_conv_algo_search": "DEFAULT"}


def version() -> str:
    return f"onnxruntime {ort.__version__}, onnx {onnx.__version__}"


def provider_for(provider: str, device: str) -> str:
    name = provider or device.upper()
    return name if name.endswith("ExecutionProvider") else f"{name}ExecutionProvider"


def providers_of(provider: str) -> list[Any]:
    """The argument `providers` of a session."""
    if provider != CUDA:
        return [provider]
    load_cuda_libraries()
    return [(provider, CUDA_OPTIONS)]


@functools.cache
def load_cuda_libraries() -> None:
    """Those of NVIDIA's wheels are not on the loader's path."""
    ort.preload_dlls()


def trivial_model(node: str = "Neg(x)") -> Any:
    return onnx.parser.parse_model(
        '<ir_version: 9, opset_import: ["" : 20]> g (float[2, 2] x) => (float[2, 2] y) '
        f"<float[2, 2] w = {{1, 2, 3, 4}}> {{y = {node}}}"
    )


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


def level_name(level: str) -> str:
    return "ORT_DISABLE_ALL" if level == "disable" else f"ORT_ENABLE_{level.upper()}"


def session_options(
    level: str,
    log_level: int = LOG_FATAL,
    threads: str = "1",
    execution: str = "sequential",
    prepack: str = "1",
) -> Any:
    options = ort.SessionOptions()
    options.intra_op_num_threads = int(threads)
    if threads != "1":  # idle threads would take the cores from other workers
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if execution == "parallel":
        options.execution_mode, options.inter_op_num_threads = ort.ExecutionMode.ORT_PARALLEL, 2
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    if prepack == "0":
        options.add_session_config_entry("session.disable_prepacking", "1")
    options.log_severity_level = log_level
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, level_name(level))
    return options


def check_provider(session: Any, provider: str) -> None:
    """Where a provider fails, ONNX Runtime may only warn, and go on without it."""
    first = session.get_providers()[0]
    if first != provider:
        raise RuntimeError(f"the session runs on {first}, not on {provider}")


def open_session(
    model: Any,
    level: str,
    provider: str,
    off: Sequence[str] = (),
    log_level: int = LOG_FATAL,
    **tuning: str,
) -> Any:
    """`off` names optimizers to leave out."""
    options = session_options(level, log_level, **tuning)
    providers = providers_of(provider)
    session = ort.InferenceSession(
        model.SerializeToString(), options, providers, enable_fallback=0, disabled_optimizers=off
    )
    session.disable_fallback()  # older releases ignore the keyword
    check_provider(session, provider)
    return session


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
    provider, ports = session.get_providers()[0], session.get_inputs() + session.get_outputs()
    if "tensor(bfloat16)" in [port.type for port in ports]:
        values = {name: to_value(array) for name, array in inputs.items()}
        outputs = [from_value(each) for each in session.run_with_ort_values(None, values)]
    else:
        outputs = list(session.run(None, inputs))
    check_provider(session, provider)
    return outputs
