"""The pass without which XLA gets a module right; or else the operator that it gets wrong."""

from __future__ import annotations

import functools
from typing import Any

from ..localize.culprit import Localization
from ..localize.culprit_stablehlo import Failing, failing_module, lone_operator
from .xla_calls import execute, flags_for, load
from .xla_passes import OPTIONAL, passes_noted


def cure(failing: Failing) -> str | None:
    """Of several, the pass that began last, since leaving out an early one often only hides it."""
    target = failing.localization.target
    options = dict(target.options)
    threads = options.pop("threads")
    flags = flags_for(**options)

    def is_cured_by(**changes: Any) -> bool:
        def results(inputs: list[Any]) -> list[Any]:
            with target.blamed("compile"):
                return execute(compiled(), inputs)

        compiled = functools.cache(lambda: load(failing.text, threads, flags | changes))
        return failing.is_right_with(results)

    watched, names = dict(flags), list[str]()
    with passes_noted(watched, names):
        load(failing.text, threads, watched)
    for name in reversed(names):
        if name in OPTIONAL.split() and is_cured_by(xla_disable_hlo_passes=name):
            return f"the pass {name}"
    return "LLVM's optimizer" if is_cured_by(xla_backend_optimization_level=0) else None


def find_culprit(localization: Localization) -> str | None:
    failing = failing_module(localization)
    if not failing:
        return lone_operator(localization)
    return cure(failing) or failing.operator()
