"""A Triton kernel with bool buffers, to be checked against its twin in my_kernel.json.

Its launcher forgets that a mask may be strided, which edgewise finds. Without a GPU, the kernel
runs in Triton's interpreter.
"""

import os
from typing import Any

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
os.environ["TRITON_INTERPRET"] = str(int(DEVICE == "cpu"))

import triton  # noqa: E402
import triton.language as tl  # noqa: E402

TAKES = "torch"
BLOCK = 32


@triton.jit  # type: ignore[untyped-decorator]
def keep_kernel(x, keep, y, positive, count, block: tl.constexpr):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * block + tl.arange(0, block)
    inside = at < count
    kept = tl.where(tl.load(keep + at, mask=inside), tl.load(x + at, mask=inside), 0.0)
    tl.store(y + at, kept, mask=inside)
    tl.store(positive + at, kept > 0, mask=inside)


def launch(x: torch.Tensor, keep: torch.Tensor) -> list[torch.Tensor]:
    x = x.contiguous()
    y, positive = torch.empty_like(x), torch.empty_like(x, dtype=torch.bool)
    keep_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, keep, y, positive, x.numel(), BLOCK)
    return [y, positive]


def compile(model: torch.nn.Module, example: list[torch.Tensor]) -> Any:
    """The model is the twin, which the kernel stands in for."""
    return launch


def run(compiled: Any, inputs: list[torch.Tensor]) -> Any:
    return [each.cpu() for each in compiled(*[each.to(DEVICE) for each in inputs])]
