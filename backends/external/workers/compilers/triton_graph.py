"""An exported graph of Triton kernels, where there is no GPU to launch them on."""

from __future__ import annotations

import types
from typing import Any

import torch
import triton
from torch._higher_order_ops import triton_kernel_wrap
from triton.backends.compiler import GPUTarget

from .triton_interpreter import interpret


def assume_target() -> None:
    """PyTorch learns what a kernel writes from its IR, and asks the driver for a target."""
    target = GPUTarget("cuda", 90, 32)
    triton.runtime.driver.set_active(types.SimpleNamespace(get_current_target=lambda: target))


class InterpretedGraph(torch.fx.Interpreter):
    """Runs a functional graph. A write of which PyTorch does not know is lost, as it may be."""

    def __init__(self, graph: Any, kernels: Any) -> None:
        super().__init__(graph)
        self.kernels = kernels

    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        if target is not triton_kernel_wrap.triton_kernel_wrapper_functional:
            return super().call_function(target, args, kwargs)
        table = triton_kernel_wrap.kernel_side_table
        kernel = getattr(self.kernels, table.get_kernel(kwargs["kernel_idx"]).fn.__name__)
        given = {**table.get_constant_args(kwargs["constant_args_idx"]), **kwargs["kwargs"]}
        own = {key: each.clone() if torch.is_tensor(each) else each for key, each in given.items()}
        interpret(kernel, kwargs["grid"][0][0], [own[name] for name in kernel.arg_names])
        return {name: own[name] for name in kwargs["tensors_to_clone"]}
