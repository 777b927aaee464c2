"""Tensors as the Python that makes them, for PyTorch or for NumPy."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import Any

from ..runtime.protocol import Array

FORMATS = {
    "bool": "?",
    "uint8": "B",
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "int64": "q",
    "float16": "e",
    "float32": "f",
    "float64": "d",
}
# Up to here, the elements themselves read better than a call that makes them.
MOST_SPELLED_OUT = 4


def values_of(array: Array) -> list[Any]:
    if array.dtype == "bfloat16":
        halves = struct.iter_unpack("H", array.data)
        return [struct.unpack("f", struct.pack("I", bits << 16))[0] for (bits,) in halves]
    return [value for (value,) in struct.iter_unpack(FORMATS[array.dtype], array.data)]


def rounded(value: float, dtype: str) -> float:
    try:
        if dtype != "bfloat16":
            return float(struct.unpack(FORMATS[dtype], struct.pack(FORMATS[dtype], value))[0])
        (bits,) = struct.unpack("I", struct.pack("f", value))
    except OverflowError:
        return math.copysign(math.inf, value)
    nearest_even = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
    return float(struct.unpack("f", struct.pack("I", nearest_even))[0])


def number_text(value: Any, dtype: str, library: str) -> str:
    """With the fewest digits that give the same value. `library` is "torch" or "np"."""
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        sign = "-" * (math.copysign(1, value) < 0)
        return f"{sign}{library}.{'nan' if math.isnan(value) else 'inf'}"
    if value.is_integer() and abs(value) < 1e7:
        return repr(value)
    shorter = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return repr(next(each for each in shorter if rounded(each, dtype) == value))


def dtype_text(dtype: str, library: str) -> str:
    if library == "np" and dtype in ("bool", "bfloat16"):
        return "bool" if dtype == "bool" else "ml_dtypes.bfloat16"
    return f"{library}.{dtype}"


def nested(items: Sequence[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        items = [f"[{', '.join(items[at : at + size])}]" for at in range(0, len(items), size)]
    return items[0]


def device_text(device: str) -> str:
    return f', device="{device}"' if device else ""


def literal(array: Array, library: str, device: str = "") -> str:
    """Never a view of another tensor: to a tracer, that is a different thing."""
    items = [number_text(each, array.dtype, library) for each in values_of(array)]
    dtype, shape = f", dtype={dtype_text(array.dtype, library)}", tuple(array.shape)
    is_torch = library == "torch"
    sized = ("" if is_torch and array.dtype == "float32" else dtype) + device_text(device)
    if not items:
        return f"{library}.zeros({shape}{sized})"
    if len(items) > MOST_SPELLED_OUT and len(set(items)) == 1:
        if items[0] in ("0", "0.0", "False", "1", "1.0", "True"):
            name = "ones" if items[0][0] in "1T" else "zeros"
            return f"{library}.{name}({shape}{sized})"
        return f"{library}.full({shape}, {items[0]}{sized})"
    if not is_torch:
        return f"np.array({nested(items, shape)}{dtype})"
    is_inferred = array.dtype in ("float32", "int64", "bool")
    keywords = ("" if is_inferred else dtype) + device_text(device)
    return f"torch.tensor({nested(items, shape)}{keywords})"
