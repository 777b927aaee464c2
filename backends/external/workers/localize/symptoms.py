"""How a part of a program fails, whether that explains the whole, and what to call it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..runtime.protocol import TargetError
from .culprit import Localization

# The gap between 1 and the next float.
STEPS = {"float16": 2.0**-10, "bfloat16": 2.0**-7, "float32": 2.0**-23, "float64": 2.0**-52}
# The ways in which a result may be wrong, the gravest first.
DIFFERENCES = ("shape", "dtype", "value", "digits", "zero", "rounding")
IN_CONTEXT = "after other operators"
# Mirror images and close kin, which a compiler nearly always makes from one piece of code.
TWINS = (
    ("ArgMax", "ArgMin"),
    ("Greater", "GreaterOrEqual", "Less", "LessOrEqual"),
    ("Max", "Min"),
    ("ReduceMax", "ReduceMin"),
    ("aten.amax", "aten.amin"),
    ("aten.argmax", "aten.argmin"),
    ("aten.ge", "aten.le"),
    ("aten.gt", "aten.lt"),
    ("aten.max_pool2d_with_indices", "aten.max_pool3d_with_indices"),
    ("aten.maximum", "aten.minimum"),
    ("aten.rsub", "aten.sub"),
    ("aten.tril", "aten.triu"),
    ("aten.var", "aten.var_mean"),
)


@dataclass(frozen=True)
class Symptom:
    # "error", "crash", "shape", "dtype" or "value"; "digits" for the last of a large integer,
    # "rounding" for those of a float, and "zero" for its sign.
    kind: str
    message: str = ""
    phase: str = field(default="", compare=False)
    results: Sequence[Any] = field(default=(), compare=False)

    @property
    def is_slight(self) -> bool:
        return self.kind in ("zero", "rounding")

    @property
    def is_plainly_wrong(self) -> bool:
        return self.kind in DIFFERENCES and not self.is_slight


def integer_difference(got: Any, wanted: Any) -> str:
    """Without the sign, since the largest integer rounds up, and then wraps."""
    sizes = [np.abs(each[got != wanted].astype("float64")) for each in (got, wanted)]
    step = STEPS["float32"]
    is_rounded = np.all(sizes[1] * step > 1) and np.allclose(sizes[0], sizes[1], 4 * step, 0)
    return "digits" if sizes[1].size and is_rounded else "value"


def difference(got: Any, wanted: Any) -> str | None:
    if got.shape != wanted.shape:
        return "shape"
    if got.dtype != wanted.dtype:
        return "dtype"
    step = STEPS.get(wanted.dtype.name)
    if not step:
        return None if got.tobytes() == wanted.tobytes() else integer_difference(got, wanted)
    least_normal = np.finfo("float64" if wanted.dtype.name == "float64" else "float32").tiny
    got, wanted = got.astype("float64"), wanted.astype("float64")
    may_be_flushed = np.maximum(np.abs(got), np.abs(wanted)) < least_normal
    if not np.all(np.isclose(got, wanted, step**0.5, 0, equal_nan=True) | may_be_flushed):
        return "value"
    if np.any((wanted == 0) & (np.signbit(got) != np.signbit(wanted))):
        return "zero"
    return None if np.allclose(got, wanted, 2 * step, 0, equal_nan=True) else "rounding"


def as_array(got: Any, wanted: Any) -> Any:
    """A Python number, which a compiler may make of a size, has no dtype that could be wrong."""
    return np.asarray(got).astype(wanted.dtype) if type(got) in (int, float) else np.asarray(got)


def symptom_of(execute: Callable[[], Sequence[Any]], wanted: Sequence[Any]) -> Symptom | None:
    """The gravest. None also where the target lacks the part, which then says nothing."""
    try:
        got = execute()
    except TargetError as error:
        symptom = Symptom(error.verdict, str(error), error.phase)
        return None if error.verdict == "unsupported" else symptom
    if len(got) != len(wanted):
        return Symptom("shape")
    arrays = list(map(as_array, got, wanted))
    found = [Symptom(kind, results=arrays) for kind in map(difference, arrays, wanted) if kind]
    return min(found, key=lambda each: DIFFERENCES.index(each.kind), default=None)


def have_same_results(one: Symptom, other: Symptom) -> bool:
    """Whether both are wrong, and alike but for their rounding."""
    if not one.results or len(one.results) != len(other.results):
        return False
    return set(map(difference, one.results, other.results)) <= {None, "rounding", "zero"}


def wording(message: str) -> list[str]:
    """An error's first line, without the numbers and names that differ in a smaller program."""
    return re.findall(r"\b[A-Za-z]{3,}\b", message.partition("\n")[0])


def is_the_failure(symptom: Symptom, localization: Localization) -> bool:
    """The case's very error, or its very kind of wrong result."""
    if symptom.kind == "error":
        return wording(symptom.message) == wording(localization.message)
    return localization.verdict == f"wrong-{symptom.kind}"


def explains(symptom: Symptom, localization: Localization) -> bool:
    """A wrong result may show further on as anything."""
    if symptom.kind == "error":
        return is_the_failure(symptom, localization)
    return localization.verdict == "crash" if symptom.kind == "crash" else not symptom.is_slight


def may_lead_to(failure: Symptom, wrong: Symptom, results: Sequence[Any]) -> bool:
    """A compiler works out sizes, but sees no float that is computed from an input."""
    are_floats = all(each.dtype.name in STEPS for each in results)
    return not (failure.phase == "compile" and wrong.kind == "value" and are_floats)


def cause_of_error(culprit: str, symptom: Symptom) -> str:
    """For an error that follows from a wrong result, in the words of whatever meets that."""
    if symptom.kind == "shape":  # the case of an error has kept whatever dtypes it had
        culprit = re.sub(r" \((mixed dtypes|bool|integer)\)$", "", culprit)
    return f"{culprit} gives a wrong {'value' if symptom.kind == 'digits' else symptom.kind}"


def size_edge(arrays: Sequence[Any]) -> str:
    return "empty" if any(each.size == 0 for each in arrays) else ""


def dtype_edge(operands: Sequence[Any]) -> str:
    """The reducer has made float32 of what it could, so another dtype matters."""
    names = {each.dtype.name for each in operands}
    edges = {
        "mixed dtypes": len(names) > 1,
        "bool": names == {"bool"},
        "integer": bool(names - STEPS.keys()),
    }
    return next((name for name, holds in edges.items() if holds), "")


def culprit_name(operator: str, edge: str) -> str:
    name = next((" or ".join(each) for each in TWINS if operator in each), operator)
    name = re.sub(r"(?<=_foreach_)[a-z0-9_]*[a-z0-9]", "*", name)  # one lowering serves them all
    return f"{name} ({edge})" if edge else name
