"""`triton`: kernels on a GPU; or else in Triton's interpreter, and compiled without being run."""

from __future__ import annotations

import re
from typing import Any

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from ..hooks import phase
from . import triton_module
from .triton_memory import execute
from .triton_module import has_gpu, load, memory_for

TAKES = "triton"
OPTIONS = {"device": ("auto", "cuda", "cpu"), "arch": "90"}
CRASHES = triton_module.CRASHES

gist = triton_module.gist


def interprets(device: str) -> bool:
    return device == "cpu" or (device == "auto" and not has_gpu())


def compile_for(kernel: Any, types: str, arch: str) -> Any:
    """Through PTX and ptxas, which need no GPU."""
    signature = dict(zip(kernel.arg_names, types.split(), strict=True))
    target = GPUTarget("cuda", int(arch), 32)
    return triton.compile(ASTSource(kernel, signature), target, {"num_warps": 1})


def start(device: str, arch: str) -> str | None:
    if device == "cuda" and not has_gpu():
        return "device=cuda: PyTorch finds no CUDA device on this machine"
    if not re.fullmatch(r"[0-9]{2,3}|none", arch):
        return f"arch is a compute capability such as 90, or none; not '{arch}'"
    if interprets(device) and arch != "none":
        probe = "import triton\n@triton.jit\ndef idle(b0):\n    pass\n"
        try:
            compile_for(load(probe, False).idle, "*i1", arch)
        except Exception as error:
            return f"Triton cannot compile for arch={arch}: {error}"
    return None


def version_for(device: str, arch: str) -> str:
    compiled = interprets(device) and arch != "none"
    also = f", and compiled for sm_{arch}" if compiled else ""
    return triton_module.describe_device(interprets(device)) + also


def compile(source: str, device: str, arch: str) -> Any:
    interpreted = interprets(device)
    if interpreted and arch != "none":
        for kernel, types in load(source, False).KERNELS:
            phase("ptx", again=True)
            compile_for(kernel, types, arch)
    return load(source, interpreted), interpreted


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    module, interpreted = compiled
    memory = memory_for(inputs, interpreted)
    execute(module, memory)
    return memory.finish()
