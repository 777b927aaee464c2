"""What ONNX Runtime documents that it lacks."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import onnx
import onnxruntime as ort

from ..frontends.onnx_nodes import element_types, has_node_on
from ..runtime.limits import Attempt, Limit
from .ort_common import CPU

STATUS = r"\w+: \[ONNXRuntimeError\] : \d+ : "
# This is fused before kernels are looked for, so it stands for a part that has none either.
FUSED_FROM = {"Gemm": ("MatMul", "Add")}
OPEN_ENDED = 2**31 - 1
SCATTER_DTYPES = {"MLFloat16": "float16", "BFloat16": "bfloat16"}


@functools.cache
def cpu_kernels() -> list[Any] | None:
    """Every provider leaves to the CPU what it lacks. None if this build does not list them."""
    listing = getattr(ort.capi._pybind_state, "get_all_opkernel_def", None)
    return (
        [each for each in listing() if each.provider == CPU and not each.domain]
        if listing
        else None
    )


def opset_of(model: Any) -> int:
    return int(next(each.version for each in model.opset_import if each.domain in ("", "ai.onnx")))


def bound_types(node: Any, schema: Any, types: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Such as ("T", "tensor(float)")."""
    for names, formals in ((node.input, schema.inputs), (node.output, schema.outputs)):
        for name, formal in zip(names, formals, strict=False):
            if types.get(name):
                yield (
                    formal.type_str,
                    f"tensor({onnx.TensorProto.DataType.Name(types[name]).lower()})",
                )


def serves(kernel: Any, version: int) -> bool:
    """A kernel without a last version serves only its first: a later one may mean another thing."""
    first, last = kernel.version_range
    return bool(first == version or first < version <= last < OPEN_ENDED)


def has_kernel(node: Any, schema: Any, types: Mapping[str, int]) -> bool:
    """Where there is none for float16, it casts to float."""
    bound = list(bound_types(node, schema, types))
    widened = [(key, kind.replace("(float16)", "(float)")) for key, kind in bound]
    return any(
        all(kind in kernel.type_constraints.get(key, [kind]) for key, kind in wanted)
        for kernel in cpu_kernels() or ()
        if kernel.op_name == node.op_type and serves(kernel, schema.since_version)
        for wanted in (bound, widened)
    )


def expansion(node: Any, schema: Any, types: Mapping[str, int]) -> set[str]:
    """The operators by which ONNX defines this one. They stand in for a missing kernel."""
    if any(each.type == each.GRAPH for each in node.attribute):  # its body is the model's own
        return set()
    if schema.has_context_dependent_function:
        inputs = [
            onnx.helper.make_tensor_type_proto(types.get(name, 0), None) for name in node.input
        ]
        body = schema.get_context_dependent_function_with_opset_version(
            schema.context_dependent_function_opset_versions[-1],
            node.SerializeToString(),
            [each.SerializeToString() for each in inputs],
        )
    elif schema.has_function:
        body = schema.get_function_with_opset_version(schema.function_opset_versions[-1])
    else:
        return set()
    return {each.op_type for each in onnx.FunctionProto.FromString(body).node}


def lacks_kernel(match: re.Match[str], model: Any) -> bool:
    """A node that an optimizer has made, and that has no kernel, is that optimizer's bug."""
    types = element_types(model)
    for node in model.graph.node:
        schema = onnx.defs.get_schema(node.op_type, opset_of(model))
        if not has_kernel(node, schema, types) and (
            node.op_type in (match[1], *FUSED_FROM.get(match[1], ()))
            or match[1] in expansion(node, schema, types)
        ):
            return True
    return False


def lacks_reduction(match: re.Match[str], model: Any) -> bool:
    reduces = any(
        (node.op_type, each.name, each.s.decode()) == (match[2], "reduction", match[3])
        for node in model.graph.node
        for each in node.attribute
    )
    return reduces and has_node_on(model, match[2], SCATTER_DTYPES.get(match[1], match[1]))


def limits(model_of: Callable[[Any], Any]) -> list[Limit]:
    """`model_of` makes the ONNX model of what the target was given."""

    def limit(pattern: str, phase: str, holds: Callable[[re.Match[str], Any], bool]) -> Limit:
        def applies(match: re.Match[str], attempt: Attempt) -> bool:
            return holds(match, model_of(attempt.model()))

        return Limit(STATUS + pattern, (phase,), applies)

    return [
        limit(
            r"NOT_IMPLEMENTED : Could not find an implementation for (\w+)\(",
            "compile",
            lacks_kernel,
        ),
        limit(
            r".* (\w+) data type is not supported with (Scatter\w+) .* reduction is '(\w+)'",
            "run",
            lacks_reduction,
        ),
        # The model is newer than this release.
        limit(
            r".*Opset (\d+) is under development.* is till opset (\d+)",
            "compile",
            lambda match, model: opset_of(model) == int(match[1]) > int(match[2]),
        ),
        limit(
            r".*Unsupported model IR version: (\d+), max supported IR version: (\d+)",
            "compile",
            lambda match, model: bool(model.ir_version == int(match[1]) > int(match[2])),
        ),
    ]
