"""The operators that Core AI's converter has lowered. Its optimizer tells nothing of its passes."""

from __future__ import annotations

from typing import Any

import coreai_torch.converter

from ..frontends.fx_nodes import calls_in
from ..hooks import fired
from .rewrite_lists import by_reason

OUT_OF_SCOPE = {
    "no case has complex numbers": """
        complex.default polar.default view_as_complex.default view_as_complex_copy.default
        view_as_real.default view_as_real_copy.default
    """,
}


def list_rewrites() -> dict[str, dict[str, str]]:
    reasons = by_reason(OUT_OF_SCOPE)
    names = getattr(coreai_torch.converter, "_aten_to_core_resolver", ())
    return {"lowering": {name: reasons.get(name, "") for name in names}}


def report_lowerings(converted: Any) -> None:
    """The converter has a rule for each name, and applies it to every call."""
    for node in calls_in(converted):
        fired(node.target.__name__, "lowering")
