"""A recorded call, followed by the backward pass that the script runs through it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from .draft import Names, names_in
from .recording import Recording
from .trace import TracedInput


def gradients_of(roots: Any, seeds: Any, tensors: Sequence[torch.Tensor]) -> Any:
    """The script's own backward pass comes next, so the graph must stay."""
    return torch.autograd.grad(roots, tensors, seeds, retain_graph=True, allow_unused=True)


def has_own_backward(forward: Recording) -> bool:
    """Whether a torch.autograd.Function lies between the call's inputs and its outputs."""
    seen = {None, *(each.tensor.grad_fn for each in forward.inputs)}
    waiting = {each.grad_fn for each in forward.live_outputs.values()} - seen
    while waiting:
        node = waiting.pop()
        if isinstance(node, torch.autograd.function.BackwardCFunction):
            return True
        seen.add(node)
        waiting |= {earlier for earlier, _ in node.next_functions} - seen
    return False


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names)}{',' * (len(names) == 1)}"


def with_gradients(forward: Recording, roots: Any, root_seeds: Any) -> Recording | None:
    """None unless the backward pass from `roots` goes through the call."""
    trained = [each for each in forward.inputs if each.tensor.requires_grad]
    if not trained or not forward.live_outputs:
        return None
    arriving = gradients_of(roots, root_seeds, list(forward.live_outputs.values()))
    pairs = zip(forward.live_outputs, arriving, strict=True)
    seeds = {output: seed.contiguous() for output, seed in pairs if seed is not None}
    if not seeds:
        return None
    if has_own_backward(forward):
        forward.notices.append(
            "a case has no torch.autograd.Function, so this one has no gradients"
        )
        return None
    outputs = [forward.live_outputs[name] for name in seeds]
    found = gradients_of(outputs, list(seeds.values()), [each.tensor for each in trained])
    gradients = {e.name: g for e, g in zip(trained, found, strict=True) if g is not None}
    names = Names([*names_in([*forward.lines, *forward.returned])])
    given = [TracedInput(names.new(f"grad_{n}"), s, True) for n, s in seeds.items()]
    results = [names.new(f"grad_{name}") for name in gradients]
    operands = ", ".join(f"({listed([*each])})" for each in (seeds, gradients))
    call = f"torch.autograd.grad({operands}, ({listed([each.name for each in given])}))"
    leaves = [f"{name} = {name}.detach().requires_grad_()" for name in gradients]
    return replace(
        forward,
        label=f"{forward.label}, with its gradients",
        inputs=[*forward.inputs, *given],
        lines=[*leaves, *forward.lines, f"{listed(results)} = {call}"],
        returned=[*forward.returned, *results],
        outputs=[*forward.outputs, *(each.clone() for each in gradients.values())],
        live_outputs={},
    )
