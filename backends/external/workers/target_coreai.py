"""`coreai`: Core AI's converter, and the interpreter that is its runtime on Linux."""

from __future__ import annotations

import asyncio
import os
import re
import tempfile
from importlib.metadata import version as package_version
from pathlib import Path
from typing import Any

os.environ["USE_LOCAL_COREAI"] = "1"

import torch
from coreai.runtime import NDArray
from coreai_torch import TorchConverter, get_decomp_table
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from .hooks import phase
from .tensors import release

TAKES = "export"
ARRAYS = True

UNSUPPORTED = (
    # The converter lists the operators that it lacks.
    r"(?i)unsupported ATen op",
    r"The coreai dialect does not support",
)


class WideValues(TorchDispatchMode):
    """Notes whether a program needs the 64-bit types, which Core AI narrows to 32 bits."""

    seen = False

    def look_at(self, values: Any) -> None:
        for value in tree_leaves(values):
            if isinstance(value, torch.Tensor) and value.dtype == torch.int64:
                self.seen |= not torch.equal(value, value.int().long())
            elif isinstance(value, torch.Tensor):
                self.seen |= value.dtype == torch.float64
            elif isinstance(value, int):
                self.seen |= not -(2**31) <= value < 2**31

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        # A bound beyond the end is no value: PyTorch itself writes `x[1:]` with one.
        self.look_at((result, () if "slice" in func.name() else args))
        return result


def limit(model: torch.nn.Module, inputs: list[torch.Tensor]) -> str | None:
    wide = WideValues()
    wide.look_at((inputs, list(model.buffers())))
    with wide:
        model(*inputs)
    return "Core AI has no 64-bit types" if wide.seen else None


def gist(text: str) -> str | None:
    """What the verifier says, without its long location."""
    complaint = re.search(r"#debuginfo\.location<.*>: (.*)", text.partition("\n")[0])
    return re.sub(r"tensor<[^>]*>", "TYPE", complaint[1]) if complaint else None


def version() -> str:
    own = [f"{name} {package_version(name)}" for name in ("coreai-torch", "coreai-core")]
    return ", ".join([*own, release()])


def compile(exported: Any) -> Any:
    """The converter names its outputs after their nodes, and a repeated one only once."""
    phase("import")
    decomposed = exported.run_decompositions(get_decomp_table())
    returned = decomposed.graph.output_node().args[0]
    outputs = [(node.name, node.meta["val"].dtype == torch.int64) for node in returned]
    program = TorchConverter().add_exported_program(decomposed).to_coreai()
    phase("compile")
    folder = tempfile.TemporaryDirectory()
    asset = program.save_asset(Path(folder.name, "model.aimodel"))
    return asset, decomposed.graph_signature.user_inputs, outputs, folder


async def infer(asset: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    phase("load")
    async with asset.executable() as model:
        function = model.load_function("main")
        phase("run")
        return {name: value.numpy().copy() for name, value in (await function(inputs)).items()}


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    asset, names, outputs, _ = compiled
    narrow = [NDArray(each.astype("int32") if each.dtype == "int64" else each) for each in inputs]
    got = asyncio.run(infer(asset, dict(zip(names, narrow, strict=True))))
    return [
        got[name].astype("int64") if is_wide and got[name].dtype == "int32" else got[name]
        for name, is_wide in outputs
    ]
