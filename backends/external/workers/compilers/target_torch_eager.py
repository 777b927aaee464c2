"""`torch-eager`: PyTorch with no compiler, which is what gives a case its meaning."""

from __future__ import annotations

from typing import Any

import torch

from ..frontends.tensors import release
from ..frontends.torch_device import PLACEMENT
from ..reproducer.calls import Calls, Program
from ..runtime.limits import Limit
from .torch_settings import GRAD, THREADS, quote_settings, with_threads, without_grad

TAKES = "torch"
ALIASES = True
OPTIONS = {"grad": GRAD, "threads": THREADS, "device": ("cpu", "cuda")}
# The CPU runs every valid case, but a GPU has kernels for fewer dtypes.
LIMITS = [
    Limit(pattern, ("run",), lambda _match, _attempt: bool(PLACEMENT.device))
    for pattern in (
        r"NotImplementedError: \".+\" not implemented for '\w+'",
        r"RuntimeError: HalfTensor is not supported",
        r"RuntimeError: tensor_split expected tensor_indices_or_sections to be on cpu",
    )
]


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
