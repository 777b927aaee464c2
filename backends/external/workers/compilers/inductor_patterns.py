"""Inductor's patterns: their names, and which of them change a graph."""

from __future__ import annotations

import contextlib
import gc
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ..frontends.torch_device import PLACEMENT
from .inductor_watch import (
    Part,
    Snapshot,
    aside,
    enclosing,
    find,
    is_removed,
    note,
    operator_name,
    wrap,
)

MATCHER = "torch._inductor.pattern_matcher"
PASSES = "torch._inductor.fx_passes"
# The handlers that oneDNN's fusions share, and the operation of those that have only one.
FUSION_HANDLER = "mkldnn_fusion.fn"
FIXED_OPERATIONS = ("leaky_relu", "hardtanh")


def closure_of(function: Any) -> dict[str, Any]:
    cells = getattr(function, "__closure__", None)
    names = function.__code__.co_freevars if cells else ()
    return {name: cell.cell_contents for name, cell in zip(names, cells or (), strict=True)}


def fusion_name(handler: Any) -> str:
    """Such as "convolution+add+relu", whatever the dtype and the order of the operands."""
    known = closure_of(handler)
    fused = known.get("computation_op") or known.get("fusion_op") or known.get("outplace_fusion_op")
    steps = [operator_name(fused).removeprefix("mkldnn._").removesuffix("_pointwise")]
    if binary := known.get("binary_op"):
        steps.append(getattr(binary, "__name__", "").partition(".")[0])
    if unary := known.get("unary_attr"):
        is_tanh = getattr(unary, "algorithm_attr", "") == "tanh"
        steps.append(getattr(unary, "op_name", "") + "_tanh" * is_tanh)
    steps += [each for each in FIXED_OPERATIONS if each in handler.__qualname__]
    return "+".join(steps) + "_in_place" * ("inplace_fusion_op" in known)


def name_of(entry: Any) -> str:
    """By the function that handles it or describes it, which a pattern's variants share."""
    check = inspect.unwrap(entry.extra_check)
    function = getattr(entry, "handler", None) or closure_of(check).get("search_fn")
    if not inspect.isfunction(function):
        return getattr(entry, "pattern_name", None) or "unnamed"
    module = function.__module__.rpartition(".")[2]
    name = f"{module}.{function.__name__}"
    return f"{module}.{fusion_name(function)}" if name == FUSION_HANDLER else name


def watch_entry(apply: Callable[..., None], entry: Any, match: Any, *more: Any) -> None:
    """A handler may decline. A change shows in the matched nodes, or in their users."""
    part = Part("pattern", name_of(entry))
    if is_removed(part):
        return
    before = Snapshot([*match.nodes, *(user for node in match.nodes for user in node.users)])
    with enclosing(part), aside():
        apply(entry, match, *more)
    if before.changed():
        note(part, match.nodes)


def register_all() -> None:
    """As a first compile with freezing does, in the same order and with the same arguments."""
    for module in ("pre_grad", "joint_graph", "freezing_patterns", "post_grad"):
        arguments = [torch.device(PLACEMENT.device or "cpu")] if module == "joint_graph" else []
        if register := find(f"{PASSES}.{module}:lazy_init"):
            with contextlib.suppress(TypeError):  # it has other parameters in this release
                register(*arguments)


def instances(kinds: Sequence[type]) -> list[Any]:
    """Inductor has no list of its patterns, nor of the passes that hold them."""
    return [each for each in gc.get_referrers(*kinds) if type(each) in kinds]


def start() -> set[str]:
    """Returns the names."""
    base = find(f"{MATCHER}:PatternEntry")
    kinds = base.__subclasses__() if base else []
    if not [kind for kind in kinds if wrap(f"{MATCHER}:{kind.__name__}.apply", watch_entry)]:
        return set()
    register_all()
    names = set()
    for entry in instances(kinds):
        names.add(name_of(entry))
        entry.extra_check = aside()(entry.extra_check)
    return names
