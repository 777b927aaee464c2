"""Reports which of Inductor's patterns, passes and lowerings work on a case."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch

from . import inductor_codegen, inductor_patterns
from .inductor_scope import why_out_of_scope
from .inductor_watch import (
    EVERY_LOWERING,
    WATCH,
    Part,
    Snapshot,
    enclosing,
    find,
    is_removed,
    note,
    operator_name,
    wrap,
)

# Optional passes that are no pattern, each where its caller looks it up. Each takes a graph or its
# module first, and returns nothing or the new one.
PASSES = (
    "_inductor.fx_passes.pre_grad:sink_cat_after_pointwise",
    "_inductor.fx_passes.joint_graph:constant_fold_uniform_value",
    "_inductor.fx_passes.joint_graph:remove_no_ops",
    "_inductor.fx_passes.joint_graph:remove_redundant_views",
    "_functorch.partitioners:fx_graph_cse",
    "_inductor.freezing:fx_graph_cse",
    "_inductor.freezing:constant_fold",
    "_inductor.freezing:convert_conv_weights_to_channels_last",
    "_inductor.fx_passes.mkldnn_fusion:_eliminate_duplicate_packed_nodes",
    "_inductor.fx_passes.post_grad:reorder_for_locality",
    "_inductor.fx_passes.post_grad:remove_noop_ops",
    "_inductor.fx_passes.post_grad:remove_assert_ops",
    "_inductor.fx_passes.reinplace:canonicalize_view_scatter_ops",
    "_inductor.fx_passes.reinplace:reinplace_inplaceable_ops_core",
)
LOWERING = "torch._inductor.lowering"

NAMES: dict[str, set[str]] = {}  # by kind, once Inductor is watched


def graph_of(value: Any) -> Any:
    return value.graph if isinstance(value, torch.fx.GraphModule) else value


def watch_pass(name: str, apply: Callable[..., Any], given: Any, *more: Any, **named: Any) -> Any:
    part, graph = Part("pass", name), graph_of(given)
    if is_removed(part):
        return given
    if not isinstance(graph, torch.fx.Graph):
        return apply(given, *more, **named)
    with enclosing(part):
        before = Snapshot(graph.nodes)
        result = apply(given, *more, **named)
        if isinstance(result, torch.fx.Graph) and result is not graph:
            if len(result.nodes) != len(graph.nodes):
                note(part)
        elif changed := before.changed() or moved(list(before.calls), list(graph.nodes)):
            note(part, changed, before.operators())
    return result


def moved(before: list[Any], after: list[Any]) -> list[Any]:
    return [new for old, new in zip(before, after, strict=False) if old is not new]


def watch_passes() -> set[str]:
    names = {path: path.rpartition(".")[2].replace(":", ".") for path in PASSES}
    return {
        name
        for path, name in names.items()
        if wrap(f"torch.{path}", functools.partial(watch_pass, name))
    }


def lowered_operators() -> set[Any]:
    """Those of ATen and of its primitives that Inductor does not simply leave to PyTorch."""
    lowerings = find(f"{LOWERING}:lowerings") or {}
    marked = {x for x, lower in lowerings.items() if hasattr(lower, "_is_fallback_handler")}
    # The set `fallbacks` also has those that fall back only for some inputs.
    left = marked or find(f"{LOWERING}:fallbacks") or ()
    return {
        target
        for target in lowerings
        if operator_name(target).startswith(("aten.", "prims.")) and target not in left
    }


def watch_lowerings() -> set[str]:
    lowered = lowered_operators()

    def watch(lower: Callable[..., Any], graph: Any, target: Any, args: Any, kwargs: Any) -> Any:
        name = operator_name(target)
        part, is_lowered = Part("lowering", name), bool(name) and target in lowered
        if is_lowered:
            note(part, filter(None, [getattr(graph, "current_node", None)]))
        is_left_out = is_lowered and (is_removed(part) or is_removed(EVERY_LOWERING))
        if is_left_out or is_removed(Part("decomposition", name)):
            fall_back = find(f"{LOWERING}:fallback_handler")(target, add_to_fallback_set=False)
            return fall_back(*args, **kwargs)
        return lower(graph, target, args, kwargs)

    is_watched = wrap("torch._inductor.graph:GraphLowering.call_function", watch)
    return set(map(operator_name, lowered)) if is_watched else set()


def watch_decomposition(decompose: Callable[..., Any], mode: Any, operator: Any, *more: Any) -> Any:
    """Only for the search for a culprit."""
    if WATCH.trial and operator in getattr(mode, "decomposition_table", ()):
        part = Part("decomposition", operator_name(operator))
        if is_removed(part):
            return NotImplemented
        note(part)
    return decompose(mode, operator, *more)


def start() -> None:
    """For before workers are forked, since it also does the registering of a first compile."""
    if not NAMES and find("torch._inductor.compile_fx:"):
        NAMES["pattern"] = inductor_patterns.start()
        NAMES["pass"] = watch_passes()
        NAMES["lowering"] = watch_lowerings()
        NAMES["codegen"] = inductor_codegen.start()
        wrap("torch.fx.experimental.proxy_tensor:maybe_handle_decomp", watch_decomposition)


def list_rewrites() -> dict[str, dict[str, str]]:
    return {
        kind: {name: why_out_of_scope(kind, name) for name in names}
        for kind, names in NAMES.items()
    }
