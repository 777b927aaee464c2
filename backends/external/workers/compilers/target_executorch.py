"""`executorch`: ExecuTorch's lowering, and its runtime with the kernels that the package has."""

from __future__ import annotations

import re
from importlib.metadata import version as package_version
from typing import Any

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import ExecutorchBackendConfig, to_edge_transform_and_lower
from executorch.extension.pybindings import portable_lib
from executorch.runtime import Runtime

from ..frontends.arrays import from_numpy, to_numpy
from ..frontends.tensors import from_argument, release, to_array
from ..frontends.torch_script import has_layout
from ..hooks import keep, observe, phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from ..reproducer.calls import Calls, Program
from ..runtime.protocol import Argument
from . import executorch_limits, executorch_rewrites
from .executorch_log import explained_by_log, first_complaint
from .executorch_rewrites import report_kernels

TAKES = "export"
ARRAYS = True
NEEDS_BOUNDS = True
OPTIONS = {"delegate": ("none", "xnnpack"), "reinplace": ("off", "on")}
VARIED_OPTIONS = (("delegate", "xnnpack", 40), ("reinplace", "on", 15))
LIMITS = executorch_limits.LIMITS


list_rewrites = executorch_rewrites.list_rewrites


def start(**_: str) -> None:
    """A first lowering builds tables, and forked workers should find that done."""
    portable_lib._unsafe_reset_threadpool(1)
    for delegate in OPTIONS["delegate"]:
        lower(torch.export.export(torch.nn.ReLU(), (torch.ones(2),)), delegate).to_executorch()


def gist(text: str) -> str | None:
    """A guard's expression differs with every slice, but what needs the guard does not."""
    if text.startswith("Could not guard on data-dependent expression"):
        cause = re.search(r"Caused by: .*?([\w.]+):\d+ in (\w+)", text)
        return f"Could not guard on data (in {cause[1]}: {cause[2]})" if cause else None
    return first_complaint(text)


def version() -> str:
    return f"executorch {package_version('executorch')}, {release()}"


def culprit(localization: Localization) -> str | None:
    return isolate(localization, executorch_limits.decompose)


def lower(exported: Any, delegate: str) -> Any:
    partitioners = [XnnpackPartitioner()] if delegate == "xnnpack" else []
    return to_edge_transform_and_lower(exported, partitioner=partitioners)


def compile(exported: Any, delegate: str, reinplace: str) -> Any:
    phase("import")
    edge = lower(exported, delegate)
    keep("edge.py", lambda: str(edge.exported_program()))
    phase("compile")
    program = edge.to_executorch(ExecutorchBackendConfig(run_reinplace_pass=reinplace == "on"))
    observe(report_kernels, program)
    data = program.buffer
    phase("load")
    with explained_by_log():
        loaded = Runtime.get().load_program(data)
        method = loaded.load_method("forward")
    return method, exported.example_inputs[0], loaded  # a method does not keep its program's data


def tensor_like(array: Any, example: torch.Tensor) -> torch.Tensor:
    """A program takes each input in the order of axes that it was exported with."""
    tensor = from_argument(Argument(from_numpy(array), None))
    if example.is_contiguous():
        return tensor
    return torch.empty_permuted(tensor.shape, example.dim_order(), dtype=tensor.dtype).copy_(tensor)


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    method, examples, _ = compiled
    tensors = list(map(tensor_like, inputs, examples))
    with explained_by_log():
        outputs = method.execute(tensors)
    return [to_numpy(to_array(each)) for each in outputs]


def quote(program: Program, delegate: str, reinplace: str) -> Calls:
    names, imports = "to_edge_transform_and_lower", ["from executorch.runtime import Runtime"]
    partitioner = config = ""
    if delegate == "xnnpack":
        partitioner = ", partitioner=[XnnpackPartitioner()]"
        imports.append(f"from {XnnpackPartitioner.__module__} import XnnpackPartitioner")
    if reinplace == "on":
        config = "ExecutorchBackendConfig(run_reinplace_pass=True)"
        names = f"ExecutorchBackendConfig, {names}"
    inputs = ", ".join(x + ".clone()" * has_layout(program, x) for x in program.inputs)
    return Calls(
        [
            f"edge = to_edge_transform_and_lower(exported{partitioner})",
            f"program = Runtime.get().load_program(edge.to_executorch({config}).buffer)",
        ],
        [f'{program.unpacked} = program.load_method("forward").execute([{inputs}])'],
        [*imports, f"from executorch.exir import {names}"],
        gives_tensors=True,
    )
