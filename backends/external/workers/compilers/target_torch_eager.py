"""`torch-eager`: PyTorch with no compiler, which is what gives a case its meaning."""

from __future__ import annotations

from typing import Any

import torch

from ..frontends.tensors import release

TAKES = "torch"
ALIASES = True
OPTIONS = {"device": ("cpu", "cuda")}


def version() -> str:
    return f"{release()} eager"


def compile(model: torch.nn.Module, inputs: list[torch.Tensor], device: str) -> torch.nn.Module:
    return model


def run(compiled: torch.nn.Module, inputs: list[torch.Tensor]) -> Any:
    return compiled(*inputs)
