"""One fault that a compiler reports in several wordings, or in several phases."""

from __future__ import annotations

import re
from collections.abc import Sequence

# Patterns for a message's first line, each with the cause that it tells of. A cause may refer to
# the pattern's groups.
Causes = Sequence[tuple[str, str]]


def cause_of(message: str, causes: Causes) -> str | None:
    """By the first pattern that matches."""
    for pattern, cause in causes:
        if match := re.search(pattern, message.partition("\n")[0]):
            return match.expand(cause)
    return None
