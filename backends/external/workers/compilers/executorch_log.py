"""ExecuTorch's runtime raises only an error's number. What went wrong is in its log."""

from __future__ import annotations

import contextlib
import io
import re
import sys
from collections.abc import Iterator


class EchoingLog(io.StringIO):
    """Standard error gets it too, since the report of a crash is read from there."""

    def write(self, text: str) -> int:
        print(text, end="", file=sys.__stderr__, flush=True)
        return super().write(text)


@contextlib.contextmanager
def explained_by_log() -> Iterator[None]:
    """Puts what was logged meanwhile before the text of an error."""
    log = EchoingLog()
    try:
        with contextlib.redirect_stderr(log):
            yield
    except RuntimeError as error:
        error.args = (f"{log.getvalue()}{error}",)
        raise


def first_complaint(text: str) -> str | None:
    """With the file that makes it. A reduction logs its dtype even where it succeeds."""
    match = re.match(r"(?:\[reduce_util[^\n]*dtype is \d+\n)*\[(\w+\.\w+):\d+\] (.*)", text)
    return f"{match[2].strip()} (in {match[1]})" if match else None
