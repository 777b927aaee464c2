"""Cases as one torch.nn.Module. It is written as source."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from ..runtime.protocol import Case, Input, Result
from .host import Unit, split_outputs
from .tensors import from_argument, to_array
from .torch_device import placed

CASE_FILE = "<case>"
EAGER_LAYER: dict[str, tuple[str, dict[str, str]]] = {"pytorch": ("target_torch_eager", {})}

torch.set_num_threads(1)
# After a fork, this call remakes PyTorch's thread pool, with no lock. Left to autograd's threads,
# which all make it as they start, that aborts the worker now and then.
os.register_at_fork(after_in_child=lambda: torch.set_num_threads(torch.get_num_threads()))


class TrainedInput(Input):
    """It requires a gradient. As a constant, it is a parameter of the model."""


def takes_gradients(case: Case) -> bool:
    return "requires_grad" in case.source


def outputs_source(case: Case, call: str) -> str:
    """Dynamo lets no tensor out of a graph that has come to require a gradient inside it."""
    if not takes_gradients(case):
        return f"{'*' * (case.output_count > 1)}{call}"
    return f"*[each.detach() for each in {call}]" if case.output_count > 1 else f"{call}.detach()"


def model_source(cases: Sequence[Case], copied: Sequence[Sequence[int]] = ()) -> str:
    """Constants are buffers, and other inputs are arguments.

    An input in a case's `copied` is copied first, and the copy is returned after its outputs.
    """
    functions, buffers, parameters, steps, results = [], [], [], [], []
    for number, case in enumerate(cases):
        tag = f"_{number}" if len(cases) > 1 else ""
        source = placed(case.source)
        functions.append(source.replace("def program(", f"def program{tag}("))
        names = [f"{'self.' * each.constant}{each.name}{tag}" for each in case.inputs]
        for at, (declared, name) in enumerate(zip(case.inputs, names, strict=True)):
            if declared.constant:
                kind = "Parameter" if isinstance(declared, TrainedInput) else "Buffer"
                value = f"from_argument(cases[{number}].runs[0][{at}])"
                buffers.append(f"{name} = torch.nn.{kind}({value})")
            else:
                parameters.append(name)
        copies = [names[at] for at in copied[number]] if copied else []
        steps += [f"{name} = {name}.clone()" for name in copies]
        results += [outputs_source(case, f"program{tag}({', '.join(names)})"), *copies]
    lines = ["class Model(torch.nn.Module):"]
    if any(map(takes_gradients, cases)):
        lines.append("    takes_gradients = True")
    if buffers:
        lines += ["    def __init__(self):", "        super().__init__()"]
        lines += [f"        {line}" for line in buffers]
    lines.append(f"    def forward({', '.join(['self', *parameters])}):")
    lines += [f"        {line}" for line in (*steps, f"return ({', '.join(results)},)")]
    return "\n".join([*functions, *lines, ""])


def with_first_statement(case: Case, statement: str) -> Case:
    head, _, body = case.source.partition("):\n")
    return replace(case, source=f"{head}):\n    {statement}\n{body}")


def make_model(
    cases: Sequence[Case],
    copied: Sequence[Sequence[int]] = (),
    names: Mapping[str, Any] | None = None,
) -> Any:
    """`names` are further globals of the programs."""
    scope: dict[str, Any] = {"__name__": "case"}
    scope.update(names or {}, from_argument=from_argument, cases=cases)
    exec(compile(model_source(cases, copied), CASE_FILE, "exec"), scope)
    return scope["Model"]()


def tensors_of(case: Case, run: int) -> list[torch.Tensor]:
    tensors = [
        from_argument(argument).requires_grad_(isinstance(declared, TrainedInput))
        for declared, argument in case.arguments(run)
    ]
    for at, base, is_view in case.aliases(run):
        tensors[at] = tensors[base][...] if is_view else tensors[base]
    return tensors


def tensors_at(units: Sequence[Unit], step: int) -> list[torch.Tensor]:
    return [each for unit in units for each in tensors_of(unit.case, unit.run_at(step))]


def results_at(
    units: Sequence[Unit], step: int, outputs: Sequence[Any], inputs: Sequence[torch.Tensor]
) -> list[Result]:
    """From what the model has returned, and its arguments as it has left them."""
    returned = split_outputs(
        [to_array(each) for each in outputs], [unit.case.output_count for unit in units]
    )
    after = iter([to_array(each) for each in inputs])
    return [
        Result(own, unit.case.inputs_after(unit.run_at(step), after))
        for unit, own in zip(units, returned, strict=True)
    ]
