"""A part of an exported program's graph as a model of its own, with the values that it meets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.fx import Node
from torch.fx.node import map_arg

# What every node of a graph holds in one run.
Values = Mapping[Node, Any]


def call(node: Node, values: Values) -> Any:
    operator: Any = node.target
    return operator(*map_arg(node.args, values.get), **map_arg(node.kwargs, values.get))


def evaluate(program: Any, inputs: Sequence[torch.Tensor]) -> Values:
    """In eager PyTorch. The program is functional, so no value changes once it is computed."""
    stored, left = {**program.state_dict, **program.constants}, iter(inputs)
    targets = {spec.arg.name: spec.target for spec in program.graph_signature.input_specs}
    values: dict[Node, Any] = {}
    for node in program.graph.nodes:
        if node.op == "placeholder":
            values[node] = stored[targets[node.name]] if targets[node.name] else next(left)
        elif node.op == "call_function":
            values[node] = call(node, values)
    return values


def is_tensor(node: Node) -> bool:
    return isinstance(node.meta.get("val"), torch.Tensor)


def dynamic_axes(node: Node) -> list[int]:
    return [at for at, size in enumerate(node.meta["val"].shape) if not isinstance(size, int)]


def constant_nodes(program: Any) -> set[Node]:
    """Those that no input of the model reaches."""
    constants: set[Node] = set()
    for node in program.graph.nodes:
        is_input = node.name in program.graph_signature.user_inputs
        if not is_input and constants.issuperset(node.all_input_nodes):
            constants.add(node)
    return constants


def tensors_in(value: Any) -> list[torch.Tensor]:
    items = value if isinstance(value, (tuple, list)) else [value]
    return [each for each in items if isinstance(each, torch.Tensor)]


def dense(value: Any) -> Any:
    is_array = isinstance(value, torch.Tensor)
    return value.detach().clone(memory_format=torch.contiguous_format) if is_array else value


class Part(torch.nn.Module):
    """`last` and what it needs, back to the nodes that `is_given`.

    Given tensors are the inputs. Given numbers and `constants` are fixed as they are in `first`.
    """

    def __init__(
        self, last: Node, is_given: Callable[[Node], bool], constants: set[Node], first: Values
    ) -> None:
        super().__init__()
        needed, steps = set(last.all_input_nodes), [last]
        given: list[Node] = []
        for node in reversed(last.graph.nodes):
            if node in needed and is_given(node):
                given.insert(0, node)
            elif node in needed:
                steps.insert(0, node)
                needed.update(node.all_input_nodes)
        self.steps = steps
        self.inputs = [each for each in given if is_tensor(each) and each not in constants]
        self.fixed = [each for each in given if each not in self.inputs]
        for node in self.fixed:
            value = dense(first[node])
            setattr(self, f"_{node.name}", torch.nn.Buffer(value) if is_tensor(node) else value)

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        values = {node: getattr(self, f"_{node.name}") for node in self.fixed}
        values.update(zip(self.inputs, inputs, strict=True))
        for node in self.steps:
            values[node] = call(node, values)
        return tuple(tensors_in(values[self.steps[-1]]))

    def inputs_in(self, run: Values) -> tuple[torch.Tensor, ...]:
        return tuple(dense(run[node]) for node in self.inputs)

    def export(self, runs: Sequence[Values], dynamic: bool, bounded: bool) -> Any:
        """At the first run. With `dynamic`, dynamic sizes stay so where PyTorch lets them."""

        def hint(node: Node, axis: int) -> Any:
            auto = torch.export.Dim.AUTO
            return auto(max=max(run[node].shape[axis] for run in runs)) if bounded else auto

        shapes = tuple(
            {at: hint(node, at) for at in dynamic_axes(node) if runs[0][node].shape[at] >= 2}
            for node in self.inputs
        )
        declared = (shapes,) if dynamic and any(shapes) else None
        return torch.export.export(self, self.inputs_in(runs[0]), dynamic_shapes=declared)
