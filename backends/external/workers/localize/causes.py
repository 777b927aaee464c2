"""One fault that shows in several wordings, phases, operators or dtypes."""

from __future__ import annotations

import re
from collections.abc import Sequence

# Patterns for a message, each with the cause that it tells of. A cause may refer to the pattern's
# groups.
Causes = Sequence[tuple[str, str]]


def cause_of(verdict: str, message: str, causes: Causes) -> str | None:
    """By the first pattern that matches. It needs (?s) to see past the first line of an error."""
    for pattern, cause in causes:
        is_whole = verdict.startswith("wrong-") or pattern.startswith("(?s)")
        if match := re.search(pattern, message if is_whole else message.partition("\n")[0]):
            return match.expand(cause)
    return None
