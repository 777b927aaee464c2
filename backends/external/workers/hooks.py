"""What a target's file may tell edgewise. A reproducer leaves these calls out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Listener:
    send: Callable[..., None] | None = None  # of the worker's channel
    slot: int | None = None  # the case of a pack that is being worked on alone
    announced: tuple[str, int | None] = ("", None)  # the phase and slot that edgewise assumes
    wants_texts: bool = False


LISTENER = Listener()


def phase(name: str, again: bool = False) -> None:
    """What follows is this phase: a failure is put there, and the time limit starts again."""
    if LISTENER.send and (again or LISTENER.announced != (name, LISTENER.slot)):
        LISTENER.announced = (name, LISTENER.slot)
        LISTENER.send("phase", name=name, slot=LISTENER.slot)


def send_text(name: str, text: str) -> None:
    if LISTENER.send:
        LISTENER.send("text", text.encode(errors="replace"), name=name)


def keep(name: str, text: Callable[[], str]) -> None:
    """Offers a file for a finding to keep. `text` is called only when there is a finding."""
    if LISTENER.wants_texts:
        send_text(name, text())
