"""The Relax pipelines that the option `pipeline` names."""

from __future__ import annotations

import os
from typing import Any

import tvm
from tvm import relax


def graph_rewrites() -> list[Any]:
    """Those that users add before fusion.

    AdjustMatmulOrder and ExpandMatmulOfSum are left out, since they hold only for real numbers.
    """
    passes = relax.transform
    return [
        passes.CanonicalizeBindings(),
        passes.FoldBatchnormToConv2D(),
        passes.DecomposeOpsForInference(),
        passes.EliminateCommonSubexpr(),
        passes.RemoveRedundantReshape(),
        passes.ReorderTakeAfterMatmul(),
        passes.CombineParallelMatmul(),
        passes.ReorderPermuteDimsAfterConcat(),
        passes.CanonicalizeBindings(),
        passes.FuseTransposeMatmul(),
        passes.DeadCodeElimination(),
    ]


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
    passes = [] if pipeline == "plain" else graph_rewrites()
    if layout == "NHWC":
        passes.append(relax.transform.ConvertLayout({"relax.nn.conv2d": ["NHWC", "OHWI"]}))
    if pipeline == "fusing" or target.kind.name != "llvm":
        passes.append(relax.get_default_pipeline(target))
    else:
        passes += scheduling(target) if pipeline == "scheduled" else []
        passes.append(relax.get_pipeline("default_build"))
    return tvm.transform.Sequential(passes)
