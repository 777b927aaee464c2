"""`litert`: litert-torch's converter, and LiteRT's interpreter."""

from __future__ import annotations

import os
import re
from importlib.metadata import version as package_version
from typing import Any

os.environ["LITERT_TORCH_SHOW_PROGRESS"] = "n"
os.environ["JAX_PLATFORMS"] = "cpu"  # JAX only lowers, and should claim no GPU

import litert_torch
import torch
import tqdm
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from ..frontends.arrays import numpy_dtype
from ..frontends.narrowing import narrowed, narrowed_arrays_of
from ..frontends.tensors import release
from ..hooks import observe, phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from ..reproducer.calls import Calls, Program
from . import causes, litert_limits, litert_rewrites
from .litert_rewrites import report_operators

tqdm.tqdm.monitor_interval = 0  # an export would start its thread, and then no worker is forked

TAKES = "export"
ARRAYS = True
# Most of the converter's lowerings go through JAX, which takes only fixed sizes.
HOST_DEFAULTS = {"export_dims": "fixed"}
RESOLVERS = {"builtin": "BUILTIN_WITHOUT_DEFAULT_DELEGATES", "reference": "BUILTIN_REF"}
OPTIONS = {"kernels": ("xnnpack", *RESOLVERS)}
VARIED_OPTIONS = (("kernels", "builtin", 25), ("kernels", "reference", 5))
CAUSES = causes.LITERT
CAUSES_BY_CULPRIT = causes.LITERT_BY_CULPRIT
LIMITS = litert_limits.LIMITS


list_rewrites = litert_rewrites.list_rewrites


def gist(text: str) -> str | None:
    """The converter's or the interpreter's first complaint, without its place and its types."""
    if match := re.search(r"TF Select ops: (.+)", text):
        return f"the runtime lacks {match[1]}"
    if match := re.search(r"\berror: (?:loc\(.*?\): |\".*?\"\)+: )?(.+)", text):
        return re.sub(r"(?<=marked illegal):.*|tensor<[^>]*>", "", match[1])
    return re.sub(r"\.?Node number \d+", "; node", text) if "Node number" in text else None


def version() -> str:
    packages = ("litert-torch", "litert-converter", "ai-edge-litert")
    return ", ".join([*(f"{name} {package_version(name)}" for name in packages), release()])


def culprit(localization: Localization) -> str | None:
    return isolate(localization, lambda exported: exported.run_decompositions({}))


def dynamic_shapes(module: Any) -> list[dict[int, Any]] | None:
    """The converter takes no exported program, but exports a module itself."""
    shapes = [node.meta["val"].shape for node in module.graph.find_nodes(op="placeholder")]
    axes = [[at for at, size in enumerate(x) if not isinstance(size, int)] for x in shapes]
    return [dict.fromkeys(each, torch.export.Dim.AUTO) for each in axes] if any(axes) else None


def compile(exported: Any, kernels: str) -> Any:
    phase("convert")
    module = exported.module()
    module.training = False  # it has no mode, and refuses eval(); but the converter would warn
    dtypes = [str(node.meta["val"].dtype) for node in module.graph.output_node().args[0]]
    model = litert_torch.convert(
        module, exported.example_inputs[0], dynamic_shapes=dynamic_shapes(module)
    )
    content = model.model_content()
    observe(report_operators, content)
    if kernels in RESOLVERS:
        resolver = OpResolverType[RESOLVERS[kernels]]
        model.set_interpreter_builder(
            lambda: Interpreter(model_content=content, experimental_op_resolver_type=resolver)
        )
    return model, [each.removeprefix("torch.") for each in dtypes]


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    """Undoes the converter's own changes of type. A float64 stays narrow, to be judged as such."""
    model, dtypes = compiled
    changed = {"int64": "int32"}
    if any(each.dtype.name == "bfloat16" for each in inputs):
        changed["bfloat16"] = "float32"
    got = model(*narrowed(inputs))
    return [
        each.astype(numpy_dtype(dtype)) if changed.get(dtype) == each.dtype.name else each
        for each, dtype in zip(got if isinstance(got, tuple) else (got,), dtypes, strict=True)
    ]


def quote(program: Program, kernels: str) -> Calls:
    lines, imports = [], ["import litert_torch"]
    if kernels in RESOLVERS:
        resolver = f"experimental_op_resolver_type=OpResolverType.{RESOLVERS[kernels]}"
        lines += [
            f"interpreter = Interpreter(model_content=model.model_content(), {resolver})",
            "model.set_interpreter_builder(lambda: interpreter)",
        ]
        imports.append("from ai_edge_litert.interpreter import Interpreter, OpResolverType")
    run = f"{program.results} = model({', '.join(narrowed_arrays_of(program))})"
    exporter = "model = litert_torch.convert"
    return Calls(lines, [run], imports, exporter=exporter, narrowed={"int64": "int32"})
