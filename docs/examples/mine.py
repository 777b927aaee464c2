"""A toy compiler from ONNX to NumPy calls. Its Round has a bug, which edgewise finds."""

from typing import Any

import numpy as np
import onnx

TAKES = "onnx"
UNSUPPORTED = ["^NotImplementedError: no kernel"]

KERNELS: dict[str, Any] = {
    "Add": np.add,
    "Mul": np.multiply,
    "Neg": np.negative,
    "Identity": np.copy,
    "Round": lambda x: np.floor(x + 0.5),
}


def version() -> str:
    return f"mine 0.1, numpy {np.__version__}"


def compile(model: Any) -> Any:
    graph = model.graph
    for node in graph.node:
        if node.op_type not in KERNELS:
            raise NotImplementedError(f"no kernel for {node.op_type}")
    constants = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    steps = [(KERNELS[node.op_type], node.input, node.output[0]) for node in graph.node]
    return constants, steps, [each.name for each in graph.output]


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    constants, steps, outputs = compiled
    values = {**constants, **inputs}
    for kernel, operands, result in steps:
        values[result] = kernel(*[values[name] for name in operands])
    return [values[name] for name in outputs]
