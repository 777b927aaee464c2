"""Screens cases: each is compiled as it would be alone, and only their code is built together."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..hooks import LISTENER, Effort, fell_back, phase
from ..runtime.protocol import Case, Result, TargetError
from ..runtime.target import Target
from .deferred_calls import Call, deferring, resolve
from .dynamo_program import Program
from .host import Runner, whole
from .torch_model import results_at


class Batch(Protocol):
    """What a built-in target's `BATCH(options)` returns."""

    def collecting(self, slot: int) -> AbstractContextManager[None]:
        """Within this, the target's code is kept back instead of being built."""

    def build(self) -> set[int]:
        """Builds all that. Returns the slots of the cases whose code it could not build."""


@dataclass
class Deferred:
    """A case whose runs have been compiled, up to the first that could not be."""

    target: Target
    case: Case
    steps: list[tuple[list[Any], list[Call], list[Any]]] = field(default_factory=list)
    failure: tuple[str, TargetError] | None = None  # with its phase
    fallback: str = ""

    def compile(self) -> None:
        try:
            with deferring() as calls:
                program = Program(self.target, [whole(self.case)])
                for step in range(len(self.case.runs)):
                    inputs, outputs = program.call(step)
                    self.steps.append((inputs, calls[:], outputs))
                    calls.clear()
        except TargetError as error:
            self.failure = LISTENER.phase, error
        self.fallback, LISTENER.fallback = LISTENER.fallback, ""

    def run(self, step: int) -> Sequence[Result]:
        if self.failure and step == len(self.steps):
            phase(self.failure[0])
            raise self.failure[1]
        inputs, calls, outputs = self.steps[step]
        fell_back(self.fallback or None)
        with self.target.blamed("run"):
            outputs = resolve(calls, outputs)
        return results_at([whole(self.case)], step, outputs, inputs)


def compiled_alone(target: Target, case: Case) -> Runner:
    program = functools.cache(lambda: Program(target, [whole(case)]))

    def run(step: int) -> list[Result]:
        inputs, outputs = program().call(step)
        return results_at([whole(case)], step, outputs, inputs)

    return run


def screen(target: Target, cases: Mapping[int, Case], batch: Batch) -> dict[int, Runner]:
    """A case whose code does not build is compiled again when it is run, to fail as it should."""
    deferred = {slot: Deferred(target, case) for slot, case in cases.items()}
    for slot, each in deferred.items():
        LISTENER.slot = slot
        with batch.collecting(slot):
            each.compile()
    LISTENER.slot = None
    phase("compile")
    refused, runners = batch.build(), dict[int, Runner]()
    for slot, each in deferred.items():
        effort = LISTENER.efforts.setdefault(slot, Effort())
        effort.apart, effort.screened = True, bool(each.steps) and slot not in refused
        runners[slot] = compiled_alone(target, each.case) if slot in refused else each.run
    return runners
