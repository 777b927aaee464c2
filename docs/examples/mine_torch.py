"""A torch.compile backend with one rewrite. It is wrong for NaN, which edgewise finds."""

import operator
from typing import Any

import torch

TAKES = "dynamo"


def fold_self_comparison(module: torch.fx.GraphModule, example: list[torch.Tensor]) -> Any:
    for node in module.graph.nodes:
        if node.target is operator.eq and node.args[0] is node.args[1]:
            node.target, node.args, node.kwargs = (
                torch.ones_like,
                node.args[:1],
                {"dtype": torch.bool},
            )
    module.recompile()
    return module


def compile(model: torch.nn.Module) -> Any:
    return torch.compile(model, backend=fold_self_comparison, fullgraph=True)


def run(compiled: Any, inputs: list[torch.Tensor]) -> Any:
    return compiled(*inputs)
