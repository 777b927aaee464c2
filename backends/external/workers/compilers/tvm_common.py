"""What `tvm` and `tvm-onnx` share: from a Relax module onwards."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable
from typing import Any

import tvm
from tvm import relax

from ..hooks import keep, observed, phase
from ..reproducer.calls import Calls, Program
from .tvm_pipelines import quoted_passes, relax_pipeline
from .tvm_rewrites import watch_passes

OPTIONS = {
    "pipeline": ("plain", "fusing", "scheduled"),
    "layout": ("NCHW", "NHWC"),
    "cpu": ("generic", "host"),
    "device": ("cpu", "cuda"),
}
VARIED_OPTIONS = [
    ("pipeline", "fusing", 45),
    ("pipeline", "scheduled", 15, "large"),
    ("layout", "NHWC", 20),
    ("cpu", "host", 40),
]
# TVM compiles CUDA with --use_fast_math, and only its path through nvcc can do without.
WITHOUT_FAST_MATH = {"TVM_CUDA_COMPILE_MODE": "nvcc", "TVM_CUDA_NVCC_NO_FAST_MATH": "1"}


def start(device: str, **_: str) -> str | None:
    if device == "cuda" and not tvm.cuda().exist:
        return "device=cuda: TVM finds no CUDA device, or was built without CUDA"
    if device == "cuda" and not shutil.which("nvcc"):
        return "device=cuda: TVM needs nvcc on the PATH, to compile without --use_fast_math"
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


def target_for(cpu: str, device: str) -> Any:
    if device != "cpu":
        return tvm.target.Target.from_device(tvm.device(device))
    if cpu == "host":
        return tvm.target.Target({"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()})
    return tvm.target.Target("llvm")


def build(module: Any, pipeline: str, layout: str, cpu: str, device: str) -> Any:
    keep("module.relax.py", module.script)
    phase("compile")
    place, target = tvm.device(device), target_for(cpu, device)
    if device == "cuda":
        os.environ.update(WITHOUT_FAST_MATH)
    passes = relax_pipeline(pipeline, layout, target)
    with observed(watch_passes):
        executable = tvm.compile(module, target, relax_pipeline=passes)
    # Or an unwritten result would be whatever an earlier case has left in the pool.
    tvm.get_global_func("vm.builtin.memory_manager.clear")()
    return relax.VirtualMachine(executable, place), place


def call(compiled: Any, inputs: Iterable[Any]) -> list[Any]:
    machine, place = compiled
    returned = machine["main"](*[tvm.runtime.tensor(each, place) for each in inputs])
    # A result that TVM has made of sizes is a Shape or an int.
    outputs = returned if isinstance(returned, tvm.ir.Array) else [returned]
    return [each.numpy() if isinstance(each, tvm.runtime.Tensor) else each for each in outputs]


def quoted_target(cpu: str, device: str) -> str:
    if device != "cpu":
        return f"tvm.target.Target.from_device(tvm.{device}())"
    if cpu == "host":
        name = tvm.target.codegen.llvm_get_system_cpu()
        return f'tvm.target.Target({{"kind": "llvm", "mcpu": "{name}"}})'
    return 'tvm.target.Target("llvm")'


def quote_build(
    program: Program, frontend: str, importer: str, arrays: Iterable[str], **options: str
) -> Calls:
    """`importer` is the function of the module `frontend` that takes the program."""
    device = options["device"]
    imports = ["import tvm", "from tvm import relax"]
    imports.append(f"from tvm.relax.frontend.{frontend} import {importer}")
    target, pipeline, lines = quoted_target(options["cpu"], device), '"default_build"', []
    passes = quoted_passes(options["pipeline"], options["layout"], device)
    if len(passes) > 1 or device != "cpu":
        lines = [f"target = {target}", f"passes = tvm.transform.Sequential([{', '.join(passes)}])"]
        target, pipeline = "target", "passes"
        imports += ["from tvm.relax import transform as T"] * (len(passes) > 1)
        imports += ["from tvm.s_tir import dlight"] * ("dlight" in lines[1])
    lines += [
        f"mod = {importer}({program.name})",
        f"executable = tvm.compile(mod, {target}, relax_pipeline={pipeline})",
        f"vm = relax.VirtualMachine(executable, tvm.{device}())",
    ]
    place = "" if device == "cpu" else f", tvm.{device}()"
    tensors = ", ".join(f"tvm.runtime.tensor({each}{place})" for each in arrays)
    results = program.results if frontend == "onnx" else program.unpacked
    run = [f'{results} = vm["main"]({tensors})']
    settings = [f"os.environ.update({WITHOUT_FAST_MATH})"] * (device == "cuda")
    has_sizes = frontend == "onnx" and "Shape" in program.case.source

    def unwrap(name: str, dtype: str) -> str:
        if has_sizes and dtype == "int64":
            return f'({name}.numpy() if hasattr({name}, "numpy") else np.array({name}))'
        return f"{name}.numpy()"

    return Calls(lines, run, imports, settings, unwrap=unwrap)
