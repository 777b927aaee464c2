"""From an exception of what is under test to a verdict, and a message that can be grouped."""

from __future__ import annotations

import re
import tempfile
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from .. import PACKAGE
from ..hooks import phase
from . import gpu, new_memory
from .crashes import NO_SYMBOL
from .limits import Attempt, Limit, limit_met
from .protocol import TargetError

LONGEST_HEADLINE = 150
LONGEST_DETAIL = 2000
IN_GENERATED_CODE = " (in generated code)"
# Where a first line ends, or goes on to what differs from case to case.
PARTICULARS = r"\n|\[?FakeTensor\(|(?<=not in returned outputs)|Signature: "

# The telling line of an exception's text, or None to take its first and where it was raised.
Gist = Callable[[str], "str | None"]


def causes(error: BaseException) -> list[BaseException]:
    """From the outermost to the root."""
    chain = [error]
    while True:
        inner = getattr(chain[-1], "inner_exception", None) or chain[-1].__cause__
        if not isinstance(inner, BaseException) or inner in chain:
            return chain
        chain.append(inner)


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def raised_in(error: BaseException) -> str:
    """The innermost Python function that is not ours, such as " (in lowering.py: cat)"."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = PurePath(frame.filename)
        if PurePath(tempfile.gettempdir()) in file.parents:  # its name differs with every compile
            return IN_GENERATED_CODE
        if file.suffix == ".py" and frame.name.isidentifier():
            return f" (in {file.name}: {frame.name})"
    return ""


def report(chain: Sequence[BaseException], gist: Gist | None) -> str:
    """The first line is what groups failures: the root cause, and where it was raised."""
    told = [(each, gist(str(each).strip())) for each in reversed(chain)] if gist else []
    root, telling = next(((each, line) for each, line in told if line), (chain[-1], None))
    text = str(root).strip()
    first_line = re.split(PARTICULARS, text)[0][:LONGEST_HEADLINE].rstrip()
    headline = f"{type(root).__name__}: {telling or first_line + raised_in(root)}"
    return headline if text in headline else f"{headline}\n{text[:LONGEST_DETAIL]}"


def is_our_mistake(error: BaseException) -> bool:
    """A name that one of our own targets asks for, and that this release does not have."""
    innermost = traceback.extract_tb(error.__traceback__)[-1]
    return isinstance(error, (AttributeError, NameError, ImportError)) and (
        innermost.filename.startswith(f"<{PACKAGE}.")
    )


@dataclass(slots=True)
class Blame:
    """Wraps calls into what is under test, and nothing else: what they raise is its failure."""

    name: str  # of the phase
    unsupported: Sequence[str] = ()  # the patterns of a user's file
    crashes: Sequence[str] = ()
    gist: Gist | None = None
    limits: Sequence[Limit] = ()
    attempt: Attempt | None = None

    def __enter__(self) -> None:
        if fault := gpu.fault():
            raise TargetError("internal", f"the GPU stopped at {fault} before phase {self.name}")
        phase(self.name)
        if self.name == "run":
            new_memory.fill(True)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self.name == "run":
            new_memory.fill(False)
        if isinstance(error, TargetError):
            return
        # A launch returns before its kernel has run, and any later call may be the one that fails.
        if fault := gpu.fault():
            headline = f"the GPU stopped at {fault} in a kernel {NO_SYMBOL}"
            detail = f"\n{describe(error)[:LONGEST_DETAIL]}" if error else ""
            raise TargetError("crash", headline + detail) from error
        if not isinstance(error, Exception) or is_our_mistake(error):
            return
        raise self.judge(causes(error)) from error

    def judge(self, chain: Sequence[BaseException]) -> TargetError:
        texts, message = [describe(each) for each in chain], report(chain, self.gist)
        for verdict, patterns in (("crash", self.crashes), ("unsupported", self.unsupported)):
            if any(re.search(pattern, text) for pattern in patterns for text in texts):
                return TargetError(verdict, message)
        limit = limit_met(self.limits, texts[-1], self.attempt or Attempt())
        if limit:
            return TargetError("unsupported", f"{limit.title}\n{message}".lstrip())
        return TargetError("error", message, self.name)
