"""What `ort_common` does, as a script has it."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..reproducer.calls import Calls, Program, feeds_text
from .ort_common import CPU, CUDA, CUDA_OPTIONS, level_name


def option_lines(
    is_large: bool, level: str, threads: str, execution: str, prepack: str
) -> list[str]:
    lines = {
        f"graph_optimization_level = ort.GraphOptimizationLevel.{level_name(level)}": level
        != "all",
        f"intra_op_num_threads = {threads}": threads != "1" or is_large,
        "execution_mode = ort.ExecutionMode.ORT_PARALLEL": execution == "parallel",
        'add_session_config_entry("session.disable_prepacking", "1")': prepack == "0",
    }
    return [f"options.{line}" for line, is_needed in lines.items() if is_needed]


def to_value(array: str, dtype: str) -> str:
    if dtype != "bfloat16":
        return f"ort.OrtValue.ortvalue_from_numpy({array})"
    return f"ort.OrtValue.ortvalue_from_numpy_with_onnx_type({array}, onnx.TensorProto.BFLOAT16)"


def from_value(name: str, dtype: str) -> str:
    if dtype != "bfloat16":
        return f"{name}.numpy()"
    data = f"ctypes.string_at({name}.data_ptr(), {name}.tensor_size_in_bytes())"
    return f"np.frombuffer({data}, ml_dtypes.bfloat16).reshape({name}.shape())"


def quote_session(
    program: Program, before: Sequence[str], arrays: Sequence[str], provider: str, **options: str
) -> Calls:
    """`before` makes `model`, if the script has none yet."""
    tuning = option_lines(program.is_large, **options)
    arguments = ["model.SerializeToString()", *["options"] * bool(tuning)]
    chosen = f'("{CUDA}", {json.dumps(CUDA_OPTIONS)})' if provider == CUDA else json.dumps(provider)
    arguments.append(f"providers=[{chosen}]")
    if provider != CPU:
        arguments.append("enable_fallback=0")
    lines = [*before, *["options = ort.SessionOptions()"] * bool(tuning), *tuning]
    lines += ["ort.preload_dlls()"] * (provider == CUDA)
    lines.append(f"session = ort.InferenceSession({', '.join(arguments)})")
    imports = ["import onnxruntime as ort"]
    if "bfloat16" not in (*program.inputs.values(), *program.outputs.values()):
        feeds = feeds_text(program.inputs, arrays)
        return Calls(lines, [f"{program.unpacked} = session.run(None, {feeds})"], imports)
    feeds = feeds_text(program.inputs, map(to_value, arrays, program.inputs.values()))
    run = [f"{program.unpacked} = session.run_with_ort_values(None, {feeds})"]
    return Calls(lines, run, imports, unwrap=from_value)
