"""`iree`: IREE's ONNX importer, compiler and runtime."""

from __future__ import annotations

import json
import re
import signal
from importlib.metadata import version as package_version
from typing import Any

import iree.compiler
import iree.runtime
import onnx
from iree.compiler.extras import onnx_importer
from iree.compiler.ir import Context

from ..frontends.onnx_halves import store_halves_as_bytes
from ..hooks import keep, observed, phase
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from ..reproducer.calls import Calls, Program
from . import causes, iree_limits, iree_rewrites
from .iree_rewrites import watch_passes

TAKES = "onnx"
OPTIONS = {
    "level": ("O0", "O1", "O2", "O3"),
    "data_tiling": ("off", "on"),
    "driver": ("local-sync", "local-task"),
    "device": ("cpu", "cuda"),
}
VARIED_OPTIONS = [
    ("level", "O2", 20),
    ("level", "O3", 35),
    ("data_tiling", "on", 25),
    ("driver", "local-task", 15, "large"),
]

CAUSES = causes.IREE
KEEP_DOUBLES = "--iree-input-demote-f64-to-f32=false"
# The compiler is a process of its own.
CRASHES = (r"(?m)^Error code: -\d+$",)


list_rewrites = iree_rewrites.list_rewrites


def start(device: str, **_: str) -> str | None:
    try:
        iree.runtime.Config("local-sync" if device == "cpu" else device)
    except (RuntimeError, ValueError) as error:
        return f"device={device}: {error}"
    return None


def gist(text: str) -> str | None:
    """The compiler's first complaint, or the top frames if it has crashed."""
    complaint = re.search(r"\berror: (.*)", text)
    left = re.match(iree_limits.LEFT_AS_IT_IS, complaint[1]) if complaint else None
    if left and left[1] not in iree_limits.UNCONVERTED:
        return f"failed to legalize onnx.{left[1]}"
    if complaint:
        return re.sub(r"(!torch\.v?)?(tensor|memref|vector)<[^>]*>", "TYPE", complaint[1])
    ending = re.search(r"Error code: -(\d+)", text)
    frames = re.findall(r"^ *#\d+ 0x\w+ (?:\(anonymous namespace\)::)?(\w+::[\w:]+)", text, re.M)
    top = next((frame for frame in frames if not frame.startswith("llvm::sys::")), "(no symbol)")
    return (
        f"iree-compile was killed by {signal.Signals(int(ending[1])).name} in {top}"
        if ending
        else None
    )


def version() -> str:
    return f"iree {package_version('iree-base-compiler')}, onnx {onnx.__version__}"


def culprit(localization: Localization) -> str | None:
    return isolate(localization)


def flags_for(level: str, data_tiling: str) -> list[str]:
    flags = [
        KEEP_DOUBLES,
        # Or it would not even check that no dynamic size broadcasts.
        "--iree-torch-use-strict-symbolic-shapes=false",
        "--iree-llvmcpu-target-cpu=host",
    ]
    if level != "O0":
        # From O2 on, those checks would be stripped.
        flags += [f"--iree-opt-level={level}", "--iree-opt-strip-assertions=false"]
    if data_tiling == "on":
        flags.append("--iree-opt-data-tiling")
    return flags


def compile(model: Any, level: str, data_tiling: str, driver: str, device: str) -> Any:
    phase("import")
    model = onnx.shape_inference.infer_shapes(model, data_prop=True)
    store_halves_as_bytes(model.graph)  # the importer reads them in no other form
    info = onnx_importer.ModelInfo(model)
    module = info.create_module(context=Context()).operation
    onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    keep("module.mlir", module.get_asm)
    phase("compile")
    flags = flags_for(level, data_tiling)
    with observed(watch_passes, flags):
        binary = iree.compiler.compile_str(
            module.get_asm(),
            input_type="onnx",
            target_backends=["llvm-cpu" if device == "cpu" else device],
            extra_args=[*flags, "--mlir-disable-threading"],
        )
    phase("load")
    config = iree.runtime.Config(driver if device == "cpu" else device)
    loaded = iree.runtime.VmModule.copy_buffer(config.vm_instance, binary)
    types = [each.type.tensor_type.elem_type for each in model.graph.output]
    return iree.runtime.load_vm_module(loaded, config)[model.graph.name], types


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    """IREE's integers have no sign, so the model has to say which bytes are unsigned."""
    function, types = compiled
    returned = function(*inputs.values())
    outputs = [each.to_host() for each in (returned if isinstance(returned, tuple) else [returned])]
    return [
        each.view("uint8") if declared == onnx.TensorProto.UINT8 and each.dtype == "int8" else each
        for each, declared in zip(outputs, types, strict=True)
    ]


def quoted_import(source: str) -> list[str]:
    lines = []
    if re.search(r"float16[^={}()]*(= )?\{(?!\n)", source):
        tensors = "model.graph.initializer"
        if re.search(r"= b?float16", source):
            nodes = "a.t for node in model.graph.node for a in node.attribute if a.t.dims"
            tensors = f"[*{tensors}, *({nodes})]"
        lines = [
            f"for t in {tensors}:  # the importer reads half floats only as bytes",
            "    t.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(t), t.name))",
        ]
    return [
        *lines,
        "info = onnx_importer.ModelInfo(onnx.shape_inference.infer_shapes(model, data_prop=True))",
        "module = info.create_module(context=iree.compiler.ir.Context()).operation",
        "onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()",
    ]


def quote(program: Program, level: str, data_tiling: str, driver: str, device: str) -> Calls:
    has_doubles = bool(re.search(r"\bdouble\b|\bto = 11\b", program.case.source))
    flags = [each for each in flags_for(level, data_tiling) if has_doubles or each != KEEP_DOUBLES]
    backend, driver = ("llvm-cpu", driver) if device == "cpu" else (device, device)
    options = f'input_type="onnx", target_backends=["{backend}"], extra_args={json.dumps(flags)}'
    return Calls(
        [
            *quoted_import(program.case.source),
            f"binary = iree.compiler.compile_str(module.get_asm(), {options})",
            f'compiled = iree.runtime.load_vm_flatbuffer(binary, driver="{driver}")',
        ],
        [f"{program.results} = compiled.main({program.arguments})"],
        [
            "import iree.compiler",
            "import iree.runtime",
            "from iree.compiler.extras import onnx_importer",
        ],
        unwrap=lambda name, dtype: f"{name}.to_host()" + '.view("uint8")' * (dtype == "uint8"),
    )


LIMITS = iree_limits.limits(lambda model: compile(model, "O0", "off", "local-sync", "cpu"), run)
