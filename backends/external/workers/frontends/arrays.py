"""Tensors as NumPy arrays."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..runtime.protocol import Array, TargetError


def numpy_dtype(name: str) -> Any:
    return __import__("ml_dtypes").bfloat16 if name == "bfloat16" else np.dtype(name)


def to_numpy(dense: Array) -> Any:
    return np.ndarray(dense.shape, numpy_dtype(dense.dtype), dense.data).copy()


@functools.cache
def dtype_name(dtype: Any) -> str:
    """NumPy works the name out anew each time."""
    return str(dtype.name)


def from_numpy(value: Any) -> Array:
    if not isinstance(value, (np.ndarray, np.generic)):
        raise TargetError("error", f"an output is a {type(value).__name__}, not an array")
    return Array(dtype_name(value.dtype), value.shape, value.tobytes())
