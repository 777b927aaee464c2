"""A part of an ONNX model as a model of its own, and the values that it should give."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import onnx.reference

# What every value of a model holds in one run.
Values = Mapping[str, Any]


def evaluate(model: Any, runs: Sequence[Values]) -> list[Values]:
    evaluator = onnx.reference.ReferenceEvaluator(model)
    with np.errstate(all="ignore"):
        results: list[Any] = [evaluator.run(None, dict(run), intermediate=True) for run in runs]
    return [{name: np.asarray(each) for name, each in run.items() if name} for run in results]


def broadcasts(node: Any) -> bool:
    return node.op_type == "Expand" or "multidirectional" in onnx.defs.get_schema(node.op_type).doc


class EvaluatedModel:
    def __init__(self, model: Any, runs: Sequence[Values]) -> None:
        self.model = model
        self.nodes = list(model.graph.node)
        self.runs = evaluate(model, runs)
        inferred = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
        ports = (*inferred.value_info, *inferred.input, *inferred.output)
        self.dims = {each.name: each.type.tensor_type.shape.dim for each in ports}
        self.dims |= {each.name: None for each in model.graph.initializer}

    def sizes(self, name: str) -> list[Any]:
        """None for each that is dynamic."""
        shape, dims = self.runs[0][name].shape, self.dims.get(name, ())
        if dims is None:
            return list(shape)
        if len(dims) != len(shape):
            return [None] * len(shape)
        return [dim.dim_value if dim.HasField("dim_value") else None for dim in dims]

    def stretches_dynamic_size(self, node: Any) -> bool:
        """Whether in the first run a dynamic size turns out to be 1, and the node broadcasts it."""
        if not broadcasts(node):
            return False
        values = self.runs[0]
        for name in node.input[:1] if node.op_type == "Expand" else node.input:
            shapes = self.sizes(name), values[name].shape, values[node.output[0]].shape
            axes = zip(*map(reversed, shapes), strict=False)
            if any(known is None and size == 1 != wide for known, size, wide in axes):
                return True
        return False

    def port(self, name: str) -> Any:
        dtype = onnx.helper.np_dtype_to_tensor_dtype(self.runs[0][name].dtype)
        return onnx.helper.make_tensor_value_info(name, dtype, self.sizes(name))

    def up_to(self, last: int) -> Any:
        return self.part(self.nodes[: last + 1], [])

    def feeding(self, at: int) -> list[Any]:
        """The nodes whose results reach that one, in their order."""
        needed = set(self.nodes[at].input)
        nodes: list[Any] = []
        for node in reversed(self.nodes[:at]):
            if not needed.isdisjoint(node.output):
                nodes.insert(0, node)
                needed |= set(node.input)
        return nodes

    def restricted_to(self, nodes: Sequence[Any]) -> EvaluatedModel:
        """`nodes` must include all that feed them."""
        part = copy.copy(self)
        part.model, part.nodes = self.part(nodes, []), list(nodes)
        return part

    def alone(self, node: Any) -> Any:
        """Each of its operands is an input, even a constant."""
        inputs = [self.port(name) for name in dict.fromkeys(node.input)]
        return self.model_of([node], inputs, list(map(self.port, node.output)), [])

    def without(self, cut: Sequence[Any]) -> Any:
        """What those nodes gave becomes further inputs."""
        given = [self.port(name) for node in cut for name in node.output]
        return self.part([node for node in self.nodes if node not in cut], given)

    def part(self, nodes: Sequence[Any], given: Sequence[Any]) -> Any:
        """It returns what the model did, and what no node that is left uses."""
        graph = self.model.graph
        used = {name for node in nodes for name in node.input}
        returned = {each.name: each for each in graph.output}
        outputs = [
            returned.get(name) or self.port(name)
            for node in nodes
            for name in node.output
            if name in returned or (name not in used and node.op_type != "Constant")
        ]
        inputs = [each for each in (*graph.input, *given) if each.name in used]
        stored = [each for each in graph.initializer if each.name in used]
        return self.model_of(nodes, inputs, outputs, stored)

    def model_of(
        self, nodes: Sequence[Any], inputs: list[Any], outputs: list[Any], stored: list[Any]
    ) -> Any:
        return onnx.helper.make_model(
            onnx.helper.make_graph(nodes, self.model.graph.name, inputs, outputs, stored),
            ir_version=self.model.ir_version,
            opset_imports=self.model.opset_import,
        )
