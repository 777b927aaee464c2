"""What Core AI's converter and runtime say that they lack."""

from __future__ import annotations

import re
from typing import Any

from coreai_torch import get_decomp_table

from ..frontends.fx_nodes import calls_in, calls_of, dtypes_at, operator_names
from ..frontends.narrowing import NARROWED
from ..runtime.limits import Attempt, Limit


def decompose(exported: Any) -> Any:
    return exported.run_decompositions(get_decomp_table())


def has_operators(match: re.Match[str], attempt: Attempt) -> bool:
    return set(match[1].split(", ")) <= operator_names(decompose(attempt.model()))


def has_prim(match: re.Match[str], attempt: Attempt) -> bool:
    return f"prims.{match[1]}" in operator_names(decompose(attempt.model()))


def accumulates(_: re.Match[str], attempt: Attempt) -> bool:
    return any(any(node.args[3:]) for node in calls_of(decompose(attempt.model()), "index_put"))


def writes_with_dynamic_rows(_: re.Match[str], attempt: Attempt) -> bool:
    return any(
        not isinstance(size, int)
        for node in calls_of(decompose(attempt.model()), "index_put")
        for operand in (node.args[0], node.args[2])
        for size in operand.meta["val"].shape[1:]
    )


def has_type(match: re.Match[str], attempt: Attempt) -> bool:
    """Kernels are not named as operators are, so any operator on that type will do."""
    dtypes = set().union(*map(dtypes_at, calls_in(decompose(attempt.model()))))
    return match[1] in dtypes | {NARROWED.get(each) for each in dtypes}


LIMITS = (
    Limit(
        r"ValueError: (?:The exported program contains unsupported ATen ops|Unsupported ATen op): "
        r"(.+?)\. Use ",
        ("import",),
        has_operators,
    ),
    Limit(
        r"ValueError: unable to handle call function op: target: (\S+), namespace: prims",
        ("import",),
        has_prim,
    ),
    Limit(r"ValueError: index_put with accumulate=True is not supported", ("import",), accumulates),
    Limit(
        r"ValueError: index_put currently only supports dynamic batch dimension",
        ("import",),
        writes_with_dynamic_rows,
    ),
    Limit(r"RuntimeError: .*\bunsupportedType\([\w.]*?(\w+)\)", ("load", "run"), has_type),
)
