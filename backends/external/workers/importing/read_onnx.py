"""An ONNX model. Its outputs come from ONNX Runtime, with no optimization."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import onnx.defs
import onnx.helper
import onnx.inliner
import onnx.shape_inference

from ..compilers.ort_common import version
from ..frontends.arrays import from_numpy
from . import onnx_layers, onnx_math, onnx_moves, onnx_recurrent
from .draft import DTYPES, CannotImportError, Check, Declaration, Draft, DraftRun, Names, names_in
from .onnx_graph import Graph, Rule, add_node
from .onnx_samples import declared_dims, free_inputs, sample

RULES = {**onnx_math.RULES, **onnx_moves.RULES, **onnx_layers.RULES, **onnx_recurrent.RULES}
OLDEST_OPSET = 7


def rule_for(node: Any) -> Rule | None:
    return RULES.get(node.op_type) if node.domain in ("", "ai.onnx") else None


def has_body(op: str) -> bool:
    schema = onnx.defs.get_schema(op) if onnx.defs.has(op) else None
    return bool(schema and (schema.has_function or schema.has_context_dependent_function))


def load(path: Path) -> Any:
    try:
        model = onnx.load(path)
    except Exception as error:
        raise CannotImportError(f"onnx.load refuses it: {error}") from error
    opsets = [each.version for each in model.opset_import if each.domain in ("", "ai.onnx")]
    if not model.graph.output or max(opsets, default=0) < OLDEST_OPSET:
        raise CannotImportError(f"it is no ONNX model of opset {OLDEST_OPSET} or later")
    return model


def with_types(model: Any) -> Any:
    """The inliner wants one for every value, initializers included."""
    typed = onnx.shape_inference.infer_shapes(model)
    for each in typed.graph.initializer:
        info = onnx.helper.make_tensor_value_info(each.name, each.data_type, each.dims)
        typed.graph.value_info.append(info)
    return typed


def decomposed(model: Any) -> Any:
    """With the bodies of its own functions, and of ONNX's that have no rule, in place of calls."""
    model = onnx.inliner.inline_local_functions(model) if model.functions else model
    lacking = {node.op_type for node in model.graph.node if not node.domain and not rule_for(node)}
    functions = [("", op) for op in sorted(lacking) if has_body(op)]
    if not functions:
        return model
    try:
        return onnx.inliner.inline_selected_functions(
            with_types(model), functions, inline_schema_functions=True
        )
    except RuntimeError:  # they are then named as lacking
        return model


def declare(graph: Graph, name: str, dims: Sequence[int | str]) -> Declaration:
    dtype = str(graph.samples(name)[0].dtype)
    if dtype not in DTYPES:
        raise CannotImportError(f"a case has no tensors of {dtype}, as {name!r} is")
    return Declaration(graph.variable(name), dtype, dims, name in graph.constants)


def declarations(model: Any, graph: Graph, used: set[str]) -> dict[str, Declaration]:
    """By ONNX's names. A dynamic size has one name for each course that it takes over the runs."""
    declared, names = {}, Names()
    sizes: dict[tuple[Any, ...], str] = {}
    for port in free_inputs(model.graph):
        by_axis = zip(*(each.shape for each in graph.samples(port.name)), strict=True)
        dims = [
            dim
            if isinstance(dim, int)
            else sizes.get((dim, own)) or sizes.setdefault((dim, own), names.new(dim))
            for dim, own in zip(declared_dims(port), by_axis, strict=True)
        ]
        if graph.variable(port.name) in used:
            declared[port.name] = declare(graph, port.name, dims)
    for name, array in graph.constants.items():
        if graph.variables.get(name) in used:
            declared[name] = declare(graph, name, array.shape)
    return declared


def read(start: Mapping[str, Any], check: Check) -> Draft:
    if start["pick"] > 1:
        raise CannotImportError("--pick: a model is one program")
    path = Path(start["path"])
    model = decomposed(load(path))
    graph = Graph(model, sample(model, path))
    for node in model.graph.node:
        add_node(graph, node, rule_for(node))
    outputs = [each.name for each in model.graph.output]
    program = graph.program(outputs)
    declared = declarations(model, graph, names_in(program))
    constants = {
        name: from_numpy(graph.constants[name]) for name in declared.keys() & graph.constants
    }
    runs = [
        DraftRun(
            [constants.get(name) or from_numpy(values[name]) for name in declared],
            [from_numpy(values[name]) for name in outputs],
        )
        for values in graph.runs
    ]
    return Draft(list(declared.values()), program, runs, f"{version()}, unoptimized")
