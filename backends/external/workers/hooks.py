"""What a target's file may tell edgewise. A reproducer leaves these calls out."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass
class Listener:
    send: Callable[..., None] | None = None  # of the worker's channel
    slot: int | None = None  # the case of a pack that is being worked on alone
    # The phase and the slot that edgewise assumes.
    phase: str = ""
    announced_slot: int | None = None
    wants_texts: bool = False
    fallback: str = ""  # the first reason that `fell_back` has had since the last compile began


LISTENER = Listener()


def phase(name: str, again: bool = False) -> None:
    """What follows is this phase: a failure is put there, and the time limit starts again."""
    if again or name != LISTENER.phase or LISTENER.slot != LISTENER.announced_slot:
        LISTENER.phase, LISTENER.announced_slot = name, LISTENER.slot
        if LISTENER.send:
            LISTENER.send("phase", name=name, slot=LISTENER.slot)


def send_text(name: str, text: str) -> None:
    if LISTENER.send:
        LISTENER.send("text", text.encode(errors="replace"), name=name)


def keep(name: str, text: Callable[[], str]) -> None:
    """Offers a file for a finding to keep. `text` is called only when there is a finding."""
    if LISTENER.wants_texts:
        send_text(name, text())


def fell_back(reason: str | None) -> None:
    """Unless `reason` is None, something else runs the program or a part: it can no longer pass."""
    if reason is not None and not LISTENER.fallback:
        LISTENER.fallback = reason or "the compiler fell back on something else"


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """For work on the side, which says nothing about the case."""
    saved = dict(vars(LISTENER))
    LISTENER.send, LISTENER.wants_texts = None, False
    try:
        yield
    finally:
        vars(LISTENER).update(saved)
