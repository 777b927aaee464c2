"""The Relax pipelines that the option `pipeline` names."""

from __future__ import annotations

import os
from typing import Any

import tvm
from tvm import relax

# Those that users add before fusion. AdjustMatmulOrder and ExpandMatmulOfSum are left out, since
# they hold only for real numbers.
GRAPH_REWRITES = (
    "CanonicalizeBindings",
    "FoldBatchnormToConv2D",
    "DecomposeOpsForInference",
    "EliminateCommonSubexpr",
    "RemoveRedundantReshape",
    "ReorderTakeAfterMatmul",
    "CombineParallelMatmul",
    "ReorderPermuteDimsAfterConcat",
    "CanonicalizeBindings",
    "FuseTransposeMatmul",
    "DeadCodeElimination",
)


def scheduling(target: Any) -> list[Any]:
    """TVM writes vector and parallel loops only by a schedule. DLight's need no tuning."""
    from tvm.s_tir import dlight

    # The pool of threads reads these when the first parallel loop starts it.
    os.environ.update(TVM_NUM_THREADS="3", TVM_BIND_THREADS="0")
    return [
        *relax.backend.cpu_generic.library_dispatch_passes(target),
        *relax.backend.cpu_generic.legalize_passes(target),
        dlight.ApplyDefaultSchedule(dlight.cpu.GEMV(), dlight.cpu.Reduction()),
    ]


def relax_pipeline(pipeline: str, layout: str, target: Any) -> Any:
    """The plain one neither fuses nor folds. A GPU needs its own, which fuses and schedules."""
    passes = [getattr(relax.transform, name)() for name in GRAPH_REWRITES if pipeline != "plain"]
    if layout == "NHWC":
        passes.append(relax.transform.ConvertLayout({"relax.nn.conv2d": ["NHWC", "OHWI"]}))
    if pipeline == "fusing" or target.kind.name != "llvm":
        passes.append(relax.get_default_pipeline(target))
    else:
        passes += scheduling(target) if pipeline == "scheduled" else []
        passes.append(relax.get_pipeline("default_build"))
    return tvm.transform.Sequential(passes)


def quoted_passes(pipeline: str, layout: str, device: str) -> list[str]:
    """The same as a script has it, where `T` is relax.transform."""
    passes = [f"T.{name}()" for name in GRAPH_REWRITES if pipeline != "plain"]
    if layout == "NHWC":
        passes.append('T.ConvertLayout({"relax.nn.conv2d": ["NHWC", "OHWI"]})')
    if pipeline == "fusing" or device != "cpu":
        return [*passes, "relax.get_default_pipeline(target)"]
    if pipeline == "scheduled":
        passes += [
            "*relax.backend.cpu_generic.library_dispatch_passes(target)",
            "*relax.backend.cpu_generic.legalize_passes(target)",
            "dlight.ApplyDefaultSchedule(dlight.cpu.GEMV(), dlight.cpu.Reduction())",
        ]
    return [*passes, 'relax.get_pipeline("default_build")']
