"""Which pattern, pass, decomposition or lowering of Inductor is to blame for a failure.

Leaving out an early part often hides the fault of a later one, which then no longer meets what it
goes wrong on. So of the parts whose removal cures the case, the last to begin its work is named.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..localize.culprit import Localization
from ..localize.symptoms import culprit_name
from ..runtime.target import Target
from .inductor_causes import cause_in_lowering, cause_in_rewrite, cause_in_tracing
from .inductor_trials import SWITCHES, Effect, Trials, target_like
from .inductor_watch import EVERY_LOWERING, Part

MOST_TRIALS = 14
# Errors that any part may have caused long before, and those from a file with many rewrites.
VAGUE_ERROR = (
    r"(?i)\b(view|expected size|strides?|shapes?|dimensions?|out of bounds|dtypes?)\b"
    r"|\(in (\w+_(grad|graph|fusion|folding|patterns|matcher)|reinplace|decompositions?)\.py"
)
NAMING_ERROR = r"\b(aten|prims)\.\w|^CppCompileError"
# They only store what was computed before them, so many faults end there.
STORES = ("aten.clone", "aten.copy", "aten.copy_", "prims.convert_element_type")


def is_worth_searching(localization: Localization) -> bool:
    headline = localization.message.partition("\n")[0]
    is_vague = re.search(VAGUE_ERROR, headline) and not re.search(NAMING_ERROR, headline)
    return localization.verdict != "error" or bool(is_vague)


def halve(trials: Trials, parts: Sequence[Part], base: Sequence[Part]) -> Part | None:
    """The first of `parts` whose removal, beside that of `base`, cures the case."""
    if len(trials.effects) >= MOST_TRIALS:
        return None
    if len(parts) < 2:
        return parts[0] if parts and trials.effect_of([*base, *parts]) is Effect.CURES else None
    front, back = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    found = trials.effect_of([*base, *front]) is not Effect.NONE and halve(trials, front, base)
    return found or halve(trials, back, base)


def first_cure(trials: Trials, parts: Sequence[Part], base: Sequence[Part] = ()) -> Part | None:
    """Mostly it is the very first."""
    return halve(trials, parts[:1], base) or halve(trials, parts[1:], base)


def first_broken(trials: Trials, parts: Sequence[Part]) -> Part | None:
    """ATen's kernel has refused what it was given, so this part may be the one at fault."""
    return next((x for x in parts if trials.effects.get(frozenset([x])) is Effect.BREAKS), None)


def lowering_name(operator: str, switch: Part | None = None) -> str:
    return "the lowering of " + culprit_name(operator, f"with {switch.name}" if switch else "")


def faulty_lowering(trials: Trials, lowerings: Sequence[Part]) -> str | None:
    """A switch alone would give one name to many bugs, so it only adds to the operator."""
    part = first_cure(trials, lowerings)
    if not part:
        return None
    switches = list(SWITCHES)
    matters = trials.effect_of(switches) is not Effect.NONE
    switch = first_cure(trials, switches) if matters else None
    name, later = lowering_name(part.name, switch), lowerings[: lowerings.index(part)]
    if cause := cause_in_lowering(trials, switch, later):
        trials.localization.explain(cause)
    if needy := first_broken(trials, later):
        return f"{name} before {culprit_name(needy.name, '')}"
    earlier = [each for each in lowerings[lowerings.index(part) :] if each.name not in STORES]
    source = first_cure(trials, earlier[::-1]) if part.name in STORES else None
    return f"{name} after {source.name}" if source else name


def rewrite_name(part: Part, operators: set[str]) -> str:
    """A pass has a rule for each of many operators, and each rule its own faults."""
    if part.kind == "decomposition":
        return f"the decomposition of {culprit_name(part.name, '')}"
    return f"the {part.kind} {part.name}" + f" on {', '.join(sorted(operators))}" * bool(operators)


def faulty_part(trials: Trials) -> str | None:
    """With ATen's kernels for all operators, the graph is run as it stands, and with no C++."""
    fired = trials.fired
    lowerings = [part for part in reversed(fired) if part.kind == "lowering"]
    rewrites = [part for part in reversed(fired) if part.kind not in ("lowering", "codegen")]
    effect = trials.effect_of(lowerings) if lowerings else Effect.NONE
    if effect is not Effect.NONE and (name := faulty_lowering(trials, lowerings)):
        return name
    part = first_cure(trials, rewrites, lowerings if effect is Effect.NONE else ())
    if not part:
        return None
    if cause := cause_in_rewrite(trials, part):
        trials.localization.explain(cause)
    return rewrite_name(part, fired[part])


def await_crash(trials: Trials) -> None:
    """Lowerings take over from ATen's kernels one by one, until the worker dies."""
    trials.attempt([EVERY_LOWERING])
    lowerings = [part for part in trials.fired if part.kind == "lowering"]
    for at, part in enumerate(lowerings[:MOST_TRIALS]):
        trials.attempt(lowerings[at + 1 :], lowering_name(part.name))


def jit_path(target: Target) -> tuple[Target, Target]:
    return target, target_like(target.module, {**target.options, "backend": "aot_eager"})


def search(localization: Localization, paths: Sequence[tuple[Target, Target]]) -> str | None:
    """A path is a target with Inductor, and that target without it. The cheapest comes first."""
    if not is_worth_searching(localization):
        return None
    for target, tracer in paths:
        trials, before = Trials(localization, target), Trials(localization, tracer)
        if localization.verdict == "crash":
            await_crash(trials)
            break
        if trials.reproduce():
            if trials.judge(before.attempt(())) is not Effect.NONE:
                return faulty_part(trials)
            if cause := cause_in_tracing(before):
                localization.explain(cause)
            break
    return None
