"""What a target's file may tell edgewise. A reproducer leaves these calls out."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass(slots=True)
class Effort:
    """What edgewise is told of the work on one case, beside its results."""

    rewrites: set[str] = field(default_factory=set)
    compiles: int = 0
    screened: bool = False
    apart: bool = False  # from the other cases of its pack


@dataclass
class Listener:
    send: Callable[..., None] | None = None  # of the worker's channel
    slot: int | None = None  # the case of a pack that is being worked on alone
    # The phase and the slot that edgewise assumes.
    phase: str = ""
    announced_slot: int | None = None
    wants_texts: bool = False
    fallback: str = ""  # the first reason that `fell_back` has had since the last compile began
    may_screen: bool = False  # take shortcuts, and then set `screened` in the efforts
    wants_rewrites: bool = False
    efforts: dict[int, Effort] = field(default_factory=dict)  # since then, by slot
    # The slots of the cases that are being compiled as one module, in their order there.
    together: list[int] = field(default_factory=lambda: [0])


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


def efforts_at_hand(member: int | None = None) -> list[Effort]:
    """Of the cases that are being worked on, or of that one among those of a module."""
    slots = LISTENER.together if LISTENER.slot is None else [LISTENER.slot]
    if member is not None and len(slots) > 1:
        slots = [slots[member]]
    return [LISTENER.efforts.setdefault(slot, Effort()) for slot in slots]


def wants_rewrites() -> bool:
    """Whether `fired` is heard. Skip what it costs to find that out otherwise."""
    return LISTENER.wants_rewrites


def fired(name: str, kind: str = "rewrite", member: int | None = None) -> None:
    """This part of the compiler has changed the program. `kind` is one word.

    In a module of several cases, `member` is the N of the function `program_N` that it changed.
    """
    if LISTENER.wants_rewrites:
        for effort in efforts_at_hand(member):
            effort.rewrites.add(f"{kind} {name}")


def observe(observer: Callable[..., None], *arguments: object) -> None:
    """Calls `observer`, which calls `fired`, only if that is heard."""
    if LISTENER.wants_rewrites:
        observer(*arguments)


def observed(
    observer: Callable[..., contextlib.AbstractContextManager[None]], *arguments: object
) -> contextlib.AbstractContextManager[None]:
    """The same for a `with` block. A reproducer keeps only the block's body."""
    return observer(*arguments) if LISTENER.wants_rewrites else contextlib.nullcontext()


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """For work on the side, which says nothing about the case."""
    saved = dict(vars(LISTENER))
    LISTENER.send, LISTENER.wants_texts = None, False
    LISTENER.wants_rewrites, LISTENER.efforts = False, {}
    try:
        yield
    finally:
        vars(LISTENER).update(saved)
