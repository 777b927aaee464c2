"""One run of a module of Triton kernels as a torch.nn.Module, with its sizes fixed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from .triton_interpreter import interpret
from .triton_memory import CANARY_BYTES, POISON, Memory, bytes_of


class Recorder(Memory):
    """Runs the kernels directly, since sizes may depend on data, and notes what they were given.

    The same `steps` are the same model. In them, a buffer is a tuple of its number.
    """

    def __init__(self, inputs: Sequence[torch.Tensor], device: str) -> None:
        self.buffers: list[torch.Tensor] = []
        self.numbers: dict[int, int] = {}
        self.constants: dict[int, torch.Tensor] = {}
        self.steps: list[tuple[Any, ...]] = []
        super().__init__(inputs, device)
        self.steps += [("input", len(buffer)) for buffer in self.given]
        self.arguments = [buffer.clone() for buffer in self.given]

    def fresh(self, dtype: torch.dtype, count: int) -> torch.Tensor:
        buffer = super().fresh(dtype, count)
        self.numbers[id(buffer)] = len(self.buffers)
        self.buffers.append(buffer)
        return buffer

    def allocate(self, dtype: str, count: int) -> torch.Tensor:
        buffer = super().allocate(dtype, count)
        self.steps.append(("allocate", buffer.dtype, len(buffer)))
        return buffer

    def constant(self, dtype: str, digits: str, written: bool = False) -> torch.Tensor:
        buffer = super().constant(dtype, digits)
        self.constants[self.numbers[id(buffer)]] = buffer.clone()
        self.steps.append(("constant", written))
        return buffer

    def start(self, kernel: Any, blocks: int, arguments: Sequence[Any]) -> None:
        named = [(self.numbers[id(each)],) if torch.is_tensor(each) else each for each in arguments]
        self.steps.append(("launch", kernel.fn.__name__, blocks, *named))
        if self.device == "cpu":
            interpret(kernel, blocks, arguments)
        else:
            super().start(kernel, blocks, arguments)

    def returned(self) -> list[int]:
        ports = [*self.ports, *self.replaced.values()]
        return sorted({self.numbers[id(buffer)] for buffer, _, _ in ports})

    def adopt(self, arguments: Sequence[torch.Tensor], outputs: Sequence[torch.Tensor]) -> None:
        """Puts what the model has computed in place of what the direct launches did."""
        numbers = [*range(len(self.given)), *self.returned()]
        for number, tensor in zip(numbers, [*arguments, *outputs], strict=True):
            buffer = self.buffers[number]
            if (tensor.dtype, tensor.shape) != (buffer.dtype, buffer.shape):
                raise ValueError("the model returned a buffer of another dtype or size")
            size = len(bytes_of(buffer)) - CANARY_BYTES
            old, new = bytes_of(buffer)[:size], bytes_of(tensor)[:size]
            if buffer.dtype == torch.bool and number < len(self.given):
                # A copy of bools turns the poison in the gaps of a strided input into 1.
                new = torch.where((old == POISON) & (new == 1), old, new)
            old.copy_(new)


class Launches(torch.nn.Module):
    """A constant is a registered buffer, and each kernel is a user-defined Triton kernel."""

    def __init__(self, module: Any, recorder: Recorder) -> None:
        super().__init__()
        self.kernels = {kernel.__name__: kernel for kernel, _ in module.KERNELS}
        self.steps, self.returned = recorder.steps, recorder.returned()
        self.place = recorder.device
        for number, constant in recorder.constants.items():
            self.register_buffer(f"constant{number}", constant)

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        buffers = list(inputs)
        for kind, *details in self.steps:
            if kind == "allocate":
                buffers.append(torch.empty(details[1], dtype=details[0], device=self.place))
            elif kind == "constant":
                constant = getattr(self, f"constant{len(buffers)}")
                is_own = details[0] or len(buffers) in self.returned
                buffers.append(constant.clone() if is_own else constant)
            elif kind == "launch":
                name, blocks, *named = details
                given = [buffers[each[0]] if isinstance(each, tuple) else each for each in named]
                torch.library.wrap_triton(self.kernels[name])[(blocks,)](*given, num_warps=1)
        return tuple(buffers[number] for number in self.returned)
