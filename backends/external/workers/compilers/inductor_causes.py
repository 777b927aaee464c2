"""Faults of Inductor that show through many culprits, known by what eager PyTorch runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ..localize.symptoms import culprit_name
from . import target_torch_eager
from .inductor_trials import Trials, arrays_of, target_like
from .inductor_watch import Part

# These care where their operands lie in memory, so any lowering before them may show their fault.
CAUSES_BEHIND = {
    "aten.as_strided": "as_strided reads a result that is laid out otherwise than in eager PyTorch",
    "aten._foreach_*_": "an operator on lists reads what it has already written",
}
# Of an operator's name, its arguments and its result.
CallTest = Callable[[str, Sequence[Any], Any], bool]


def has_call(trials: Trials, test: CallTest) -> bool:
    """Whether eager PyTorch makes such a call in some run of the case."""
    seen = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, call: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = call(*args, **(kwargs or {}))
            seen.append(test(str(call.overloadpacket), args, result))
            return result

    with Watch():
        arrays_of(target_like(target_torch_eager, trials.target.options), trials.localization.case)
    return any(seen)


def narrows_integers(name: str, args: Sequence[Any], result: Any) -> bool:
    if name != "aten._to_copy" or args[0].is_floating_point() or result.is_floating_point():
        return False
    return not torch.equal(args[0], result.to(args[0]))


def is_softmax_along_other_axis(name: str, args: Sequence[Any], _: Any) -> bool:
    return name.endswith("_softmax") and args[1] not in (-1, args[0].dim() - 1)


def cause_in_lowering(trials: Trials, switch: Part | None, later: Sequence[Part]) -> str | None:
    """`later` are the lowerings after the culprit. Only a call in the program counts, since tracing
    writes other views as as_strided too."""
    if trials.localization.verdict != "wrong-value":
        return None
    if switch and switch.name == "index propagation" and has_call(trials, narrows_integers):
        return "index propagation ignores a cast that narrows"
    for operator in (culprit_name(part.name, "") for part in later):
        call = operator.removeprefix("aten.").replace("*", r"\w+") + r"(\.\w+)?\("
        if operator in CAUSES_BEHIND and re.search(call, trials.localization.case.source):
            return CAUSES_BEHIND[operator]
    return None


def cause_in_rewrite(trials: Trials, part: Part) -> str | None:
    if trials.localization.verdict != "wrong-value":
        return None
    loses_nan = re.search(r"expected nan, got -?\d", trials.localization.message)
    if loses_nan and re.fullmatch(r"mkldnn_fusion\.\w+\+(relu|hardtanh)", part.name):
        return "an activation that oneDNN fuses loses NaN"
    if part.name.startswith("fuse_attention.") and has_call(trials, is_softmax_along_other_axis):
        return "fused attention ignores the axis of softmax"
    return None


def cause_in_tracing(trials: Trials) -> str | None:
    """If the aliases differ between the runs, and each run is right when compiled for itself."""
    localization, case = trials.localization, trials.localization.case
    aliases = [case.aliases(run) for run in range(len(case.runs))]
    if localization.verdict == "error" or all(each == aliases[0] for each in aliases):
        return None
    alone = (replace(localization, case=replace(case, runs=[run])) for run in case.runs)
    is_cured = all(Trials(each, trials.target).attempt(()) == 0 for each in alone)
    return "a compiled function is reused for inputs with other aliases" if is_cured else None
