"""The setting grad=training: which inputs of a case require gradients."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import torch

from ..runtime.protocol import Case
from ..runtime.target import Target
from .tensors import state_of
from .torch_model import TrainedInput, make_model, takes_gradients, tensors_of


def marked(case: Case, places: Collection[int]) -> Case:
    inputs = [
        TrainedInput(each.name, each.dims, each.constant) if at in places else each
        for at, each in enumerate(case.inputs)
    ]
    return replace(case, inputs=inputs)


def unwritten_floats(case: Case) -> set[int]:
    """A leaf that requires a gradient may not be written, nor through an alias."""
    places = {at for at, each in enumerate(case.runs[0]) if "float" in each.array.dtype}
    passed = [at for at, declared in enumerate(case.inputs) if not declared.constant]
    model = make_model([case])
    for run in range(len(case.runs)):
        inputs = tensors_of(case, run)
        states = [state_of(each) for each in inputs]
        model(*inputs)
        triples = zip(passed, inputs, states, strict=True)
        places -= {at for at, each, old in triples if state_of(each) != old}
    return places


def differentiate(case: Case) -> None:
    """As AOTAutograd does, this takes a written input for one more output."""
    model = make_model([case])
    for run in range(len(case.runs)):
        inputs = tensors_of(case, run)
        ends = [each for each in (*model(*inputs), *inputs) if each.requires_grad]
        torch.autograd.backward(ends, [torch.ones_like(each) for each in ends])


def for_training(target: Target, case: Case) -> Case:
    """A case stays as it is if it takes gradients itself, or if eager PyTorch cannot train it."""
    if not target.is_built_in or target.options.get("grad") != "training" or takes_gradients(case):
        return case
    try:
        trained = marked(case, unwritten_floats(case))
        differentiate(trained)
    except Exception:
        return case
    return trained
