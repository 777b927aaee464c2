"""What `tvm` and `tvm-onnx` share: from a Relax module onwards."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import tvm
from tvm import relax

from ..hooks import keep, phase

OPTIONS = {"pipeline": ("plain", "fusing"), "device": ("cpu", "cuda")}


def start(pipeline: str, device: str) -> str | None:
    if device == "cuda" and not tvm.cuda().exist:
        return "device=cuda: TVM finds no CUDA device, or was built without CUDA"
    return None


def gist(text: str) -> str | None:
    """The rule that was broken, without the operands that broke it."""
    line = re.sub(
        r'ir\.Op\(span=.*?name="([\w.]+)".*?support_level=\d+\)', r"\1", text.partition("\n")[0]
    )
    line = re.sub(
        r"^In relax\.\S+, |^relax\.\S+ (?=requires)|Check failed: .* is false: (?=\S)", "", line
    )
    rule = re.split(r" However,|, but got", line)[0]
    return rule if rule != text.partition("\n")[0] else None


def build(module: Any, pipeline: str, device: str) -> Any:
    """The plain pipeline neither fuses nor folds. A GPU needs the other, which also schedules."""
    keep("module.relax.py", module.script)
    phase("compile")
    place = tvm.device(device)
    target = tvm.target.Target("llvm") if device == "cpu" else tvm.target.Target.from_device(place)
    plain = pipeline == "plain" and device == "cpu"
    passes = "default_build" if plain else relax.get_default_pipeline(target)
    return relax.VirtualMachine(tvm.compile(module, target, relax_pipeline=passes), place), place


def call(compiled: Any, inputs: Iterable[Any]) -> list[Any]:
    machine, place = compiled
    returned = machine["main"](*[tvm.runtime.tensor(each, place) for each in inputs])
    outputs = [returned] if isinstance(returned, tvm.runtime.Tensor) else returned
    return [each.numpy() if isinstance(each, tvm.runtime.Tensor) else each for each in outputs]
