"""What ExecuTorch's lowering and runtime say that they lack."""

from __future__ import annotations

import re
from typing import Any

import torch
from executorch.runtime import Runtime

from ..frontends.fx_nodes import calls_in, calls_of, dtypes_at, sizes_from_data
from ..runtime.limits import Attempt, Limit

# The runtime's names.
DTYPES = {
    **{"Bool": "bool", "Byte": "uint8", "Char": "int8", "Short": "int16", "Int": "int32"},
    **{"Long": "int64", "Half": "float16", "BFloat16": "bfloat16", "Float": "float32"},
    "Double": "float64",
}


def decompose(exported: Any) -> Any:
    """In two steps, as ExecuTorch does it. One step fails on some programs that write."""
    return exported.run_decompositions({}).run_decompositions()


def is_not_core(match: re.Match[str], attempt: Attempt) -> bool:
    targets = [node.target for node in calls_in(decompose(attempt.model()))]
    return any(str(each) == match[1] and torch.Tag.core not in each.tags for each in targets)


def has_operators(match: re.Match[str], attempt: Attempt) -> bool:
    """ExecuTorch turns a view into its copying twin."""
    program, names = decompose(attempt.model()), re.findall(r"::(\w+)", match[1])
    calls = [calls_of(program, x) or calls_of(program, x.removesuffix("_copy")) for x in names]
    return bool(calls) and all(calls)


def lacks_kernel(match: re.Match[str], attempt: Attempt) -> bool:
    is_listed = match[1] in Runtime.get().operator_registry.operator_names
    return not is_listed and has_operators(match, attempt)


def has_type(match: re.Match[str], attempt: Attempt) -> bool:
    nodes = calls_of(decompose(attempt.model()), match[2])
    return any(DTYPES[match[1]] in dtypes_at(node) for node in nodes)


def has_other_order(_: re.Match[str], attempt: Attempt) -> bool:
    examples = attempt.given.example_inputs[0]
    orders = [each.dim_order() for each in examples if not each.is_contiguous()]
    return any(order not in (tuple(sorted(order)), (0, 2, 3, 1)) for order in orders)


def has_unbounded_size(_: re.Match[str], attempt: Attempt) -> bool:
    program = decompose(attempt.model())
    spans = [program.range_constraints[each] for each in sizes_from_data(program)]
    return any(max(-span.lower, span.upper) > 2**31 for span in spans)


def convolves_volumes(_: re.Match[str], attempt: Attempt) -> bool:
    return any(
        x.meta["val"].dim() == 5 for x in calls_of(decompose(attempt.model()), "convolution")
    )


def pads_negatively(_: re.Match[str], attempt: Attempt) -> bool:
    pads = calls_of(decompose(attempt.model()), "constant_pad_nd")
    return any(isinstance(width, int) and width < 0 for node in pads for width in node.args[1])


LIMITS = (
    Limit(
        r"SpecViolationError: \s*Operator torch\._ops\.(\S+) is not in Core ATen opset",
        ("import",),
        is_not_core,
    ),
    Limit(r"RuntimeError: Missing out variants: (.+)", ("compile",), has_operators),
    Limit(
        r"RuntimeError: Cannot evaluate (?:a finite|the shape) upper bound",
        ("compile",),
        has_unbounded_size,
    ),
    Limit(r"RuntimeError: \S+ kernel '(\S+)' not found", ("load",), lacks_kernel),
    Limit(r"RuntimeError: .*\bUnhandled dtype (\w+) for (\w+)", ("run",), has_type),
    Limit(r"RuntimeError: .* should be contiguous or channels-last", ("run",), has_other_order),
    Limit(r"RuntimeError: .*\bPadding values must be non-negative", ("run",), pads_negatively),
    Limit(
        r"RuntimeError: .*\bExpect input tensor to be 3-D or 4-D, but got, 5",
        ("run",),
        convolves_volumes,
    ),
)
