"""Questions about the nodes of an ONNX model."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import onnx


def nodes_of(model: Any, operator: str) -> list[Any]:
    return [node for node in model.graph.node if node.op_type == operator]


def element_types(model: Any) -> dict[str, int]:
    """By the name of each value whose type can be inferred."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    ports = (*graph.input, *graph.value_info, *graph.output)
    types = {each.name: each.type.tensor_type.elem_type for each in ports}
    return types | {each.name: each.data_type for each in graph.initializer}


def has_node_on(model: Any, operator: str, dtype: str) -> bool:
    """Whether a node takes data of that dtype first. The operator's name may be in lower case."""
    types = element_types(model)
    return any(
        onnx.helper.tensor_dtype_to_np_dtype(types[node.input[0]]).name == dtype
        for node in model.graph.node
        if node.op_type.lower() == operator.lower()
    )


def is_constant(model: Any, name: str) -> bool:
    stored = [each.name for each in model.graph.initializer]
    return name in stored or any(name in node.output for node in nodes_of(model, "Constant"))


def operators_after(model: Any, operators: Collection[str]) -> set[str]:
    """Those of the nodes that use, at any remove, what one of `operators` gives."""
    reached: set[str] = set()
    after = set()
    for node in model.graph.node:
        is_after = not reached.isdisjoint(node.input)
        if is_after:
            after.add(node.op_type)
        if is_after or node.op_type in operators:
            reached.update(node.output)
    return after
