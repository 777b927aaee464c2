"""What holds throughout a script: its tensors are on the CPU, and its backward passes are seen."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

ACCELERATOR = re.compile(r"(cuda|xpu|mps)(:\d+)?")
# For each, the names of the parameters that take the roots and their gradients, and their places.
BACKWARD_PASSES = {
    torch.Tensor.backward: ("gradient", 1),
    torch.autograd.backward: ("grad_tensors", 1),
    torch.autograd.grad: ("grad_outputs", 2),
}


class ScriptMode(TorchFunctionMode):
    def __init__(self, before_backward: Callable[[Any, Any], None]) -> None:
        super().__init__()
        self.before_backward = before_backward
        self.has_moved = False  # whether the script has asked for an accelerator

    def on_cpu(self, value: Any) -> Any:
        is_named = isinstance(value, (str, torch.device)) and ACCELERATOR.fullmatch(str(value))
        if not is_named and type(value) is not int:
            return value
        self.has_moved = True
        return "cpu"

    def install(self) -> None:
        """For what names a device without a call of the mode."""
        start_autocast = torch.autocast.__init__

        def on_cpu(
            autocast: Any, device_type: str, dtype: Any = None, *rest: Any, **named: Any
        ) -> None:
            usual = torch.float16 if self.on_cpu(device_type) != device_type else None
            start_autocast(autocast, self.on_cpu(device_type), dtype or usual, *rest, **named)

        torch.autocast.__init__ = on_cpu
        torch.cuda.synchronize = lambda device=None: None
        torch.cuda.get_device_name = lambda device=None: "CPU"

    def __torch_function__(self, func: Any, kinds: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = dict(kwargs or {})
        if func in (torch.Tensor.cuda, torch.Tensor.pin_memory):
            self.has_moved = True
            return args[0]
        if func in BACKWARD_PASSES:
            key, place = BACKWARD_PASSES[func]
            self.before_backward(args[0], args[place] if len(args) > place else kwargs.get(key))
        if func is torch.device and self.on_cpu(args[0] if args else None) == "cpu":
            return func("cpu")
        if func is torch.Tensor.to:
            args = tuple(map(self.on_cpu, args))
        if "device" in kwargs:
            kwargs["device"] = self.on_cpu(kwargs["device"])
        return func(*args, **kwargs)
