"""`torch-eager`: PyTorch with no compiler, which is what gives a case its meaning."""

from __future__ import annotations

from typing import Any

import torch

from ..frontends.tensors import release
from ..reproducer.calls import Calls, Program
from .torch_settings import GRAD, THREADS, quote_settings, with_threads, without_grad

TAKES = "torch"
ALIASES = True
OPTIONS = {"grad": GRAD, "threads": THREADS, "device": ("cpu", "cuda")}


def version() -> str:
    return f"{release()} eager"


def compile(
    model: torch.nn.Module, inputs: list[torch.Tensor], grad: str, threads: str, device: str
) -> Any:
    compiled = model
    if grad == "no_grad":
        compiled = without_grad(model, compiled)
    if threads != "1":
        compiled = with_threads(int(threads), compiled)
    return compiled


def run(compiled: Any, inputs: list[torch.Tensor]) -> Any:
    return compiled(*inputs)


def quote(program: Program, grad: str, threads: str, device: str) -> Calls:
    run = [f"{program.results} = {program.name}({program.arguments})"]
    return Calls([], run, settings=quote_settings(program, threads, grad != "no_grad"))
