"""Which of TVM's passes have changed a module, and which Relax operators they have lowered."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import tvm
import tvm_ffi
from tvm import relax

from ..hooks import fired
from .rewrite_lists import by_reason

# The passes of the pipelines, by why no case on a CPU can make them change a module.
PASSES = {
    "": """
        CanonicalizeBindings FoldBatchnormToConv2D DecomposeOps EliminateCommonSubexpr
        RemoveRedundantReshape ReorderTakeAfterMatmul CombineParallelMatmul
        ReorderPermuteDimsAfterConcat FuseTransposeMatmul DeadCodeElimination ConvertLayout
        ApplyDefaultSchedule DispatchSortScan LegalizeOps AnnotateTIROpPattern FoldConstant FuseOps
        FuseTIR RewriteDataflowReshape ToNonDataflow RemovePurityChecking CallTIRRewrite
        StaticPlanBlockMemory LowerAllocTensor KillAfterLastUse LowerRuntimeBuiltin
        ComputePrimValue VMShapeLower AttachGlobalSymbol
        BindTarget CanonicalizeLoop LowerInitBlock PlanAndUpdateBufferAllocationLocation
        ConvertBlocksToOpaque CompactBufferAllocation LowerMatchBuffer StmtSimplify
        AnnotateIrregularLoop LowerOpaqueBlock FlattenBuffer BF16ComputeLegalize NarrowDataType
        LoopPartition VectorizeLoop StorageRewrite HoistIfThenElse UnrollLoop
        RenormalizeSplitPattern RemoveNoOp RewriteUnsafeSelect CommonSubexprElim AnnotateEntryFunc
        MakePackedAPI FP8StorageLegalize BF16StorageLegalize LowerTVMBuiltin LowerIntrin
    """,
    "GPU only": """
        RewriteCUDAGraph LowerCrossThreadReduction LiftThreadBinding ManifestSharedMemoryLocalStage
        LowerAutoCopy UnifyThreadBinding InjectPermutedLayout TransformMmaBufferLayout ThreadSync
        InferFragment LowerThreadAllreduce MergeSharedMemoryAllocations SplitHostDevice
    """,
    "Hexagon only": "LowerVtcmAlloc",
    "needs an annotation that only a hand-written schedule has": """
        InjectSoftwarePipeline InjectVirtualThread InjectDoubleBuffer
    """,
    "quantization": "FP8ComputeLegalize",
    "random numbers have no right answer": "DispatchSampling",
    "a check that changes nothing": "VerifyMemory VerifyVTCMLimit",
}
# These only run other passes, or sort functions into modules.
CONTAINERS = ("sequential", "_pipeline", "Filter")
LOWERING_PASSES = ("LegalizeOps", "DispatchSortScan")
# Lowered by the second of those, and not by a rule of their own.
DISPATCHED = ("argsort", "cumprod", "cumsum", "sort", "topk")
# By how their names start.
OPERATORS_OUT_OF_SCOPE = {
    ("ccl.", "dist."): "needs several devices",
    ("grad.",): "only TVM's own Gradient pass makes it",
    ("inspect.",): "no front end makes it",
    ("quantize", "dequantize"): "quantization",
}


def has_lowering(operator: str) -> bool:
    rule = tvm.ir.Op.get(f"relax.{operator}").get_attr("FLegalize")
    return rule is not None or operator in DISPATCHED


def list_rewrites() -> dict[str, dict[str, str]]:
    names = [name for name in map(str, tvm.ir.Op.list_op_names()) if name.startswith("relax.")]
    reasons = OPERATORS_OUT_OF_SCOPE.items()
    lowerings = {
        name: next((reason for starts, reason in reasons if name.startswith(starts)), "")
        for name in filter(has_lowering, (each.removeprefix("relax.") for each in names))
    }
    return {"pass": by_reason(PASSES), "lowering": lowerings}


def functions_of(module: Any) -> dict[str, Any]:
    """While these are held, a pass cannot change one of them in place."""
    return {str(name.name_hint): function for name, function in module.functions.items()}


def operators_in(functions: dict[str, Any]) -> set[str]:
    parts: list[Any] = []
    for function in functions.values():
        if isinstance(function, relax.Function):
            relax.analysis.post_order_visit(function, parts.append)
    names = {str(each.name) for each in parts if isinstance(each, tvm.ir.Op)}
    return {name.removeprefix("relax.") for name in names if name.startswith("relax.")}


@tvm.instrument.pass_instrument
class Watcher:
    """The passes that a pass runs count as that pass."""

    def __init__(self) -> None:
        self.depth = 0
        self.before: dict[str, Any] = {}

    def run_before_pass(self, module: Any, info: Any) -> None:
        if name_of(info) not in CONTAINERS:
            self.depth += 1
            if self.depth == 1:
                self.before = functions_of(module)

    def run_after_pass(self, module: Any, info: Any) -> None:
        name = name_of(info)
        if name not in CONTAINERS:
            self.depth -= 1
            if self.depth == 0:
                report(name, self.before, functions_of(module))


def name_of(info: Any) -> str:
    return str(info.name).rpartition(".")[2]


def is_unchanged(old: Any, new: Any) -> bool:
    """Many passes rebuild a function as it was."""
    return bool(old.same_as(new) or tvm_ffi.structural_equal(old, new, map_free_vars=True))


def report(name: str, before: dict[str, Any], after: dict[str, Any]) -> None:
    if before.keys() == after.keys() and all(is_unchanged(before[f], after[f]) for f in after):
        return
    fired(name, "pass")
    if name in LOWERING_PASSES:
        for operator in filter(has_lowering, operators_in(before) - operators_in(after)):
            fired(operator, "lowering")


@contextlib.contextmanager
def watch_passes() -> Iterator[None]:
    with tvm.transform.PassContext(instruments=[Watcher()]):
        yield
