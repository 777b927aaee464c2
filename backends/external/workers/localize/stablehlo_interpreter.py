"""The reference interpreter of the StableHLO specification, which comes with jaxlib."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo

from ..frontends.arrays import numpy_dtype
from ..frontends.stablehlo_modules import context, main_of, operations, parsed, set_results

DTYPES = {
    "i1": "bool",
    "ui8": "uint8",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "bf16": "bfloat16",
}


@functools.cache
def chlo_expander() -> Any:
    stablehlo.register_stablehlo_passes()
    return passmanager.PassManager.parse("builtin.module(func.func(chlo-legalize-to-stablehlo))")


def copy_what_is_scattered_into(module: Any) -> None:
    """The interpreter's scatter writes to its operand, which others may still read."""
    for each in operations(module):
        if each.name == "stablehlo.scatter":
            with ir.InsertionPoint(each):
                each.operands[0] = stablehlo.convert(each.operands[0].type, each.operands[0])


def readable(value: Any) -> Any:
    """The bindings cannot read the elements of a half type."""
    if not str(value.type.element_type).endswith("f16"):
        return value
    return stablehlo.convert(ir.RankedTensorType.get(value.type.shape, ir.F32Type.get()), value)


def attribute_of(array: Any, of_type: Any) -> Any:
    elements = (
        str(array.tolist()).lower() if array.dtype == bool else f'"0x{array.tobytes().hex()}"'
    )
    return ir.Attribute.parse(f"dense<{elements if array.size else ''}> : {of_type}")


def array_of(attribute: Any, of_type: Any) -> Any:
    dtype = numpy_dtype(DTYPES[str(of_type.element_type)])
    return np.array(list(attribute)).astype(dtype).reshape(of_type.shape)


def interpreted(text: str, inputs: Sequence[Any]) -> list[Any]:
    module = parsed(text)
    signature, end = main_of(module).type, [*main_of(module).entry_block.operations][-1]
    with context(), ir.Location.unknown():
        with ir.InsertionPoint(end):
            results = [readable(each) for each in end.operands]
        set_results(module, results)
        chlo_expander().run(module.operation)
        copy_what_is_scattered_into(module)
        arguments = list(map(attribute_of, inputs, signature.inputs))
        return list(map(array_of, stablehlo.eval_module(module, arguments), signature.results))
