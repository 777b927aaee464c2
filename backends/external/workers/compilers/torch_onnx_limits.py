"""What PyTorch's ONNX exporter says that it lacks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import torch

from ..frontends.fx_nodes import calls_of, operator_names
from ..runtime.limits import Attempt, Limit


def forms_of(exported: Any) -> Iterator[Any]:
    """As it was given; and only if that does not settle it, as the exporter decomposes it."""
    yield exported
    from torch.onnx._internal.exporter import _fx_passes, _registration

    registry = _registration.ONNXRegistry.from_torchlib()
    with torch.fx.experimental._config.patch(backed_size_oblivious=True):
        decomposed = _fx_passes.decompose_with_registry(exported, registry)
    yield decomposed


def has_operator(match: re.Match[str], attempt: Attempt) -> bool:
    name = f"{match[1]}.{match[2]}" if match[1] else match[3]
    return any(name in operator_names(each) for each in forms_of(attempt.model()))


def writes_by_mask_and(
    is_lacking: Callable[[Any], bool],
) -> Callable[[re.Match[str], Attempt], bool]:
    """An `index_put` has several indices: a mask, and one that `is_lacking`."""

    def applies(_: re.Match[str], attempt: Attempt) -> bool:
        for program in forms_of(attempt.model()):
            for node in calls_of(program, "index_put"):
                indices = [each and each.meta["val"] for each in node.args[1]]
                has_mask = any(each is not None and each.dtype == torch.bool for each in indices)
                if has_mask and len(indices) > 1 and any(map(is_lacking, indices)):
                    return True
        return False

    return applies


MASKED = "NotImplementedError: Boolean index_put with multiple indices "

LIMITS = (
    Limit(
        r"DispatchError: No ONNX function found for "
        r"<(?:OpOverload\(op='(.+?)', overload='(\w+)'\)|(?:built-in )?function (\w+).*?)>"
        r"\. Failure message: No decompositions registered",
        ("convert",),
        has_operator,
    ),
    Limit(
        MASKED + "does not support None",
        ("convert",),
        writes_by_mask_and(lambda index: index is None),
    ),
    Limit(
        MASKED + "supports only 1-D",
        ("convert",),
        writes_by_mask_and(
            lambda index: index is not None and (index.dtype, index.ndim) != (torch.bool, 1)
        ),
    ),
)
