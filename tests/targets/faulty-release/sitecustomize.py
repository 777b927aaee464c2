"""With this folder on PYTHONPATH, a compiler has the faults that the file $FAULTS lists.

Each line is JSON: the `place` that fails, the `size` of the first input for which it does, and the
`error` that it then raises, as "Type: message".
"""

import importlib
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["USE_LOCAL_COREAI"] = "1"
sys.modules["openvino_telemetry"] = None


def size_in_onnx(model: Any) -> int:
    if isinstance(model, bytes):
        model = importlib.import_module("onnx").load_from_string(model)
    return int(model.graph.input[0].type.tensor_type.shape.dim[0].dim_value)


def size_in_export(exported: Any) -> int:
    return len(exported.example_inputs[0][0])


def size_in_text(text: str) -> int:
    return int(re.findall(r"[<(]\[?\(?(\d+)[],]", text)[0])


# For each place, the function that fails, and how its arguments tell the size.
PLACES: dict[str, tuple[str, Callable[..., int]]] = {
    "export": ("torch.export:export", lambda _, inputs, **__: len(inputs[0])),
    "inductor": (
        "torch._inductor.compile_fx:compile_fx",
        lambda _, inputs, **__: len(inputs[0]),
    ),
    "aoti": ("torch._inductor:aoti_compile_and_package", lambda it, **_: size_in_export(it)),
    "torch.onnx": ("torch.onnx:export", lambda it, *more, **_: 0 if more else size_in_export(it)),
    "ort": ("onnxruntime:InferenceSession.__init__", lambda _, it, *__, **___: size_in_onnx(it)),
    "ort.run": ("onnxruntime:InferenceSession.run", lambda it, *_: it.get_inputs()[0].shape[0]),
    "tvm.torch": ("tvm.relax.frontend.torch:from_exported_program", size_in_export),
    "tvm.onnx": ("tvm.relax.frontend.onnx:from_onnx", size_in_onnx),
    "tvm": ("tvm:compile", lambda it, *_, **__: int(it["main"].params[0].ty.shape[0])),
    "coreai": (
        "coreai_torch:TorchConverter.add_exported_program",
        lambda _, it: size_in_export(it),
    ),
    "coreai.run": ("coreai.runtime:NDArray", len),
    "executorch": (
        "executorch.exir:to_edge_transform_and_lower",
        lambda it, **_: size_in_export(it),
    ),
    "executorch.emit": (
        "executorch.exir:EdgeProgramManager.to_executorch",
        lambda it, *_: len(next(iter(it.exported_program().graph.nodes)).meta["val"]),
    ),
    "executorch.run": ("executorch.runtime:Method.execute", lambda _, it: len(it[0])),
    "litert": ("litert_torch:convert", lambda _, it, **__: len(it[0])),
    "iree": ("iree.compiler:compile_str", lambda text, **_: size_in_text(text)),
    "iree.run": ("iree.runtime.function:FunctionInvoker.__call__", lambda _, *it: len(it[0])),
    "openvino": ("openvino:Core.read_model", lambda _, it: size_in_onnx(it)),
}


def plant(place: str, size: int, error: str) -> None:
    path, size_of = PLACES[place]
    module, _, names = path.partition(":")
    *outer, name = names.split(".")
    owner = importlib.import_module(module)
    for each in outer:
        owner = getattr(owner, each)
    original = getattr(owner, name)
    kind, _, message = error.partition(": ")

    def is_meant(*args: Any, **kwargs: Any) -> bool:
        try:
            return size_of(*args, **kwargs) == size
        except (IndexError, TypeError):  # a scalar, or a dynamic size
            return False

    def faulty(*args: Any, **kwargs: Any) -> Any:
        if is_meant(*args, **kwargs):
            raise type(kind, (Exception,), {})(message)
        return original(*args, **kwargs)

    setattr(owner, name, faulty)


# A compiler's own child processes are left alone.
for line in Path(os.environ.pop("FAULTS", os.devnull)).read_text().splitlines():
    plant(**json.loads(line))
