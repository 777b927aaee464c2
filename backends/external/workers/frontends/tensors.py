"""Tensors as PyTorch has them."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import torch

from ..runtime.protocol import Argument, Array, TargetError
from .torch_device import PLACEMENT


def release() -> str:
    """Such as "torch 2.14.1", without the suffix that names a build's accelerator."""
    number, _, build = str(torch.__version__).partition("+")
    return f"torch {number}+{build}" if build.startswith("git") else f"torch {number}"


def strided(dense: torch.Tensor, strides: Sequence[int], offset: int, length: int) -> torch.Tensor:
    """The gaps read as a huge number or a NaN, and hold no valid bool."""
    buffer = dense.new_full((length * dense.element_size(),), 0x7F, dtype=torch.uint8)
    # set_, not as_strided: to a tracer, an input that is a view is a different thing.
    result = dense.new_empty(0).set_(buffer.untyped_storage(), offset, dense.shape, strides)
    return result.copy_(dense)


def to_array(value: Any) -> Array:
    if not isinstance(value, torch.Tensor):
        raise TargetError("error", f"an output is a {type(value).__name__}, not a tensor")
    # Copying a bool tensor could tidy a byte other than 0 or 1, and so hide it.
    raw = value.view(torch.uint8) if value.dtype == torch.bool else value
    # Autograd may give zeros that have no storage.
    dense = raw.cpu().clone() if raw._is_zerotensor() else raw.cpu()
    dense = dense.contiguous()
    size = dense.numel() * dense.element_size()
    data = ctypes.string_at(dense.data_ptr(), size) if size else b""
    return Array(str(value.dtype).removeprefix("torch."), tuple(value.shape), data)


def state_of(tensor: torch.Tensor) -> tuple[int, Array]:
    """It changes with any write. The version alone misses a norm's running statistics."""
    return tensor._version, to_array(tensor.detach())


def from_argument(argument: Argument) -> torch.Tensor:
    array, layout = argument.array, argument.layout
    dense = torch.empty(array.shape, dtype=getattr(torch, array.dtype), device="cpu")
    if len(array.data) != dense.numel() * dense.element_size():
        raise ValueError("an input's bytes do not fill its shape")
    ctypes.memmove(dense.data_ptr(), array.data, len(array.data))
    dense = dense.to(PLACEMENT.device or "cpu")
    return strided(dense, layout.strides, layout.offset, layout.length) if layout else dense
