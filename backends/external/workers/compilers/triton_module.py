"""From the text of Triton kernels to a module of them, compiled or interpreted."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import tempfile
from pathlib import Path
from typing import Any

import torch
import triton

from .triton_interpreter import InterpretedMemory, NumpyLibdevice
from .triton_memory import Memory

CRASHES = (r"StrayAccessError",)


@functools.cache
def has_gpu() -> bool:
    return bool(torch.cuda.is_available())


def load(source: str, interpreted: bool) -> Any:
    """Triton reads a kernel from its file."""
    name = f"kernels_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    with tempfile.NamedTemporaryFile("w", prefix=name, suffix=".py", delete=False) as file:
        file.write(source)
    spec: Any = importlib.util.spec_from_file_location(name, Path(file.name))
    module = importlib.util.module_from_spec(spec)
    with triton.knobs.runtime.scope():
        triton.knobs.runtime.interpret = interpreted
        exec(spec.loader.source_to_code(source, file.name), vars(module))
    if interpreted:
        vars(module)["libdevice"] = NumpyLibdevice()
    return module


def memory_for(inputs: list[Any], interpreted: bool) -> Memory:
    return InterpretedMemory(inputs, "cpu") if interpreted else Memory(inputs, "cuda")


def gist(text: str) -> str | None:
    """A message of the front end quotes the kernel first, and ends with the reason."""
    if text.endswith("outside the elements of a buffer"):
        return text
    return text.splitlines()[-1].strip() if text.startswith("at ") else None


def describe_device(interpreted: bool) -> str:
    place = "emulated in its interpreter" if interpreted else f"on {torch.cuda.get_device_name()}"
    return f"triton {triton.__version__} {place}"
