"""`openvino`: OpenVINO's ONNX front end and runtime."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

# Where that package is installed, importing OpenVINO would report home.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import onnx  # noqa: E402
import openvino as ov  # noqa: E402

from ..frontends.onnx_nodes import nodes_of, operators_after  # noqa: E402
from ..hooks import observe, observed, phase  # noqa: E402
from ..localize.culprit import Localization  # noqa: E402
from ..localize.culprit_onnx import isolate  # noqa: E402
from ..reproducer.calls import Calls, Program  # noqa: E402
from ..runtime.limits import Attempt, Limit  # noqa: E402
from . import causes, openvino_rewrites  # noqa: E402
from .openvino_rewrites import report_nodes, watch_passes  # noqa: E402

TAKES = "onnx"
OPTIONS = {"threads": ("1", "2", "4"), "device": "CPU"}
VARIED_OPTIONS = [("threads", "4", 15, "large")]
CORE = ov.Core()
# With no stream the caller's thread does the work, so a worker can fork, and report a crash.
ON_ONE_THREAD = {"NUM_STREAMS": 0, "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}


def lacks_rules(match: re.Match[str], attempt: Attempt) -> bool:
    """Other conversions may fail with them, but only for want of what those operators give."""
    lacking, failed = (set(re.findall(r"(\w+)-\d+", each or "")) for each in match.groups())
    is_in_model = bool(lacking) and all(nodes_of(attempt.model(), name) for name in lacking)
    return is_in_model and failed <= operators_after(attempt.model(), lacking)


def lacks_operators(match: re.Match[str], attempt: Attempt) -> bool:
    """As releases before 2026 say it."""
    return all(nodes_of(attempt.model(), name.strip()) for name in match[1].split(","))


def wraps_a_pad(match: re.Match[str], attempt: Attempt) -> bool:
    """As above, what follows that node may fail with it."""
    model, failed = attempt.model(), set(re.findall(r"(\w+)-\d+", match[1]))
    wraps = any(each.s == b"wrap" for node in nodes_of(model, "Pad") for each in node.attribute)
    return wraps and failed <= {"Pad"} | operators_after(model, ["Pad"])


def has_dynamic_weights(match: re.Match[str], attempt: Attempt) -> bool:
    graph = onnx.shape_inference.infer_shapes(attempt.model()).graph
    static = {each.name for each in graph.initializer} | {
        each.name
        for each in (*graph.input, *graph.value_info, *graph.output)
        if each.type.tensor_type.HasField("shape")
        and all(size.HasField("dim_value") for size in each.type.tensor_type.shape.dim)
    }
    operator = "ConvTranspose" if match[1] else "Conv"
    return any(node.input[1] not in static for node in nodes_of(attempt.model(), operator))


# Its CPU plug-in computes in float32 for whatever operator.
HAS_ONE_INTEGER_KERNEL = True
CAUSES = causes.OPENVINO
CAUSES_BY_CULPRIT = causes.OPENVINO_BY_CULPRIT
LIMITS = (
    Limit(
        r"(?s)\w+: .*\nSummary:\n-- No conversion rule found for operations: ([^\n]+)"
        r"(?:\n-- Conversion is failed for: ([^\n]+))?",
        ("import",),
        lacks_rules,
    ),
    Limit(
        r"(?s)\w+: .*OpenVINO does not support the following ONNX operations: ([^\n]+)",
        ("import",),
        lacks_operators,
    ),
    Limit(
        r"(?s)\w+: .*Unsupported padding mode: \[wrap\].*\n-- Conversion is failed for: ([^\n]+)",
        ("import",),
        wraps_a_pad,
    ),
    Limit(
        r"(?s)\w+: .*Unsupported operation of type: \w*Convolution(BackpropData)? "
        r".*Doesn't support dynamic (?:weights shape|shapes for 'weights')",
        ("compile",),
        has_dynamic_weights,
    ),
)


list_rewrites = openvino_rewrites.list_rewrites


def start(threads: str, device: str) -> str | None:
    if device.upper() == "CPU":
        # Loads the libraries once for all forks. Listing the devices would start threads.
        probe = '<ir_version: 9, opset_import: ["" : 20]> g (float x) => (float y) {y = Neg(x)}'
        CORE.compile_model(
            CORE.read_model(onnx.parser.parse_model(probe).SerializeToString()),
            "CPU",
            ON_ONE_THREAD,
        )
    elif device.upper() not in CORE.available_devices:
        return f"OpenVINO has the devices {', '.join(CORE.available_devices)}, not {device}"
    return None


def gist(text: str) -> str | None:
    """The first line that says more than where the exception has passed."""
    passing = re.compile(
        r"Exception from|Check '|While validating|FrontEnd API|Errors during ONNX|\s*$"
    )
    line = next((line for line in text.splitlines() if not passing.match(line)), "")
    return re.sub(r"with name '[^']*'|\{[^}]*\}|\[[\d,.?]*\]", "", line)


def version() -> str:
    return f"openvino {ov.get_version().partition('-')[0]}, onnx {onnx.__version__}"


def culprit(localization: Localization) -> str | None:
    return isolate(localization)


def check_device(compiled: Any, device: str) -> None:
    """GPU stands for any of GPU.0, GPU.1 and so on. Some plug-ins give a list, some a name."""
    used = compiled.get_property("EXECUTION_DEVICES")
    names = [used] if isinstance(used, str) else used
    if not all(f"{name}.".startswith(f"{device}.") for name in names):
        raise RuntimeError(f"the model runs on {', '.join(names)}, not on {device}")


def compile(model: Any, threads: str, device: str) -> Any:
    phase("import")
    converted = CORE.read_model(model.SerializeToString())
    phase("compile")
    config: dict[str, object] = {"INFERENCE_PRECISION_HINT": "f32"}
    if device.upper() == "CPU":
        config |= ON_ONE_THREAD
        if threads != "1":
            config |= {"NUM_STREAMS": 1, "INFERENCE_NUM_THREADS": int(threads)}
    with observed(watch_passes, converted):
        compiled = CORE.compile_model(converted, device.upper(), config)
    check_device(compiled, device.upper())
    observe(report_nodes, compiled)
    return compiled


def to_tensor(array: Any) -> Any:
    if array.dtype.name != "bfloat16":
        return ov.Tensor(array)
    tensor = ov.Tensor(ov.Type.bf16, list(array.shape))
    tensor.data[...] = array.view(tensor.data.dtype)
    return tensor


def from_tensor(tensor: Any) -> Any:
    data = tensor.data.copy()
    bfloat = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)
    return data.view(bfloat) if tensor.element_type == ov.Type.bf16 else data


def inputs_taken(compiled: Any, names: list[str]) -> list[str]:
    """Releases before 2026 drop an input that nothing reads."""
    if len(compiled.inputs) == len(names):
        return names
    kept = {name for port in compiled.inputs for name in port.get_names()}
    return [name for name in names if name in kept]


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    request = compiled.create_infer_request()
    for at, name in enumerate(inputs_taken(compiled, list(inputs))):
        request.set_input_tensor(at, to_tensor(inputs[name]))
    request.infer()
    return [from_tensor(each) for each in request.output_tensors]


def quote(program: Program, threads: str, device: str) -> Calls:
    config: dict[str, object] = {"INFERENCE_PRECISION_HINT": "f32"}
    if device.upper() == "CPU" and (threads != "1" or program.is_large):
        config["INFERENCE_NUM_THREADS"] = int(threads)
    tensors = [
        f'ov.Tensor({name}.view("float16"), {name}.shape, ov.Type.bf16)'
        if dtype == "bfloat16"
        else f"ov.Tensor({name})"
        for name, dtype in program.inputs.items()
    ]
    if len(tensors) > 2 and "bfloat16" not in program.inputs.values():
        tensors = [f"*map(ov.Tensor, ({program.arguments}))"]
    arguments = f"{json.dumps(device.upper())}, {json.dumps(config)}"
    # A call of the model would use one request for all runs.
    infer = "compiled" if len(program.case.runs) == 1 else "compiled.create_infer_request().infer"
    return Calls(
        [
            "core = ov.Core()",
            "converted = core.read_model(model.SerializeToString())",
            f"compiled = core.compile_model(converted, {arguments})",
        ],
        [f"{program.unpacked} = {infer}([{', '.join(tensors)}]).to_tuple()"],
        ["import openvino as ov"],
        unwrap=lambda name, dtype: name + ".view(ml_dtypes.bfloat16)" * (dtype == "bfloat16"),
    )
