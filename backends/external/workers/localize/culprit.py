"""The search for what is to blame for a reduced failure, so that one bug is one finding.

A built-in target may define `culprit(localization) -> str | None`. The name only groups failures
and never decides a verdict, so the search may trust any second opinion. Nor do its `CAUSES`, which
say which messages tell of one fault, or its `CAUSES_BY_CULPRIT`, which are for the text
"CULPRIT: MESSAGE" of a wrong result.
"""

from __future__ import annotations

import traceback
from dataclasses import dataclass

from ..hooks import LISTENER, phase, send_text
from ..runtime.protocol import Case
from ..runtime.target import Target
from .causes import cause_of


@dataclass(frozen=True)
class Localization:
    target: Target
    case: Case
    verdict: str  # as edgewise has judged the case: "wrong-value", "error", "crash"...
    message: str

    def suspect(self, name: str | None) -> None:
        """Should the worker die before the next call, this is the culprit. Restarts the clock."""
        send_text("culprit", name or "")
        phase("inquiry", again=True)

    def explain(self, cause: str) -> None:
        """Wrong results with this cause are one finding, whatever their dtypes and settings."""
        send_text("cause", cause)


def localize(localization: Localization) -> None:
    """A search that breaks costs the finding only its culprit, and leaves its trace there."""
    target = localization.target
    LISTENER.slot, LISTENER.wants_texts = None, False
    if not target.is_built_in:
        return
    if cause := cause_of(localization.verdict, localization.message, target.setting("CAUSES", ())):
        localization.explain(cause)
    if not target.setting("culprit", None):
        return
    try:
        culprit = target.module.culprit(localization)
    except Exception:
        culprit = None
        send_text("inquiry.txt", traceback.format_exc())
    localization.suspect(culprit)
    if culprit and localization.verdict.startswith("wrong-"):
        text, causes = f"{culprit}: {localization.message}", target.setting("CAUSES_BY_CULPRIT", ())
        if cause := cause_of(localization.verdict, text, causes):
            localization.explain(cause)
