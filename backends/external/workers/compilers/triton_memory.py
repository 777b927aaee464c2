"""The host of a module of Triton kernels: its `program` asks this for buffers and launches."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

POISON = 0xA5
# Room for a whole block of stray lanes, each storing the widest dtype.
CANARY_BYTES = 32 * 8


class StrayAccessError(Exception):
    pass


def bytes_of(buffer: torch.Tensor) -> torch.Tensor:
    return buffer.view(torch.uint8)


def is_poison(data: torch.Tensor) -> bool:
    return bool((data == POISON).all())


def extent_of(tensor: torch.Tensor) -> int:
    """The length of an input's storage, gaps included."""
    return int(tensor.untyped_storage().nbytes() // tensor.element_size())


def elements_in(buffer: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    """The bytes of the elements of an input, whose layout the buffer has."""
    width = like.element_size()
    strides = [width * stride for stride in like.stride()]
    offset = width * like.storage_offset()
    return bytes_of(buffer).as_strided([*like.shape, width], [*strides, 1], offset)


def dense_bytes(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.unsqueeze(-1).view(torch.uint8)


class Memory:
    """A buffer is a flat tensor of its own dtype, which starts as poison and ends in a canary."""

    def __init__(self, inputs: Sequence[torch.Tensor], device: str) -> None:
        self.inputs = inputs
        self.device = device
        self.live: dict[int, torch.Tensor] = {}
        self.ports: list[tuple[torch.Tensor, str, list[int]]] = []
        self.replaced: dict[int, tuple[torch.Tensor, str, list[int]]] = {}
        self.given = [self.fresh(each.dtype, extent_of(each)) for each in inputs]
        for buffer, each in zip(self.given, inputs, strict=True):
            elements_in(buffer, each).copy_(dense_bytes(each))

    def fresh(self, dtype: torch.dtype, count: int) -> torch.Tensor:
        if count < 0:
            raise StrayAccessError("a buffer of negative size")
        size = count * dtype.itemsize + CANARY_BYTES
        buffer = torch.empty(size // dtype.itemsize, dtype=dtype, device=self.device)
        bytes_of(buffer).fill_(POISON)
        self.live[id(buffer)] = buffer
        return buffer

    def input(self, number: int) -> torch.Tensor:
        return self.given[number]

    def size(self, number: int, axis: int) -> Any:
        return np.int64(self.inputs[number].shape[axis])

    def allocate(self, dtype: str, count: int) -> torch.Tensor:
        return self.fresh(getattr(torch, dtype), int(count))

    def constant(self, dtype: str, digits: str, written: bool = False) -> torch.Tensor:
        data = torch.tensor(list(bytes.fromhex(digits)), dtype=torch.uint8)
        buffer = self.fresh(getattr(torch, dtype), len(data) // getattr(torch, dtype).itemsize)
        bytes_of(buffer)[: len(data)] = data
        return buffer

    def release(self, buffer: torch.Tensor) -> None:
        if not is_poison(bytes_of(self.live.pop(id(buffer)))[-CANARY_BYTES:]):
            raise StrayAccessError("a write outside the elements of a buffer")

    def read(self, buffer: torch.Tensor, dtype: str, at: int) -> Any:
        number = buffer.view(getattr(torch, dtype))[int(at)].item()
        return np.float64(number) if dtype == "float64" else np.int64(number)

    def strides(self, count: int) -> list[Any]:
        return [np.int64(1 << power) for power in range(max(int(count) - 1, 0).bit_length())]

    def launch(self, kernel: Any, blocks: int, *arguments: Any) -> None:
        """With one warp, each lane is one thread."""
        if blocks > 0:
            plain = [each if torch.is_tensor(each) else int(each) for each in arguments]
            self.start(kernel, int(blocks), plain)

    def start(self, kernel: Any, blocks: int, arguments: Sequence[Any]) -> None:
        kernel[(blocks,)](*arguments, num_warps=1)

    def output(self, buffer: torch.Tensor, dtype: str, shape: Sequence[int]) -> None:
        self.ports.append((buffer, dtype, [int(size) for size in shape]))

    def replace_input(
        self, number: int, buffer: torch.Tensor, dtype: str, shape: Sequence[int]
    ) -> None:
        """For an input whose shape the program has changed in place."""
        self.replaced[number] = (buffer, dtype, [int(size) for size in shape])

    def result(self, buffer: torch.Tensor, dtype: str, shape: Sequence[int]) -> torch.Tensor:
        data = bytes_of(buffer)[:-CANARY_BYTES]
        result = torch.empty(shape, dtype=getattr(torch, dtype))
        if len(data) != math.prod(shape) * result.element_size():
            raise StrayAccessError("a result does not fill its buffer")
        result.view(-1).view(torch.uint8).copy_(data)
        return result

    def finish(self) -> list[torch.Tensor]:
        """Returns the outputs, and leaves the inputs as the program has."""
        outputs = [self.result(*port) for port in self.ports]
        replaced = {number: self.result(*port) for number, port in self.replaced.items()}
        for buffer, each in zip(self.given, self.inputs, strict=True):
            dense_bytes(each).copy_(elements_in(buffer, each))
            elements_in(buffer, each).fill_(POISON)
            if not is_poison(bytes_of(buffer)):
                raise StrayAccessError("a write outside the elements of a buffer")
        for number, tensor in replaced.items():
            self.inputs[number].set_(tensor)
        for buffer in list(self.live.values()):
            self.release(buffer)
        return outputs


def execute(module: Any, memory: Memory) -> None:
    with np.errstate(all="ignore"):  # integers wrap, and idle lanes compute nonsense
        module.program(memory)
