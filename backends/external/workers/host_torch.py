"""What every target that starts from PyTorch needs: the case as a module, and its tensors."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import torch

from .protocol import Argument, Array, Case, Result, TargetError
from .target import Target

SOURCE = "torch"

# Fills the gaps of a layout. It reads as a huge number or a NaN, and is no valid bool.
POISON = 0x7F

torch.set_num_threads(1)


def release() -> str:
    """Such as "torch 2.14.1", without the suffix that names a build's accelerator."""
    number, _, build = str(torch.__version__).partition("+")
    return f"torch {number}+{build}" if build.startswith("git") else f"torch {number}"


def to_array(tensor: torch.Tensor) -> Array:
    # Copying a bool tensor could tidy a byte other than 0 or 1, and so hide it.
    raw = tensor.view(torch.uint8) if tensor.dtype == torch.bool else tensor
    dense = raw.cpu().contiguous()
    size = dense.numel() * dense.element_size()
    data = ctypes.string_at(dense.data_ptr(), size) if size else b""
    return Array(str(tensor.dtype).removeprefix("torch."), tuple(tensor.shape), data)


def from_array(array: Array) -> torch.Tensor:
    tensor = torch.empty(array.shape, dtype=getattr(torch, array.dtype))
    if len(array.data) != tensor.numel() * tensor.element_size():
        raise ValueError("an input's bytes do not fill its shape")
    ctypes.memmove(tensor.data_ptr(), array.data, len(array.data))
    return tensor


def from_argument(argument: Argument) -> torch.Tensor:
    dense, layout = from_array(argument.array), argument.layout
    if layout is None:
        return dense
    buffer = torch.full((layout.length * dense.element_size(),), POISON, dtype=torch.uint8)
    # set_, not as_strided: to a tracer, an input that is a view is a different thing.
    tensor = dense.new_empty(0)
    tensor.set_(buffer.untyped_storage(), layout.offset, dense.shape, layout.strides)
    return tensor.copy_(dense)


class Model(torch.nn.Module):
    """The case's program. Its constants are buffers, and its other inputs are arguments."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        scope: dict[str, Any] = {}
        exec(compile(case.source, "<case>", "exec"), scope)
        self.program = scope["program"]
        self.constant_names = [each.name if each.constant else None for each in case.inputs]
        for name, argument in zip(self.constant_names, case.runs[0], strict=True):
            if name:
                self.register_buffer(name, from_argument(argument))

    def tensors(self, arguments: Sequence[Argument]) -> list[torch.Tensor]:
        """Fresh tensors for `forward`, from a run."""
        pairs = zip(self.constant_names, arguments, strict=True)
        return [from_argument(argument) for name, argument in pairs if not name]

    def with_constants(self, tensors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        rest = iter(tensors)
        return [getattr(self, name) if name else next(rest) for name in self.constant_names]

    def forward(self, *tensors: torch.Tensor) -> Any:
        return self.program(*self.with_constants(tensors))


def compile_case(target: Target, case: Case) -> tuple[Case, Model, Any]:
    model = Model(case)
    return case, model, target.compile(model, model.tensors(case.runs[0]))


def run_case(target: Target, state: tuple[Case, Model, Any], run: int) -> Result:
    case, model, compiled = state
    tensors = model.tensors(case.runs[run])
    returned = target.run(compiled, tensors)
    outputs = returned if isinstance(returned, (tuple, list)) else [returned]
    for output in outputs:
        if not isinstance(output, torch.Tensor):
            raise TargetError("error", f"an output is a {type(output).__name__}, not a tensor")
    return Result(
        [to_array(output) for output in outputs],
        [to_array(tensor) for tensor in model.with_constants(tensors)],
    )
