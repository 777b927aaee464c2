"""Screens cases: each is exported and compiled as it would be alone, but all are built together."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from ..hooks import LISTENER, Effort, phase
from ..runtime.protocol import Case, Result, TargetError
from ..runtime.target import Target
from .host import Runner


class Batch(Protocol):
    """What a built-in target's `BATCH(options)` returns."""

    def collecting(self, slot: int) -> AbstractContextManager[None]:
        """Within this, the target's code is kept back. An exception drops it."""

    def build(self) -> Mapping[int, Exception]:
        """Builds all that. Returns, by slot, why the code of a case could not be built."""


def failing(name: str, error: TargetError) -> Runner:
    """A case's failure is told when it is run, so that it ends no other case."""

    def run(_: int) -> Sequence[Result]:
        phase(name)
        raise error

    return run


def screen(
    target: Target,
    cases: Mapping[int, Case],
    batch: Batch,
    build_alone: Callable[[Target, Case], Runner],
) -> dict[int, Runner]:
    runners = {}
    for slot, case in cases.items():
        LISTENER.slot = slot
        effort = LISTENER.efforts.setdefault(slot, Effort())
        effort.apart = True
        try:
            with batch.collecting(slot):
                runners[slot] = build_alone(target, case)
            effort.screened = True
        except TargetError as error:
            runners[slot] = failing(LISTENER.phase, error)
    LISTENER.slot = None
    phase("compile")
    for slot, complaint in batch.build().items():
        runners[slot] = failing("compile", target.blamed("compile").judge([complaint]))
    return runners
