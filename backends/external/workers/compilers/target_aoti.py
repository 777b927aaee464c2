"""`aoti`: AOTInductor, through a package on disk."""

from __future__ import annotations

import os
import tempfile
from typing import Any

import torch._inductor

from ..frontends.tensors import release
from ..hooks import phase
from . import inductor_common

# Or the compiled program would take any input, whatever it was compiled for.
os.environ["AOTI_RUNTIME_CHECK_INPUTS"] = "1"

TAKES = "export"
OPTIONS = {"device": ("cpu", "cuda")}
PACK = 48


gist = inductor_common.gist


def start(device: str) -> str | None:
    return inductor_common.start()


def version() -> str:
    return release()


def compile(exported: Any, device: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = torch._inductor.aoti_compile_and_package(
            exported, package_path=f"{folder}/model.pt2"
        )
        phase("load")
        return torch._inductor.aoti_load_package(path)


def run(compiled: Any, inputs: list[Any]) -> Any:
    return compiled(*inputs)
