"""A documented limit of a compiler, and the evidence on which it excuses a failure."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..hooks import LISTENER, muted


@dataclass(slots=True)
class Attempt:
    """What a target was given."""

    given: Any = None
    inputs: Any = None  # None while it compiles
    # Makes the model anew. An exported program that has been decomposed once may fail if that is
    # done again, since the first time leaves symbols behind in it.
    remake: Callable[[], Any] | None = None

    def model(self) -> Any:
        return self.remake() if self.remake else self.given


@dataclass(frozen=True)
class Limit:
    pattern: str  # matches at the start of "Type: message" of the root cause
    phases: Sequence[str]  # in which the compiler checks it; empty for any
    # Whether the program really has what the message complains of.
    applies: Callable[[re.Match[str], Attempt], bool]
    title: str = ""  # for a message that does not name the limit


def limit_met(limits: Sequence[Limit], root_cause: str, attempt: Attempt) -> Limit | None:
    """Evidence that cannot be had excuses nothing."""
    for limit in limits:
        match = re.match(limit.pattern, root_cause)
        if match and (not limit.phases or LISTENER.phase in limit.phases):
            with muted(), contextlib.suppress(Exception):
                if limit.applies(match, attempt):
                    return limit
    return None
