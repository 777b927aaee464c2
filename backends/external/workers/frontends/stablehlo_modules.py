"""StableHLO modules, by way of the MLIR bindings that come with JAX."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from jax.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo

from .arrays import numpy_dtype

DTYPES = {
    "i1": "bool",
    "ui8": "uint8",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "bf16": "bfloat16",
}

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


def up_to(text: str, last: int) -> str:
    """The module that returns the results of that operation instead."""
    module = parsed(text)
    main, results = main_of(module), list(operations(module)[last].results)
    with context(), ir.Location.unknown():
        [*main.entry_block.operations][-1].erase()
        ir.Operation.create("func.return", operands=results, ip=ir.InsertionPoint(main.entry_block))
        signature = ir.FunctionType.get(main.type.inputs, [each.type for each in results])
        main.attributes["function_type"] = ir.TypeAttr.get(signature)
    return str(module)


def attribute_of(array: Any, of_type: Any) -> Any:
    elements = f'"0x{array.tobytes().hex()}"'
    if array.dtype == bool:
        elements = str(array.tolist()).lower()
    return ir.Attribute.parse(f"dense<{elements if array.size else ''}> : {of_type}", context())


def array_of(attribute: Any) -> Any:
    dtype = numpy_dtype(DTYPES[str(attribute.type.element_type)])
    return np.array(list(attribute)).astype(dtype).reshape(attribute.type.shape)


@functools.cache
def chlo_expander() -> Any:
    stablehlo.register_stablehlo_passes()
    pipeline = "builtin.module(func.func(chlo-legalize-to-stablehlo))"
    return passmanager.PassManager.parse(pipeline, context())


def interpreted(text: str, inputs: Sequence[Any]) -> list[Any]:
    """By the specification's reference interpreter, which knows no CHLO."""
    module = parsed(text)
    chlo_expander().run(module.operation)
    arguments = list(map(attribute_of, inputs, main_of(module).type.inputs))
    return [array_of(each) for each in stablehlo.eval_module(module, arguments)]
