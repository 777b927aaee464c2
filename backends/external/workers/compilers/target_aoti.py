"""`aoti`: AOTInductor, through a package on disk."""

from __future__ import annotations

import os
import tempfile
from typing import Any

import torch._inductor

from ..frontends.host import host_of
from ..frontends.tensors import release
from ..hooks import phase
from ..localize.culprit import Localization
from ..reproducer.calls import Calls, Program
from . import (
    aoti_batch,
    causes,
    inductor_common,
    inductor_culprit,
    inductor_rewrites,
    target_export,
    target_inductor,
)
from .inductor_trials import target_like
from .torch_settings import SWITCH, THREADS, quote_settings, with_threads

# Or the compiled program would take any input, whatever it was compiled for.
os.environ["AOTI_RUNTIME_CHECK_INPUTS"] = "1"

TAKES = "export"
OPTIONS = {"freezing": SWITCH, "threads": THREADS, "device": ("cpu", "cuda")}
VARIED_OPTIONS = [("freezing", "on", 35, "constants"), ("threads", "4", 15, "large")]
PACK = 48
BATCH = aoti_batch.batch_for
WARM_UP = aoti_batch.warm_up


gist = inductor_common.gist
CAUSES = causes.AOTI
list_rewrites = inductor_rewrites.list_rewrites


def start(device: str, **_: str) -> str | None:
    obstacle = inductor_common.start(device)
    inductor_rewrites.start()
    return obstacle


def version() -> str:
    return release()


def culprit(localization: Localization) -> str | None:
    """torch.compile shows most of the same faults, in a quarter of the time."""
    target = localization.target
    jit = target_like(target_inductor, target.options)
    host_of(jit).start(jit)
    layer = target_like(target_export, target.host_options)
    paths = [inductor_culprit.jit_path(jit), (target, layer)]
    return inductor_culprit.search(localization, paths)


def compile(exported: Any, freezing: str, threads: str, device: str) -> Any:
    build = torch._inductor.aoti_compile_and_package
    if freezing == "on":
        build = torch.no_grad()(build)
    if threads != "1":
        build = with_threads(int(threads), build)
    with tempfile.TemporaryDirectory() as folder:
        path = build(
            exported,
            package_path=f"{folder}/model.pt2",
            inductor_configs={"freezing": True} if freezing == "on" else None,
        )
        phase("load")
        compiled = torch._inductor.aoti_load_package(path)
    if threads != "1":
        compiled = with_threads(int(threads), compiled)
    return compiled


def run(compiled: Any, inputs: list[Any]) -> Any:
    return compiled(*inputs)


def quote(program: Program, freezing: str, threads: str, device: str) -> Calls:
    settings = quote_settings(program, threads, freezing == "off")
    if len(program.case.runs) > 1:
        settings.append('os.environ["AOTI_RUNTIME_CHECK_INPUTS"] = "1"')
    configs = ', inductor_configs={"freezing": True}' if freezing == "on" else ""
    return Calls(
        [
            f"package = torch._inductor.aoti_compile_and_package(exported{configs})",
            "compiled = torch._inductor.aoti_load_package(package)",
        ],
        [f"{program.results} = compiled({program.arguments})"],
        settings=settings,
    )
