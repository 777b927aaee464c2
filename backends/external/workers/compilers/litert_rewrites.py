"""The builtin operators of a converted LiteRT model, and the activations that are fused in them."""

from __future__ import annotations

from typing import Any

from ai_edge_litert import schema_py_generated as schema

from ..hooks import fired


def names_of(enumeration: type) -> dict[int, str]:
    return {number: name for name, number in vars(enumeration).items() if name.isupper()}


OPERATORS = names_of(schema.BuiltinOperator)
ACTIVATIONS = {n: name for n, name in names_of(schema.ActivationFunctionType).items() if n}


def list_rewrites() -> dict[str, list[str]]:
    return {"operator": list(OPERATORS.values()), "activation": list(ACTIVATIONS.values())}


def read_model(content: bytes) -> Any:
    return schema.ModelT.InitFromPackedBuf(content)


def operator_name(model: Any, operator: Any) -> str:
    code = model.operatorCodes[operator.opcodeIndex]
    return OPERATORS[max(code.builtinCode, code.deprecatedBuiltinCode)]


def report_operators(content: bytes) -> None:
    model = read_model(content)
    for operator in (each for graph in model.subgraphs for each in graph.operators or ()):
        fired(operator_name(model, operator), "operator")
        if activation := getattr(operator.builtinOptions, "fusedActivationFunction", 0):
            fired(ACTIVATIONS[activation], "activation")
