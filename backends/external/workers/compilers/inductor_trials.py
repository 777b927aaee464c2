"""Compiles a failing case without some parts of Inductor, and sees whether that cures it."""

from __future__ import annotations

import enum
from collections.abc import Collection, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np
import torch._inductor.config

from ..frontends.arrays import to_numpy
from ..frontends.host import host_of
from ..hooks import muted
from ..localize.culprit import Localization
from ..localize.symptoms import STEPS, Symptom, difference, explains
from ..runtime.protocol import Array, Case, Result, TargetError
from ..runtime.target import Target
from . import target_torch_eager
from .inductor_rewrites import NAMES
from .inductor_watch import VECTORIZATION, Part, trying

# What code generation can do without, the most specific first; and Inductor's settings for that.
SWITCHES: dict[Part, dict[str, Any]] = {
    Part("codegen", "index propagation"): {"constant_and_index_propagation": False},
    VECTORIZATION: {},  # `cpp.simdlen` would have the headers compiled anew
    Part("codegen", "buffer reuse"): {"allow_buffer_reuse": False, "inplace_buffers": False},
    Part("codegen", "fusion"): {"max_fusion_size": 1},
}
# How far a result is from eager PyTorch's, by the kind of its difference.
DISTANCES = {None: 0, "rounding": 1, "zero": 2, "value": 3}
GROSS = 4


class Effect(enum.Enum):
    CURES = enum.auto()
    NONE = enum.auto()
    BREAKS = enum.auto()  # the case then fails in another way, which says nothing


def settings_without(removed: Collection[Part]) -> dict[str, Any]:
    changes = [each for part in removed for each in SWITCHES.get(part, {}).items()]
    return {key: value for key, value in changes if hasattr(torch._inductor.config, key)}


def target_like(module: ModuleType, options: Mapping[str, str]) -> Target:
    """A built-in target, with those of `options` that it has."""
    return Target(module, "", {}).with_settings(options)


def arrays_of(target: Target, case: Case) -> list[Array]:
    """Every output, and every input afterwards, of every run."""
    host, results = host_of(target), dict[int, Result]()
    with muted():
        for unit in host.plan(target, case, False):
            runner = host.build(target, [unit])
            results.update({run: runner(step)[0] for step, run in enumerate(unit.runs)})
    return [each for _, run in sorted(results.items()) for each in (*run.outputs, *run.inputs)]


def as_numbers(array: Array) -> Any:
    """NumPy has no bfloat16."""
    if array.dtype != "bfloat16":
        return to_numpy(array)
    bits = np.frombuffer(array.data, "uint16").astype("uint32") << 16
    return bits.view("float32").reshape(array.shape)


def distance(got: Array, wanted: Array) -> int:
    """Cancellation leaves a small element far from eager's, so that is not yet gross."""
    if (got.dtype, tuple(got.shape)) != (wanted.dtype, tuple(wanted.shape)):
        return GROSS
    ours, theirs = as_numbers(got), as_numbers(wanted)
    kind = difference(ours, theirs)
    if wanted.dtype not in STEPS:
        return GROSS if kind else 0
    if kind != "value":
        return DISTANCES[kind]
    ours, theirs = ours.astype("float64"), theirs.astype("float64")
    margin = STEPS[wanted.dtype] ** 0.5 * np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return DISTANCES[kind] if np.allclose(ours, theirs, 0, margin, equal_nan=True) else GROSS


class Trials:
    """Of one case on one target. Eager PyTorch is the second opinion."""

    def __init__(self, localization: Localization, target: Target) -> None:
        self.localization, self.target = localization, target
        self.wanted = arrays_of(target_like(target_torch_eager, target.options), localization.case)
        self.effects: dict[frozenset[Part], Effect] = {}
        self.fired: dict[Part, set[str]] = {}  # in the last trial
        self.idle: set[Part] = set()  # or a pattern might step in for its twin that is left out
        self.distance = GROSS  # that of the failure

    def attempt(self, removed: Collection[Part], suspect: str | None = None) -> int | TargetError:
        """Returns the distance from eager PyTorch. Should the worker die, `suspect` is blamed."""
        self.localization.suspect(suspect)
        with trying(removed) as trial, torch._inductor.config.patch(settings_without(removed)):
            self.fired = trial.fired
            try:
                got = arrays_of(self.target, self.localization.case)
            except TargetError as error:
                return error
        return max(map(distance, got, self.wanted))

    def is_same_error(self, error: TargetError) -> bool:
        symptom = Symptom(error.verdict, str(error))
        return error.verdict == "error" and explains(symptom, self.localization)

    def reproduce(self) -> bool:
        """Whether the case fails here as edgewise has seen it fail."""
        outcome = self.attempt(())
        self.idle = {Part("pattern", name) for name in NAMES["pattern"]} - self.fired.keys()
        if isinstance(outcome, TargetError):
            return self.is_same_error(outcome)
        if self.localization.verdict == "error":
            return False
        self.distance = outcome
        return outcome > 0

    def effect_of(self, removed: Sequence[Part]) -> Effect:
        key = frozenset(removed)
        if key not in self.effects:
            self.effects[key] = self.judge(self.attempt(key | self.idle))
        return self.effects[key]

    def judge(self, outcome: int | TargetError) -> Effect:
        if isinstance(outcome, TargetError):
            return Effect.NONE if self.is_same_error(outcome) else Effect.BREAKS
        return Effect.CURES if outcome < self.distance else Effect.NONE
