"""What a host is: the module `host_KIND`, which gives cases to targets with `TAKES = KIND`."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

from ..reproducer.script import Script
from ..runtime.protocol import Case, Result, TargetError
from ..runtime.target import Target


@dataclass(frozen=True)
class Unit:
    """Those runs of a case that one compiled program serves."""

    case: Case
    runs: Sequence[int]
    detail: Any = None  # the host's own

    def run_at(self, step: int) -> int:
        """In a pack, a unit that has no more runs repeats its last."""
        return self.runs[min(step, len(self.runs) - 1)]


# Executes a step of every unit that was built together.
Runner = Callable[[int], Sequence[Result]]


class Host(Protocol):
    SOURCE: str  # the form in which edgewise sends it a program: see sources.c
    # What stands before the target: for each, a built-in target and its options.
    LAYERS: Mapping[str, tuple[str, Mapping[str, str]]]

    def start(self, target: Target) -> None: ...

    def plan(self, target: Target, case: Case, packed: bool) -> Sequence[Unit]: ...

    def build(self, target: Target, units: Sequence[Unit]) -> Runner: ...

    def write_script(self, target: Target, case: Case, script: Script) -> None: ...


@functools.cache
def host_of(target: Target) -> Host:
    return cast(Host, importlib.import_module(f".host_{target.takes}", __package__))


def whole(case: Case) -> Unit:
    return Unit(case, range(len(case.runs)))


def split_outputs(items: Sequence[Any], counts: Sequence[int]) -> list[Sequence[Any]]:
    """Splits what a model has returned among its units."""
    if len(items) != sum(counts):
        raise TargetError("error", f"it returned {len(items)} outputs, not {sum(counts)}")
    if len(counts) == 1:
        return [items]
    return [items[sum(counts[:at]) :][:count] for at, count in enumerate(counts)]
