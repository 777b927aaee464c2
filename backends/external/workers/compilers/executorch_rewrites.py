"""The kernels that an ExecuTorch program calls, and the operators that it hands to XNNPACK."""

from __future__ import annotations

from typing import Any

from executorch.backends.xnnpack.partition.config import ALL_PARTITIONER_CONFIGS
from executorch.exir.lowered_backend_module import get_lowered_backend_modules
from executorch.runtime import Runtime

from ..frontends.fx_nodes import calls_in
from ..hooks import fired


def list_rewrites() -> dict[str, dict[str, str]]:
    kernels = Runtime.get().operator_registry.operator_names
    delegated = [each.target_name for each in ALL_PARTITIONER_CONFIGS]
    return {
        "kernel": {name: "" for name in kernels if name.startswith("aten::")},
        "xnnpack": {name: "quantization" if "quant" in name else "" for name in delegated},
    }


def report_kernels(program: Any) -> None:
    for operator in program.executorch_program.execution_plan[0].operators:
        fired(".".join(filter(None, (operator.name, operator.overload))), "kernel")
    for module in get_lowered_backend_modules(program.exported_program().graph_module):
        for node in calls_in(module.original_module):
            fired(node.target.__name__.removeprefix("aten."), "xnnpack")
