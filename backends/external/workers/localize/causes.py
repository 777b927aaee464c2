"""One fault that shows in several wordings, phases, operators or dtypes."""

from __future__ import annotations

import re
from collections.abc import Sequence

# Patterns for a message, each with the cause that it tells of. A cause may refer to the pattern's
# groups.
Causes = Sequence[tuple[str, str]]


def cause_of(verdict: str, message: str, causes: Causes) -> str | None:
    """By the first pattern that matches. Only a wrong result is searched past its first line."""
    text = message if verdict.startswith("wrong-") else message.partition("\n")[0]
    for pattern, cause in causes:
        if match := re.search(pattern, text):
            return match.expand(cause)
    return None
