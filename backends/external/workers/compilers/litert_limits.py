"""What LiteRT's converter says that it lacks."""

from __future__ import annotations

import re
from typing import Any

import torch
from litert_torch import fx_infra
from litert_torch.backend import lowerings

from ..frontends.fx_nodes import calls_in, calls_of, dtypes_at, sizes_from_data
from ..runtime.limits import Attempt, Limit

# The types that only some builtin operators take, by MLIR's names.
RARER_TYPES = {"i8": "int8", "ui8": "uint8", "i16": "int16", "f16": "float16", "bf16": "bfloat16"}
# Above this, an operator may refuse the rank instead, and in the same words.
MOST_PLAIN_RANK = 4
# The converter takes these in float16, but the runtime's own kernels do not.
PRODUCTS = ("addmm", "bmm", "linear", "matmul", "mm")


def decompose(exported: Any) -> Any:
    """Into the operators that the converter looks for lowerings of."""
    for table in (fx_infra.decomp.pre_convert_decomp(), fx_infra.decomp.pre_lower_decomp()):
        exported = exported.run_decompositions(table)
    return exported


def lacks_lowering(match: re.Match[str], attempt: Attempt) -> bool:
    targets = [node.target for node in calls_in(decompose(attempt.model()))]
    return any(str(each) == match[1] and not lowerings.lookup(each) for each in targets)


def reads_data(_: re.Match[str], attempt: Attempt) -> bool:
    """A number from data leaves no symbol where it has been equated with a known size."""
    programs = attempt.model(), decompose(attempt.model())
    return any(sizes_from_data(each) or calls_of(each, "_local_scalar_dense") for each in programs)


def indexes_by_mask(_: re.Match[str], attempt: Attempt) -> bool:
    program = decompose(attempt.model())
    return any(
        index and index.meta["val"].dtype == torch.bool
        for node in (*calls_of(program, "index"), *calls_of(program, "index_put"))
        for index in node.args[1]
    )


def has_operators(match: re.Match[str], attempt: Attempt) -> bool:
    """They have TensorFlow's names, such as BitwiseAnd. One that is named otherwise is an error."""
    names = [re.sub(r"\B([A-Z])", r"_\1", each).lower() for each in match[1].split(", ")]
    program = decompose(attempt.model())
    return all(calls_of(program, name) for name in names)


def has_rarer_type(match: re.Match[str], attempt: Attempt) -> bool:
    """A type that only the lowering has brought in is the converter's own fault."""
    tensors = [each.split("x") for each in re.findall(r"tensor<([^>]*)>", match[1])]
    if any(len(sizes) > MOST_PLAIN_RANK for *sizes, _ in tensors):
        return False
    named = {RARER_TYPES.get(kind) for *_, kind in tensors}
    return any(named & dtypes_at(node) for node in calls_in(decompose(attempt.model())))


def multiplies_halves(_: re.Match[str], attempt: Attempt) -> bool:
    program = decompose(attempt.model())
    products = [node for name in PRODUCTS for node in calls_of(program, name)]
    return any("float16" in dtypes_at(node) for node in products)


LIMITS = (
    Limit(
        r"(?s)RuntimeError: .*->type [!=]= kTfLiteFloat32.*"
        r"\((?:FULLY_CONNECTED|BATCH_MATMUL)\) fail",
        ("run",),
        multiplies_halves,
    ),
    Limit(
        r"ValueError: .*failed to legalize operation 'tfl\.\w+' .* : (\(.*\) -> .*)",
        ("convert",),
        has_rarer_type,
    ),
    Limit(
        r"(?s)ValueError: Failed to export .*?TF Select ops: ([^\n]+)", ("convert",), has_operators
    ),
    Limit(r"RuntimeError: Lowering not found: (.+)", ("convert",), lacks_lowering),
    Limit(r"ConcretizationTypeError: Abstract tracer value", ("convert",), reads_data),
    Limit(r"NonConcreteBooleanIndexError: ", ("convert",), indexes_by_mask),
)
