"""The comparison that is copied into every reproducer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def check(got: Any, dtype: str, shape: Sequence[int], wanted: Sequence[Any]) -> None:
    """A tuple stands for any number from its first to its second; a third item allows NaN."""
    kind = (str(got.dtype).removeprefix("torch."), list(got.shape))
    assert kind == (dtype, shape), f"expected {(dtype, shape)}, got {kind}"
    values = got.reshape(-1).tolist()
    for value, right in zip(values, wanted, strict=True):
        bound = right if isinstance(right, tuple) else (right, right)
        nan_allowed = len(bound) > 2 or right != right
        is_right = nan_allowed if value != value else bound[0] <= value <= bound[1]
        assert is_right, f"expected {wanted}, got {values}"
