"""Questions about the nodes of an exported program."""

from __future__ import annotations

from typing import Any

import torch


def calls_in(program: Any) -> list[Any]:
    return [node for node in program.graph.nodes if node.op == "call_function"]


def operator_names(program: Any) -> set[str]:
    """Each in every spelling that front ends use: "aten.add.Tensor", "add.Tensor"; or "eq"."""
    targets = [node.target for node in calls_in(program)]
    return {name for target in targets for name in (str(target), target.__name__)}


def calls_of(program: Any, operator: str) -> list[Any]:
    """Whatever the overload, and in place or not."""
    names = (operator, f"{operator}_")
    return [node for node in calls_in(program) if node.target.__name__.partition(".")[0] in names]


def sizes_from_data(program: Any) -> list[Any]:
    """The symbols of the sizes and numbers that only a tensor's values decide."""
    return [each for node in calls_in(program) for each in node.meta.get("unbacked_bindings", ())]


def dtypes_at(node: Any) -> set[str]:
    """Of the tensors that it takes and gives."""
    values = torch.utils._pytree.tree_leaves(
        [n.meta.get("val") for n in (node, *node.all_input_nodes)]
    )
    tensors = [each for each in values if isinstance(each, torch.Tensor)]
    return {str(each.dtype).removeprefix("torch.") for each in tensors}
