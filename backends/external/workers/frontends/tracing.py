"""What PyTorch documents that its tracers, torch.compile and torch.export, do not do.

Such a limit holds only if the program has what it is about. For sizes, a tracer must also meet it
with no compiler behind it: a compiler has to cope with the sizes that the tracer hands on.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ..runtime.blame import causes, describe
from ..runtime.limits import Attempt, Limit
from ..runtime.protocol import Case
from .torch_model import make_model, takes_gradients, tensors_of

DATA_DEPENDENT = "a size or a number that only data decides"
DYNAMIC = "a dynamic size"
RESHAPES_INPUT = "a change of an input's shape or strides"
GRADIENT = "a gradient"

# Each message, and the trait of a program that can cause it.
TRACING_LIMITS = {
    r"Could not guard on data-dependent expression": DATA_DEPENDENT,
    r"Could not extract specialized integer from data-dependent expression": DATA_DEPENDENT,
    r"DataDependentOutputException: aten\.equal\b": DATA_DEPENDENT,
    r"Attempted to use `[\w.]+` with data-dependent output shape": DATA_DEPENDENT,
    r"Constraints violated": DYNAMIC,
    r"received a metadata mutation.*currently banned": RESHAPES_INPUT,
    r"Getting an inplace view on a graph input is not supported": RESHAPES_INPUT,
    r"Unsupported Tensor\.requires_grad_\(\) call": GRADIENT,  # in torch 2.11
}
INDEXING = ("aten.index", "aten.index_put", "aten.index_put_", "aten._index_put_impl_")


def depends_on_data(operator: Any, args: Sequence[Any]) -> bool:
    if str(operator.overloadpacket) in INDEXING:
        return any(each is not None and each.dtype in (torch.bool, torch.uint8) for each in args[1])
    return bool(
        {torch.Tag.dynamic_output_shape, torch.Tag.data_dependent_output} & {*operator.tags}
    )


class TraitFinder(TorchDispatchMode):
    def __init__(self, inputs: Sequence[torch.Tensor]) -> None:
        super().__init__()
        self.inputs = inputs
        self.traits: set[str] = set()

    def __torch_dispatch__(
        self, operator: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if depends_on_data(operator, args):
            self.traits.add(DATA_DEPENDENT)
        if torch.Tag.inplace_view in operator.tags and any(args[0] is x for x in self.inputs):
            self.traits.add(RESHAPES_INPUT)
        return operator(*args, **kwargs or {})


def traits_of(case: Case) -> set[str]:
    """As its runs show them in eager PyTorch."""
    is_dynamic = any(isinstance(dim, str) for each in case.inputs for dim in each.dims)
    traits = {DYNAMIC} if is_dynamic else set()
    traits |= {GRADIENT} if takes_gradients(case) else set()
    for run in range(len(case.runs)):
        model, inputs = make_model([case]), tensors_of(case, run)
        with TraitFinder([*inputs, *model.buffers()]) as finder:
            model(*inputs)
        traits |= finder.traits
    return traits


def fails_with(pattern: str, trace: Callable[[], object]) -> bool:
    try:
        trace()
    except Exception as error:
        return bool(re.match(pattern, describe(causes(error)[-1])))
    return False


def tracing_limits(cases: Sequence[Case], tracers: Sequence[Callable[[], object]]) -> list[Limit]:
    """Each of `tracers` traces the cases with PyTorch alone. Give none if that is what fails."""

    def applies(trait: str, match: re.Match[str], _: Attempt) -> bool:
        if not any(trait in traits_of(case) for case in cases):
            return False
        if not tracers or trait == RESHAPES_INPUT:
            return True
        return any(fails_with(match.re.pattern, trace) for trace in tracers)

    return [
        Limit(f"(?s).*?{text}", (), functools.partial(applies, trait))
        for text, trait in TRACING_LIMITS.items()
    ]
