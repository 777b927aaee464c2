"""StableHLO modules, by way of the MLIR bindings that come with JAX."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from jax.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir

context = functools.cache(make_ir_context)


def parsed(text: str) -> Any:
    """Raises unless the module passes the verifier."""
    return ir.Module.parse(text, context())


def main_of(module: Any) -> Any:
    return module.body.operations[0]


def result_count(module: Any) -> int:
    return len(main_of(module).type.results)


def operations(module: Any) -> list[Any]:
    """Those of `main`, without its `return`."""
    return [each.operation for each in main_of(module).entry_block.operations][:-1]


def set_results(module: Any, results: Sequence[Any]) -> None:
    main = main_of(module)
    [*main.entry_block.operations][-1].erase()
    ir.Operation.create("func.return", operands=results, ip=ir.InsertionPoint(main.entry_block))
    signature = ir.FunctionType.get(main.type.inputs, [each.type for each in results])
    main.attributes["function_type"] = ir.TypeAttr.get(signature)


def up_to(text: str, last: int) -> str:
    """The module that returns the results of that operation instead."""
    module = parsed(text)
    with context(), ir.Location.unknown():
        set_results(module, list(operations(module)[last].results))
    return str(module)
