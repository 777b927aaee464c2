"""Which of ONNX Runtime's graph optimizers changes what a model does."""

from __future__ import annotations

import bisect
from collections.abc import Mapping, Sequence
from typing import Any

from ..localize.causes import cause_of
from ..localize.culprit import Localization
from ..localize.symptoms import Symptom, difference
from .causes import ONNXRUNTIME
from .ort_common import TUNING, call, gist, open_session, provider_for
from .ort_log import transformers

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
    "ConvAddFusion",
    "ConvMulFusion",
    "ConvBNFusion",
    "Pad_Fusion",
    "MatMul_BatchNormalization_Fusion",
)

# For each run, the outputs; or the cause or gist of the error.
Behaviour = list[list[Any]] | str


def suspects(level: str, provider: str) -> list[str]:
    found = transformers(level, provider)
    holders = [name for name in found if name.endswith("RuleBasedTransformer")]
    return list(dict.fromkeys([*PREPARERS, *holders, *RULES, *found]))


def provider_of(options: Mapping[str, str]) -> str:
    return provider_for(options.get("provider", ""), options["device"])


def behaviour(
    model: Any, runs: Sequence[dict[str, Any]], options: Mapping[str, str], off: Sequence[str] = ()
) -> Behaviour:
    tuning: dict[str, Any] = {key: options[key] for key in TUNING}
    try:
        session = open_session(model, options["level"], provider_of(options), off, **tuning)
        return [call(session, inputs) for inputs in runs]
    except Exception as error:
        message = gist(str(error)) or str(error)
        return cause_of("error", message, ONNXRUNTIME) or message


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
    model: Any, runs: Sequence[dict[str, Any]], localization: Localization
) -> str | None:
    """They are switched on one after another, until the model goes wrong."""
    options = localization.target.options
    optimized = behaviour(model, runs, options)
    plain = behaviour(model, runs, {**options, "level": "disable"})
    only_removes_error = isinstance(plain, str) and not isinstance(optimized, str)
    if only_removes_error or alike(optimized, plain):
        return None
    names = suspects(options["level"], provider_of(options))

    def shows_with(count: int) -> bool:
        partly = behaviour(model, runs, options, names[count:])
        # A broken graph may read stale memory, and so fail in another way each time.
        return alike(optimized, partly) if isinstance(plain, str) else not alike(plain, partly)

    count = bisect.bisect_left(range(len(names)), True, key=shows_with)
    if count and "[ShapeInferenceError]" in localization.message:  # of whichever node comes next
        localization.explain("a shape is changed")
    return f"the optimizer {names[count - 1]}" if count else None
