"""What puts PyTorch on a GPU, in the worker and in a script alike.

Each tensor is made there by name. A default device would not do: it is a mode that every call
passes through, which Dynamo does not always apply, and under which some functions lose arguments.
"""

from __future__ import annotations

import ast
import functools
import re
from dataclasses import dataclass

import torch

from ..reproducer.script import Script
from ..runtime.target import RefusalError, Target

# With its number, since `asarray(copy=False)` takes "cuda" for another device.
GPU = "cuda:0"
# NVIDIA's libraries take shortcuts that the bounds do not admit: docs/gpu.md.
ON_GPU = (
    'torch.set_float32_matmul_precision("highest")',
    "torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False",
    "torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False",
    "torch.backends.cuda.enable_mem_efficient_sdp(False)",
    "torch.backends.cudnn.enabled = False",
)


@dataclass
class Placement:
    device: str = ""  # of this worker's cases; empty for the CPU


PLACEMENT = Placement()


def is_on_gpu(target: Target) -> bool:
    """A target that takes arrays moves them itself."""
    return target.device == "cuda" and not target.setting("ARRAYS", False)


def use_device(target: Target) -> None:
    if not is_on_gpu(target):
        return
    if not torch.cuda.is_available():
        raise RefusalError("device=cuda: PyTorch finds no CUDA device on this machine")
    exec("\n".join(ON_GPU), {"torch": torch})
    PLACEMENT.device = GPU


def use_device_in_script(script: Script) -> None:
    script.settings += ON_GPU if is_on_gpu(script.target) else ()
    script.device = PLACEMENT.device


@functools.cache
def is_factory(function: str) -> bool:
    """Whether it takes a device, and has no operand from which to inherit one."""
    named = re.fullmatch(r"torch\.(?:ops\.(aten|prims)\.)?(\w+)(?:\.\w+)?", function)
    if not named:
        return False
    schemas = torch._C._jit_get_schemas_for_operator(f"{named[1] or 'aten'}::{named[2]}")
    parameters = {each.name for schema in schemas for each in schema.arguments}
    has_operand = parameters & {"self", "a"}  # `prims` call it `a`
    return function == "torch.asarray" or ("device" in parameters and not has_operand)


class Placing(ast.NodeTransformer):
    def moved(self, tensor: ast.expr) -> ast.Call:
        return ast.Call(ast.Attribute(tensor, "to"), [ast.Constant(PLACEMENT.device)], [])

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        return ast.Constant(PLACEMENT.device) if node.value == "cpu" else node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        function = ast.unparse(node.func)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "cpu":
            return self.moved(node.func.value)
        if is_factory(function):
            node.keywords = [each for each in node.keywords if each.arg != "device"]
            node.keywords.append(ast.keyword("device", ast.Constant(PLACEMENT.device)))
        return self.moved(node) if re.fullmatch(r"torch\.\w*Tensor", function) else node


def placed(source: str) -> str:
    """To a case, the CPU is wherever its tensors are."""
    return ast.unparse(Placing().visit(ast.parse(source))) + "\n" if PLACEMENT.device else source
