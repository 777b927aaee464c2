"""Some nodes of an ONNX model as a model of their own, with the values that they meet."""

from __future__ import annotations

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


class Dissection:
    """Nodes go by their place in the model."""

    def __init__(self, model: Any, runs: Sequence[Values]) -> None:
        self.model = onnx.shape_inference.infer_shapes(model, data_prop=True)
        self.runs = evaluate(model, runs)
        graph = self.model.graph
        self.nodes = list(graph.node)
        self.declared = {
            each.name: each for each in (*graph.value_info, *graph.input, *graph.output)
        }
        # What does not hang on the elements of an input: constants, and sums on sizes.
        self.fixed = {each.name for each in graph.initializer}
        for node in self.nodes:
            if node.op_type in ("Shape", "Size") or self.fixed.issuperset(filter(None, node.input)):
                self.fixed.update(node.output)

    def is_fixed(self, at: int) -> bool:
        return self.nodes[at].output[0] in self.fixed

    def needed_by(self, last: int, first: int = 0) -> list[int]:
        """`last` and what it needs, but before `first` only what is fixed."""
        kept, needed = [last], set(self.nodes[last].input)
        for at in reversed(range(last)):
            if needed & set(self.nodes[at].output) and (at >= first or self.is_fixed(at)):
                kept.insert(0, at)
                needed.update(self.nodes[at].input)
        return kept

    def port(self, name: str) -> Any:
        value = self.runs[0][name]
        known = self.declared[name].type.tensor_type.shape.dim if name in self.declared else ()
        dims: list[Any] = [f"{name}_{axis}" for axis in range(value.ndim)]
        for axis, dim in enumerate(known if len(known) == value.ndim else ()):
            dims[axis] = dim.dim_value if dim.HasField("dim_value") else dim.dim_param or dims[axis]
        dtype = onnx.helper.np_dtype_to_tensor_dtype(value.dtype)
        return onnx.helper.make_tensor_value_info(name, dtype, dims)

    def broadcasts_dynamic_size(self) -> bool:
        """Whether in the first run a dynamic size turns out to be 1, and is stretched."""
        values = self.runs[0]
        for node in filter(broadcasts, self.nodes):
            result = values[node.output[0]].shape
            for name in node.input[:1] if node.op_type == "Expand" else node.input:
                dims = self.port(name).type.tensor_type.shape.dim
                axes = zip(dims[::-1], values[name].shape[::-1], result[::-1], strict=False)
                if any(dim.dim_param and size == 1 != wide for dim, size, wide in axes):
                    return True
        return False

    def part(self, places: Sequence[int]) -> Any:
        """It takes what these nodes need, and returns what none of them uses, or the model did."""
        nodes, graph = [self.nodes[at] for at in places], self.model.graph
        used = dict.fromkeys(name for node in nodes for name in node.input if name)
        made = [name for node in nodes if node.op_type != "Constant" for name in node.output]
        stored = [each for each in graph.initializer if each.name in used]
        own = {name for node in nodes for name in node.output} | {each.name for each in stored}
        returned = {each.name for each in graph.output}
        inputs = [self.port(name) for name in used if name not in own]
        outputs = [self.port(name) for name in made if name not in used or name in returned]
        return onnx.helper.make_model(
            onnx.helper.make_graph(nodes, graph.name, inputs, outputs, stored),
            ir_version=self.model.ir_version,
            opset_imports=self.model.opset_import,
        )
