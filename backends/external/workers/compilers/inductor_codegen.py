"""Telling features of the code that Inductor generates for the CPU."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .inductor_watch import VECTORIZATION, Part, is_removed, note, wrap

# In the C++ of one nest of loops.
LOOP_FEATURES = {
    "openmp_loop": r"#pragma omp for",
    "openmp_collapsed_loops": r"#pragma omp for.* collapse\(",
    "parallel_reduction": r"tmp_acc\d+\w*_arr\[tid\]",
    "reduction": r"\btmp_acc\d",
    "vector_loop": r"at::vec::",
    "vector_reduction": r"\btmp_acc\d+_vec",
    "vector_tail": r"if\(C10_UNLIKELY\(.*\s*\{\s*(?!\s|for ).*at::vec::",
    "scalar_tail": r"\bx\d+_tail\b",
    "vector_mask": r"VecMask",
    "vector_of_several_registers": r"VectorizedN<\w+, ?[2-9]",
    "vector_gather_or_scatter": r"\btmpbuf\b",
    "tile_2d": r"transpose_mxn",
    "local_buffer": r"local_buffer_data",
    "in_place_buffer": r"in_out_ptr",
    "masked_load": r"auto tmp\d+ = \[&\]\s*\{\s*auto",
    "indirect_index": r"index out of bounds",
    "modular_index": r"div_floor_integer\(static_cast|\) % static_cast",
    "dynamic_size": r"\bks\d",
    "atomic_add": r"atomic_add",
    "welford_reduction": r"welford_combine",
    "cascade_sum": r"cascade_sum",
    "index_reduction": r"arg(?:max|min)_combine",
}
FUSION, OUTER_LOOP_FUSION, BUFFER_REUSE = "fusion", "outer_loop_fusion", "buffer_reuse"
# The classes that write a step of the wrapper, which calls the kernels.
STEPS = {
    "fallback_kernel": "ir:FallbackKernel",
    "library_kernel": "ir:ExternKernelOut",
    "scatter_fallback": "ir:ScatterFallback",
    "index_put_fallback": "ir:IndexPutFallback",
    "scalar_from_data": "ir:DynamicScalar",
    "run_time_assertion": "ir:AssertScalar",
    BUFFER_REUSE: "codegen.wrapper:ReuseLine",
}


def origins_of(buffers: Iterable[Any]) -> list[Any]:
    return [node for each in buffers for node in getattr(each, "origins", ())]


def watch_loops(write: Callable[..., None], group: Any, kernel: Any, nodes: Sequence[Any]) -> None:
    lines = getattr(getattr(group, "loops_code", None), "_lines", [])
    count = len(lines)
    write(group, kernel, nodes)
    text = "\n".join(str(getattr(line, "line", line)) for line in lines[count:])
    features = [name for name, pattern in LOOP_FEATURES.items() if re.search(pattern, text)]
    features += [FUSION] * (len(nodes) > 1)
    features += [OUTER_LOOP_FUSION] * (type(kernel).__name__ == "OuterLoopFusedKernel")
    origins = origins_of(getattr(each, "node", None) for each in nodes)
    for name in features:
        note(Part("codegen", name), origins)


def watch_step(name: str, write: Callable[..., Any], step: Any, *args: Any, **kwargs: Any) -> Any:
    note(Part("codegen", name), origins_of([getattr(step, "reused_as", step)]))
    return write(step, *args, **kwargs)


def watch_kernel(generate: Callable[..., Any], kernel: Any, *args: Any, **kwargs: Any) -> Any:
    if is_removed(VECTORIZATION):
        kernel.picked_vec_isa = None
    return generate(kernel, *args, **kwargs)


def start() -> set[str]:
    """Returns the names."""
    wrap("torch._inductor.codegen.cpp:CppKernelProxy.codegen_functions", watch_kernel)
    names = {
        name
        for name, kind in STEPS.items()
        if wrap(f"torch._inductor.{kind}.codegen", functools.partial(watch_step, name))
    }
    if wrap("torch._inductor.codegen.cpp:KernelGroup.finalize_kernel", watch_loops):
        names |= {*LOOP_FEATURES, FUSION, OUTER_LOOP_FUSION}
    return names
