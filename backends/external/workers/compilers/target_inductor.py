"""`inductor`: torch.compile, with any of its backends."""

from __future__ import annotations

from typing import Any

import torch

from ..frontends.tensors import release
from . import inductor_common

TAKES = "dynamo"
ALIASES = True
OPTIONS = {"backend": "inductor", "device": ("cpu", "cuda")}
LAYERS = {"eager": {"backend": "eager"}, "aot_eager": {"backend": "aot_eager"}}
PACK = 16


gist = inductor_common.gist


def start(backend: str, device: str) -> str | None:
    known = torch._dynamo.list_backends(exclude_tags=())
    if backend not in known:
        return f"torch.compile has no backend '{backend}'; it has {', '.join(known)}"
    return inductor_common.start() if backend == "inductor" else None


def version() -> str:
    return release()


def compile(model: torch.nn.Module, backend: str, device: str) -> Any:
    return torch.compile(model, backend=backend, fullgraph=True)


def run(compiled: Any, inputs: list[torch.Tensor]) -> Any:
    return compiled(*inputs)
