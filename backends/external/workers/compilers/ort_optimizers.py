"""Which of ONNX Runtime's graph optimizers changes what a model does."""

from __future__ import annotations

import bisect
import os
import re
import tempfile
from collections.abc import Sequence
from typing import Any

from ..localize.symptoms import Symptom, difference
from .ort_common import call, gist, open_session, trivial_model

LOG_INFO = 1
STDERR = 2

# These clear the way for the others, so they are suspected first.
PREPARERS = ("ConstantSharing", "CommonSubexpressionElimination", "ConstantFolding")
# The log names the transformers that hold these rules, but not the rules. One that is missing here
# is still caught, under its transformer's name.
RULES = (
    "EliminateIdentity",
    "EliminateSlice",
    "UnsqueezeElimination",
    "EliminateDropout",
    "CastElimination",
    "CastChainElimination",
    "ExpandElimination",
    "PreShapeNodeElimination",
    "NoopElimination",
    "DivMulFusion",
    "FuseReluClip",
    "GemmSumFusion",
    "GemmTransposeFusion",
    "NotWhereFusion",
    "Pad_Fusion",
)

# For each run, the outputs; or the gist of the error.
Behaviour = list[list[Any]] | str


def transformers(level: str, provider: str) -> list[str]:
    """In the order in which this release applies them, as its log tells."""
    with tempfile.TemporaryFile() as log:
        saved = os.dup(STDERR)
        os.dup2(log.fileno(), STDERR)
        try:
            open_session(trivial_model(), level, provider, log_level=LOG_INFO)
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)
        log.seek(0)
        return re.findall(r"GraphTransformer (\w+) modified", log.read().decode(errors="replace"))


def suspects(level: str, provider: str) -> list[str]:
    found = transformers(level, provider)
    holders = [name for name in found if name.endswith("RuleBasedTransformer")]
    return list(dict.fromkeys([*PREPARERS, *holders, *RULES, *found]))


def behaviour(
    model: Any, runs: Sequence[dict[str, Any]], level: str, provider: str, off: Sequence[str] = ()
) -> Behaviour:
    try:
        session = open_session(model, level, provider, off)
        return [call(session, inputs) for inputs in runs]
    except Exception as error:
        return gist(str(error)) or str(error)


def same_array(a: Any, b: Any) -> bool:
    """An optimizer is free to round in another way."""
    kind = difference(a, b)
    return kind is None or Symptom(kind).is_slight


def alike(a: Behaviour, b: Behaviour) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str) and a == b
    pairs = [pair for run in zip(a, b, strict=True) for pair in zip(*run, strict=True)]
    return all(same_array(*pair) for pair in pairs)


def faulty_optimizer(
    model: Any, runs: Sequence[dict[str, Any]], level: str, provider: str
) -> str | None:
    """They are switched on one after another, until the model goes wrong."""
    optimized = behaviour(model, runs, level, provider)
    plain = behaviour(model, runs, "disable", provider)
    only_removes_error = isinstance(plain, str) and not isinstance(optimized, str)
    if only_removes_error or alike(optimized, plain):
        return None
    names = suspects(level, provider)

    def shows_with(count: int) -> bool:
        partly = behaviour(model, runs, level, provider, names[count:])
        # A broken graph may read stale memory, and so fail in another way each time.
        return alike(optimized, partly) if isinstance(plain, str) else not alike(plain, partly)

    count = bisect.bisect_left(range(len(names)), True, key=shows_with)
    return f"the optimizer {names[count - 1]}" if count else None
