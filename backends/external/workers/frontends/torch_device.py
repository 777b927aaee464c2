"""What puts PyTorch on a GPU, in the worker and in a script alike."""

from __future__ import annotations

import ast
import re

import torch

from ..reproducer.script import Script
from ..runtime.target import RefusalError, Target

# NVIDIA's libraries take shortcuts that the bounds do not admit: docs/gpu.md.
ON_GPU = (
    'torch.set_default_device("cuda")',
    'torch.set_float32_matmul_precision("highest")',
    "torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False",
    "torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False",
    "torch.backends.cuda.enable_mem_efficient_sdp(False)",
    "torch.backends.cudnn.enabled = False",
)


def settings_for(target: Target) -> tuple[str, ...]:
    """A target that takes arrays moves them itself."""
    return ON_GPU if target.device == "cuda" and not target.setting("ARRAYS", False) else ()


def use_device(target: Target) -> None:
    if settings_for(target) and not torch.cuda.is_available():
        raise RefusalError("device=cuda: PyTorch finds no CUDA device on this machine")
    exec("\n".join(settings_for(target)), {"torch": torch})


def use_device_in_script(script: Script) -> None:
    script.settings += settings_for(script.target)


class Placing(ast.NodeTransformer):
    """`x.cpu()`, `torch.FloatTensor(...)` and `device='cpu'` all ignore the default device."""

    def __init__(self, device: str) -> None:
        self.device = device

    def moved(self, tensor: ast.expr) -> ast.Call:
        return ast.Call(ast.Attribute(tensor, "to"), [ast.Constant(self.device)], [])

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        return ast.Constant(self.device) if node.value == "cpu" else node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "cpu":
            return self.moved(node.func.value)
        is_constructor = re.fullmatch(r"torch\.\w*Tensor", ast.unparse(node.func))
        return self.moved(node) if is_constructor else node


def on_default_device(source: str) -> str:
    """To a case, the CPU is wherever its tensors are."""
    device = torch.get_default_device().type
    if device == "cpu":
        return source
    return ast.unparse(Placing(device).visit(ast.parse(source))) + "\n"
