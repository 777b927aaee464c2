"""A tolerance for `allclose` that admits every right result, and not the wrong one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# A wrong value must be this far beyond a tolerance, since a library rounds as it compares.
MARGIN = 1.25
# A greater relative error is that of a value near zero, which `atol` is there for.
GREATEST_RTOL = 0.1


@dataclass(frozen=True)
class Element:
    """A float of a result."""

    expected: float  # what the script compares with
    low: float
    high: float
    allows_nan: bool
    wrong: float | None = None  # what the compiler gave, if that is known to be wrong

    @property
    def reach(self) -> float:
        """How far from `expected` a right value may be. Infinite where no tolerance will do."""
        if math.isnan(self.expected):
            return 0 if self.allows_nan and not self.low <= self.high else math.inf
        if self.allows_nan or not self.low <= self.expected <= self.high:
            return math.inf
        if self.low == self.high:
            return 0
        if math.isinf(self.expected):
            return math.inf
        return max(self.high - self.expected, self.expected - self.low)


@dataclass(frozen=True)
class Tolerance:
    rtol: float
    atol: float

    def at(self, expected: float) -> float:
        return self.atol + self.rtol * abs(expected) if math.isfinite(expected) else 0

    def refuses(self, each: Element) -> bool:
        if each.wrong is None:
            return False
        distance = abs(each.wrong - each.expected)
        return math.isnan(distance) or distance > MARGIN * self.at(each.expected)


def round_up(value: float) -> float:
    """To a power of ten."""
    return float(f"1e{math.ceil(math.log10(value))}") if value else 0


def covering(elements: Sequence[Element], least_rtol: float) -> Tolerance:
    ratios = [each.reach / abs(each.expected) for each in elements if each.reach and each.expected]
    rtol = round_up(max([least_rtol, *(each for each in ratios if each <= GREATEST_RTOL)]))
    rest = [each.reach for each in elements if each.reach > Tolerance(rtol, 0).at(each.expected)]
    return Tolerance(rtol, round_up(max(rest, default=0)))


def candidates(elements: Sequence[Element], default: Tolerance) -> Iterator[Tolerance]:
    if all(each.reach <= default.at(each.expected) for each in elements):
        yield default
    yield covering(elements, default.rtol)
    yield covering(elements, 0)


def choose_tolerance(elements: Sequence[Element], default: Tolerance) -> Tolerance | None:
    """The library's default wherever that will do. None if nothing does."""
    if any(each.reach > 1e308 for each in elements):
        return None
    has_wrong = any(each.wrong is not None for each in elements)
    for tolerance in candidates(elements, default):
        if not has_wrong or any(map(tolerance.refuses, elements)):
            return tolerance
    return None
