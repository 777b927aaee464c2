"""What Triton's interpreter lacks: CUDA's math library, and a check of every address."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import numpy as np
import torch
import triton.language as tl
from triton.runtime import interpreter

from ..hooks import phase
from .triton_memory import CANARY_BYTES, Memory, StrayAccessError, bytes_of

# The calls that touch memory, with the places of their pointers and their mask.
ACCESSES = {
    "create_masked_load": ("a read", 0, 1),
    "create_masked_store": ("a write", 0, 2),
    "create_atomic_rmw": ("a write", 1, 3),
    "create_atomic_cas": ("a write", 0, None),
}


class NumpyLibdevice:
    def __getattr__(self, name: str) -> Callable[..., Any]:
        def by_torch(data: Any) -> Any:  # NumPy lacks erf and its kin
            return getattr(torch, name)(torch.tensor(data)).numpy()

        function = getattr(np, "power" if name == "pow" else name, by_torch)

        def call(*blocks: Any) -> Any:
            data = function(*[block.handle.data for block in blocks])
            return tl.tensor(interpreter.TensorHandle(data, blocks[0].handle.dtype), blocks[0].type)

        return call


def check_access(spans: Sequence[tuple[int, int]], name: str, *arguments: Any) -> Any:
    what, pointers, mask = ACCESSES[name]
    addresses = arguments[pointers].data
    stray = np.ones(addresses.shape, bool) if mask is None else arguments[mask].data.copy()
    for start, size in spans:
        stray &= (addresses < start) | (addresses >= start + size)
    if stray.any():
        raise StrayAccessError(f"{what} outside the elements of a buffer")
    return getattr(interpreter.InterpreterBuilder, name)(
        interpreter.interpreter_builder, *arguments
    )


@contextlib.contextmanager
def confined_to(arguments: Sequence[Any]) -> Iterator[None]:
    """The interpreter would follow a stray pointer into this process's own memory."""
    buffers = [each for each in arguments if torch.is_tensor(each)]
    spans = [(each.data_ptr(), len(bytes_of(each)) - CANARY_BYTES) for each in buffers]
    for name in ACCESSES:
        setattr(interpreter.interpreter_builder, name, functools.partial(check_access, spans, name))
    try:
        yield
    finally:
        for name in ACCESSES:
            delattr(interpreter.interpreter_builder, name)


def index_by_item() -> Any:
    """Triton 3.6 gives `int` an array of one element, which newer releases of NumPy refuse."""
    patch_tensor = interpreter._patch_lang_tensor

    def patch_further(tensor: Any, *more: Any) -> None:
        patch_tensor(tensor, *more)
        tensor.__index__ = lambda self: int(self.handle.data.item())

    return mock.patch.object(interpreter, "_patch_lang_tensor", patch_further)


def interpret(kernel: Any, blocks: int, arguments: Sequence[Any]) -> None:
    phase("run", again=True)  # the interpreter is slow, so each launch gets the whole limit
    with confined_to(arguments), index_by_item(), np.errstate(all="ignore"):
        kernel[(blocks,)](*arguments)


class InterpretedMemory(Memory):
    def start(self, kernel: Any, blocks: int, arguments: Sequence[Any]) -> None:
        interpret(kernel, blocks, arguments)
