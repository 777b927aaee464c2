"""What TVM says that it lacks, whichever front end has made the Relax module."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import tvm
from tvm import relax

from ..runtime.limits import Attempt, Limit

LEFT_UNLOWERED = (
    r"(?s)\w+: CodeGenVM cannot (?:emit this Relax operator directly"
    r".*?Offending call:\s+R\.([\w.]+)\("
    r"|handle this intrinsic now:.*?relax\.([\w.]+))"
)


def calls_of(module: Any, operator: str) -> list[Any]:
    parts: list[Any] = []
    relax.analysis.post_order_visit(module["main"], parts.append)
    wanted = tvm.ir.Op.get(f"relax.{operator}")
    return [each for each in parts if wanted.same_as(getattr(each, "op", None))]


def lacks_shape(kind: Any) -> bool:
    """`kind` is the type of a value."""
    if hasattr(kind, "fields"):
        return any(map(lacks_shape, kind.fields))
    sizes = getattr(kind, "shape", kind)
    return sizes is None or isinstance(sizes, relax.Var) or getattr(sizes, "values", ()) is None


def cannot_be_lowered(call: Any) -> bool:
    """TVM lowers an operator only by a rule of its own, and only where it knows every shape."""
    kinds = [each.ty if hasattr(each, "ty") else each.struct_info for each in (call, *call.args)]
    return call.op.get_attr("FLegalize") is None or any(map(lacks_shape, kinds))


def limits(
    imported: Callable[[Any], Any], has_node_on: Callable[[Any, str, str], bool]
) -> list[Limit]:
    """Both functions take what the target was given; the second also an operator and a dtype."""

    def has_no_lowering(match: re.Match[str], attempt: Attempt) -> bool:
        return any(
            map(cannot_be_lowered, calls_of(imported(attempt.model()), match[1] or match[2]))
        )

    def lacks_type(match: re.Match[str], attempt: Attempt) -> bool:
        return has_node_on(attempt.model(), match[2], match[1])

    return [
        Limit(LEFT_UNLOWERED, ("compile",), has_no_lowering),
        Limit(
            r"\w+: Data type (?:T\.)?(\w+) not supported for (\w+) op",
            ("import", "compile"),
            lacks_type,
        ),
    ]
