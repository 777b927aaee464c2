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
from coreai_torch import TorchConverter

from ..frontends.narrowing import narrowed, narrowed_arrays_of
from ..frontends.tensors import release
from ..hooks import observe, phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from ..reproducer.calls import Calls, Program, feeds_text
from . import causes, coreai_limits, coreai_rewrites
from .coreai_limits import decompose
from .coreai_rewrites import report_lowerings

TAKES = "export"
ARRAYS = True
LIMITS = coreai_limits.LIMITS
CAUSES = causes.COREAI
CAUSES_BY_CULPRIT = causes.COREAI_BY_CULPRIT


list_rewrites = coreai_rewrites.list_rewrites


def gist(text: str) -> str | None:
    """The complaint, without its long location, its types or the number of a node."""
    line = re.sub(r"\bdtype [su]i", "dtype i", text.partition("\n")[0])
    for noise in (
        r"^.*#(aicode\.)?debuginfo\.location.*>: ",
        r"tensor<[^>]*>",
        r"^\w+(?= has an invalid shape)",
        r"(_\d+)?\[\d+\](?=: )",
        r"'[\w.]+' (?=op operand #)|(?<=op operand #\d must be) .*",
        r"^\w+: (?=dtype i\d+ vs f)",
        r"\(loc: unknown, error: |StaticCoreAIRuntime[.\w]*\.",
    ):
        line = re.sub(noise, "", line).strip()
    return line if line != text.partition("\n")[0] else None


def version() -> str:
    own = [f"{name} {package_version(name)}" for name in ("coreai-torch", "coreai-core")]
    return ", ".join([*own, release()])


def culprit(localization: Localization) -> str | None:
    return isolate(localization, decompose)


def compile(exported: Any) -> Any:
    """The converter names its outputs after their nodes, and a repeated one only once."""
    phase("import")
    decomposed = decompose(exported)
    returned = decomposed.graph.output_node().args[0]
    outputs = [(node.name, node.meta["val"].dtype == torch.int64) for node in returned]
    program = TorchConverter().add_exported_program(decomposed).to_coreai()
    observe(report_lowerings, decomposed)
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
    narrow = [NDArray(each) for each in narrowed(inputs)]
    got = asyncio.run(infer(asset, dict(zip(names, narrow, strict=True))))
    return [
        got[name].astype("int64") if is_wide and got[name].dtype == "int32" else got[name]
        for name, is_wide in outputs
    ]


QUOTED_RUN = """\
async def run(inputs):  # on macOS, USE_LOCAL_COREAI=1 selects the runtime that Linux has
    async with program.save_asset(pathlib.Path(tempfile.mkdtemp(), "m.aimodel")).executable() as m:
        outputs = await m.load_function("main")(inputs)
        return [outputs[name].numpy().copy() for name in exported.graph_signature.user_outputs]"""


def quote(program: Program) -> Calls:
    arrays = [f"NDArray({each})" for each in narrowed_arrays_of(program)]
    return Calls(
        [
            "exported = exported.run_decompositions(get_decomp_table())",
            "program = TorchConverter().add_exported_program(exported).to_coreai()",
        ],
        [f"{program.unpacked} = asyncio.run(run({feeds_text(program.inputs, arrays)}))"],
        [
            "from coreai.runtime import NDArray",
            "from coreai_torch import TorchConverter, get_decomp_table",
        ],
        definition=QUOTED_RUN,
        narrowed={"int64": "int32"},
    )
