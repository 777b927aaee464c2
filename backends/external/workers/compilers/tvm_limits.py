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


def calls_in(module: Any) -> list[Any]:
    parts: list[Any] = []
    relax.analysis.post_order_visit(module["main"], parts.append)
    return [each for each in parts if isinstance(getattr(each, "op", None), tvm.ir.Op)]


def calls_of(module: Any, operator: str) -> list[Any]:
    wanted = tvm.ir.Op.get(f"relax.{operator}")
    return [each for each in calls_in(module) if wanted.same_as(each.op)]


def lacks_shape(kind: Any) -> bool:
    """`kind` is the type of a value."""
    if hasattr(kind, "fields"):
        return any(map(lacks_shape, kind.fields))
    sizes = getattr(kind, "shape", kind)
    return sizes is None or isinstance(sizes, relax.Var) or getattr(sizes, "values", ()) is None


def has_rule(call: Any) -> bool:
    return call.op.get_attr("FLegalize") is not None


def cannot_be_lowered(call: Any) -> bool:
    """TVM lowers an operator only by a rule of its own, and only where it knows every shape."""
    kinds = [each.ty if hasattr(each, "ty") else each.struct_info for each in (call, *call.args)]
    return not has_rule(call) or any(map(lacks_shape, kinds))


def limits(
    imported: Callable[[Any], Any], has_node_on: Callable[[Any, str, str], bool]
) -> list[Limit]:
    """Both functions take what the target was given; the second also an operator and a dtype."""

    def has_no_lowering(match: re.Match[str], attempt: Attempt) -> bool:
        return any(
            map(cannot_be_lowered, calls_of(imported(attempt.model()), match[1] or match[2]))
        )

    def has_unknown_shape(_: re.Match[str], attempt: Attempt) -> bool:
        """FoldConstant tries the rule of such an operator, where the other passes leave it."""
        return any(map(cannot_be_lowered, filter(has_rule, calls_in(imported(attempt.model())))))

    def lacks_type(match: re.Match[str], attempt: Attempt) -> bool:
        return has_node_on(attempt.model(), match[2], match[1])

    return [
        Limit(LEFT_UNLOWERED, ("compile",), has_no_lowering),
        Limit(
            "AssertionError: emit_te now only supports Tensor that has ShapeExpr shape",
            ("compile",),
            has_unknown_shape,
        ),
        Limit(
            r"\w+: Data type (?:T\.)?(\w+) not supported for (\w+) op",
            ("import", "compile"),
            lacks_type,
        ),
    ]
