"""The assertion on one result, in the library's own words wherever those can say what is right."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..runtime.protocol import Array, Wanted
from .difference import Difference
from .literals import dtype_text, literal, number_text, rounded, values_of
from .tolerance import Element, Tolerance, choose_tolerance

# Those of torch.testing.assert_close and numpy.testing.assert_allclose.
TORCH_DEFAULTS = {
    "float16": Tolerance(1e-3, 1e-5),
    "bfloat16": Tolerance(1.6e-2, 1e-5),
    "float32": Tolerance(1.3e-6, 1e-5),
    "float64": Tolerance(1e-7, 1e-7),
}
NUMPY_DEFAULT = Tolerance(1e-7, 0)
# Of a larger result, a script that shows a bug spells out only a part.
LONGEST_LITERAL = 240


@dataclass(frozen=True)
class Eager:
    """A right result that the script computes for itself."""

    text: str
    array: Array


@dataclass
class Assertion:
    library: str  # "torch" or "np"
    actual: str
    wanted: Wanted
    eager: Eager | None = None
    difference: Difference | None = None  # if it is in this result
    is_whole: bool = True  # or else a part of the result will do
    device: str = ""  # of `actual`, unless it is the CPU
    elements: list[Element] = field(init=False)  # none unless they are floats

    def __post_init__(self) -> None:
        wrong = self.difference.wrong if self.difference else {}
        bounds = struct.iter_unpack("3d", self.wanted.bounds)
        self.elements = [
            Element(value, low, high, bool(nan), self.read(wrong.get(at)))
            for at, (value, (low, high, nan)) in enumerate(
                zip(values_of(self.expected), bounds, strict=False)
            )
        ]

    @property
    def expected(self) -> Array:
        return self.eager.array if self.eager else self.wanted.array

    def read(self, text: str | None) -> float | None:
        if text is None:
            return None
        return math.nan if text == "nan" else rounded(float(text), self.expected.dtype)

    def focus(self) -> int:
        """The position of the element that the assertion must cover."""
        if self.difference and self.difference.wrong:
            return min(self.difference.wrong)
        return next((at for at, each in enumerate(self.elements) if each.reach < math.inf), 0)

    def on_type(self, kind: str) -> list[str]:
        array = self.wanted.array
        right = dtype_text(array.dtype, self.library) if kind == "dtype" else tuple(array.shape)
        if self.library == "np":
            return [f"np.testing.assert_equal({self.actual}.{kind}, {right})"]
        return [f"assert {self.actual}.{kind} == {right}, {self.actual}.{kind}"]

    def call(self, actual: str, expected: str, elements: Sequence[Element]) -> str | None:
        dtype, is_torch = self.expected.dtype, self.library == "torch"
        default = TORCH_DEFAULTS.get(dtype, Tolerance(0, 0)) if is_torch else NUMPY_DEFAULT
        tolerance = choose_tolerance(elements, default)
        if tolerance is None:
            return None
        limits = f", rtol={tolerance.rtol:g}, atol={tolerance.atol:g}" * (tolerance != default)
        if is_torch:
            nan = ", equal_nan=True" * any(math.isnan(each.expected) for each in elements)
            return f"torch.testing.assert_close({actual}, {expected}{limits}{nan})"
        if "float" not in dtype:
            return f"np.testing.assert_array_equal({actual}, {expected}, strict=True)"
        # NumPy would compute the tolerance in the short type, or not at all.
        wide = '.astype("float32")' * dtype.endswith("float16")
        return f"np.testing.assert_allclose({actual}{wide}, {expected}{wide}{limits})"

    def on_part(self, index: Sequence[int], span: slice) -> list[str] | None:
        """None if no tolerance will do for this part, or if its literal is too long."""
        suffix = str(list(index)) if index else ""
        right, lines = f"{self.eager.text}{suffix}" if self.eager else "expected", []
        if not self.eager:
            array = self.expected
            size = len(array.data) // max(math.prod(array.shape), 1)
            data = array.data[span.start * size : span.stop * size]
            part = Array(array.dtype, array.shape[len(index) :], data)
            text = literal(part, self.library, self.device)
            if len(text) > LONGEST_LITERAL and not self.is_whole:
                return None
            lines.append(f"expected = {text}")
        call = self.call(self.actual + suffix, right, self.elements[span])
        return [*lines, call] if call else None

    def on_interval(self, index: Sequence[int], element: Element) -> list[str]:
        value = f"float({self.actual}{list(index) if index else ''})"
        low, high = (number_text(x, "float64", self.library) for x in (element.low, element.high))
        nan = " or math.isnan(value)" * element.allows_nan
        return [f"value = {value}", f"assert {low} <= value <= {high}{nan}, value"]

    def lines(self) -> list[str]:
        """On the largest part round the focus that a tolerance can judge."""
        kind = self.difference.kind if self.difference else "value"
        shape, focus = self.expected.shape, self.focus()
        if kind != "value":
            whole = self.eager and self.on_part([], slice(0, math.prod(shape)))
            return whole or self.on_type(kind)
        if self.difference and any(x.startswith("byte") for x in self.difference.wrong.values()):
            return [f"assert {self.actual}.view({self.library}.uint8).max() <= 1  # as bools are"]
        index: list[int] = []
        for axis in range(len(shape) + 1):
            count = math.prod(shape[axis:])
            start = focus - focus % max(count, 1)
            if lines := self.on_part(index, slice(start, start + count)):
                return lines
            if axis < len(shape):
                index.append(focus // (count // shape[axis]) % shape[axis])
        return self.on_interval(index, self.elements[focus])
