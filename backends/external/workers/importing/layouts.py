"""The strides of a tensor as the layout of a case."""

from __future__ import annotations

from typing import NamedTuple

import torch


class Arrangement(NamedTuple):
    order: tuple[int, ...]
    steps: tuple[int, ...]
    is_exact: bool  # whether these give the tensor's own strides


def arrangement_of(tensor: torch.Tensor) -> Arrangement:
    axes = range(tensor.dim())
    if tensor.is_contiguous():
        return Arrangement(tuple(axes), (1,) * len(axes), True)
    # The stride of an axis of size 1 says nothing, and one of 0 cannot be kept.
    moving = [axis for axis in axes if tensor.shape[axis] > 1 and tensor.stride(axis)]
    by_stride = iter(sorted(moving, key=lambda axis: -tensor.stride(axis)))
    order = [next(by_stride) if axis in moving else axis for axis in axes]
    steps, inner, is_exact = [1] * len(axes), 1, True
    for axis in reversed(order):
        step, rest = divmod(tensor.stride(axis), inner)
        if tensor.shape[axis] > 1:
            is_exact &= step > 0 and rest == 0
            steps[axis] = step if is_exact else 1
        inner *= steps[axis] * tensor.shape[axis]
    return Arrangement(tuple(order), tuple(steps), is_exact)


def layout_of(tensor: torch.Tensor) -> dict[str, object] | None:
    order, steps, _ = arrangement_of(tensor)
    offset = tensor.storage_offset()
    is_dense = list(order) == sorted(order) and max(steps, default=1) == 1
    return None if is_dense and not offset else {"order": order, "steps": steps, "offset": offset}
