"""`aoti-triton`: the kernels of `triton` as user-defined ones, through AOTInductor."""

from __future__ import annotations

import tempfile
from typing import Any

import torch
import torch._inductor

from ..frontends.tensors import release
from ..hooks import keep, phase
from . import inductor_common, triton_module
from .triton_graph import InterpretedGraph, assume_target
from .triton_launches import Launches, Recorder
from .triton_memory import execute
from .triton_module import has_gpu, load

TAKES = "triton"
OPTIONS = {"up-to": ("aoti", "export", "triton")}
LAYERS = {"triton": {"up-to": "triton"}, "export": {"up-to": "export"}}
CRASHES = triton_module.CRASHES
# AOTInductor would launch each kernel on made-up buffers, whose indices lead anywhere. Its sample
# inputs are no cure: a buffer that a kernel only reads is taken as the whole model leaves it.
TUNE_IN_A_REAL_RUN = {"triton.autotune_at_compile_time": False}


def gist(text: str) -> str | None:
    return inductor_common.gist(text) or triton_module.gist(text)


def start(**options: str) -> str | None:
    if options["up-to"] != "aoti":
        return None
    if not has_gpu():
        return "PyTorch finds no CUDA device; without one, use -b triton or up-to=export"
    return inductor_common.start("cuda")


def version_for(**options: str) -> str:
    cut = "" if options["up-to"] == "aoti" else ", without AOTInductor"
    return f"{release()}, {triton_module.describe_device(not has_gpu())}{cut}"


def build(compiled: dict[str, Any], recorder: Recorder) -> Any:
    phase("export")
    model = Launches(compiled["kernels"], recorder)
    exported = torch.export.export(model, tuple(each.clone() for each in recorder.arguments))
    keep("exported.py", lambda: str(exported))
    if compiled["up-to"] == "export":
        graph = exported.run_decompositions({}).module()
        return graph if has_gpu() else InterpretedGraph(graph, compiled["direct"]).run
    phase("compile")
    with tempfile.TemporaryDirectory() as folder:
        path = torch._inductor.aoti_compile_and_package(
            exported, package_path=f"{folder}/model.pt2", inductor_configs=dict(TUNE_IN_A_REAL_RUN)
        )
        phase("load")
        return torch._inductor.aoti_load_package(path)


def compile(source: str, **options: str) -> Any:
    if not has_gpu():
        assume_target()
    kernels = load(source, False)
    direct = kernels if has_gpu() else load(source, True)
    return {"kernels": kernels, "direct": direct, "models": {}, **options}


def run(compiled: dict[str, Any], inputs: list[Any]) -> list[Any]:
    """Runs that make the same launches share a model."""
    recorder = Recorder(inputs, "cuda" if has_gpu() else "cpu")
    execute(compiled["direct"], recorder)
    if compiled["up-to"] != "triton":
        steps = tuple(recorder.steps)
        if steps not in compiled["models"]:
            compiled["models"][steps] = build(compiled, recorder)
        phase("run")
        recorder.adopt(recorder.arguments, compiled["models"][steps](*recorder.arguments))
    return recorder.finish()
