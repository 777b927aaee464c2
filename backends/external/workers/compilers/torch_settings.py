"""The states of PyTorch in which users call a model. None outlasts the call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ..frontends.torch_model import takes_gradients
from ..reproducer.calls import Program

SWITCH = ("off", "on")
GRAD = ("default", "no_grad", "training")  # frontends/training.py prepares a case for the last
THREADS = ("1", "2", "4", "8", "16")


def with_threads(count: int, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        before = torch.get_num_threads()
        torch.set_num_threads(count)
        try:
            return function(*args, **kwargs)
        finally:
            torch.set_num_threads(before)

    return call


def without_grad(model: torch.nn.Module, function: Callable[..., Any]) -> Callable[..., Any]:
    return function if hasattr(model, "takes_gradients") else torch.no_grad()(function)


def quote_settings(program: Program, threads: str, has_grad: bool) -> list[str]:
    lines = [f"torch.set_num_threads({threads})"] if threads != "1" or program.is_large else []
    keeps_grad = has_grad or takes_gradients(program.case)
    return lines if keeps_grad else [*lines, "torch.set_grad_enabled(False)"]
