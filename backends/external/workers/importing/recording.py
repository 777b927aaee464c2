"""One call of a model: its trace, and what eager PyTorch gave."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import torch
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.utils._pytree import tree_flatten_with_path

from ..frontends.tensors import to_array
from .aten_tracer import BRANCHES, AtenTracer
from .draft import Check, names_in
from .trace import Trace, TracedInput, marked_axes, version_of
from .traced_numbers import call, is_traced, text_of
from .tracer import Tracer

# By the id of a tensor, its dynamic axes, each with its name or "".
DynamicAxes = Mapping[int, Mapping[int, str]]
# An exported graph computes its sizes with these.
SYMBOLIC: dict[str, Any] = {
    name: functools.partial(call, function)
    for name, function in (
        ("sym_float", float),
        ("sym_int", int),
        ("sym_max", max),
        ("sym_min", min),
        ("_sym_sqrt", math.sqrt),
    )
}


@dataclass
class Recording:
    label: str  # for people: what was called, and where
    owner: Any  # what was called
    inputs: list[TracedInput]
    lines: list[str]
    returned: list[str]
    outputs: list[torch.Tensor]  # copies
    mutated: dict[str, torch.Tensor]
    dynamic: dict[str, dict[int, str]]  # by input
    notices: list[str]
    problem: str
    is_static: bool = False  # other sizes make another program, as with dynamic=False
    settings: dict[str, dict[str, str]] = field(default_factory=dict)
    live_outputs: dict[str, torch.Tensor] = field(default_factory=dict)  # that need gradients


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """As PyTorch flattens a value, and into dataclasses that it does not know."""
    for path, leaf in tree_flatten_with_path(value)[0]:
        own = "_".join([name, *map(str, path)])
        if dataclasses.is_dataclass(leaf) and not isinstance(leaf, type):
            names = [each.name for each in dataclasses.fields(leaf)]
            yield from leaves({each: getattr(leaf, each, None) for each in names}, own)
        else:
            yield own, leaf


def named_arguments(model: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    owner = getattr(model, "__self__", None)
    module = owner if getattr(model, "__name__", "") == "_call_impl" else model
    function = module.forward if isinstance(module, torch.nn.Module) else model
    try:
        return dict(inspect.signature(function).bind(*args, **kwargs).arguments)
    except (TypeError, ValueError):  # a builtin has no signature, and a bad call fails later
        return {"x": args, **kwargs}


def same_data(one: torch.Tensor, other: torch.Tensor) -> bool:
    if (one.dtype, one.shape) != (other.dtype, other.shape):
        return False
    return to_array(one.detach()).data == to_array(other.detach()).data


def is_written(each: TracedInput) -> bool:
    return version_of(each.tensor) != each.version or not same_data(each.tensor, each.before)


def name_weights(trace: Trace, owner: Any) -> None:
    if isinstance(owner, torch.nn.Module):
        trace.wish_for(dict([*owner.named_parameters(), *owner.named_buffers()]))


def run_traced(trace: Trace, run: Callable[[], Any]) -> Any:
    naming = register_module_forward_pre_hook(lambda module, _: name_weights(trace, module))
    with (
        naming,
        mock.patch.multiple(torch, create=True, **SYMBOLIC),
        AtenTracer(trace),
        Tracer(trace),
    ):
        return run()


def returned_by(trace: Trace, result: Any) -> list[tuple[str, torch.Tensor]]:
    returned = []
    for _, leaf in leaves(result):
        if isinstance(leaf, torch.Tensor):
            returned.append((trace.name_of(leaf), leaf))
        elif is_traced(leaf):
            dtype = torch.int64 if isinstance(leaf, int) else torch.float64
            text = f"torch.tensor({text_of(leaf)}, dtype={dtype})"
            returned.append((text, torch.tensor(leaf, dtype=dtype)))
    return returned


def left_behind(trace: Trace, model: Any, arguments: Any, result: Any) -> list[torch.Tensor]:
    """What a call has computed and stored, as in a cache. A compiled graph returns that too."""
    owners = [getattr(model, "__self__", model), *(leaf for _, leaf in leaves(arguments))]
    owners += [part for e in owners if isinstance(e, torch.nn.Module) for part in e.modules()]
    stored = [arguments, *(getattr(each, "__dict__", {}) for each in owners)]
    tensors = {
        id(e): e for _, e in leaves(stored) if isinstance(e, torch.Tensor) and trace.knows(e)
    }
    returned = {id(leaf) for _, leaf in leaves(result)}
    return [
        e
        for at, e in tensors.items()
        if at not in returned and trace.name_of(e) not in trace.inputs
    ]


def note_shared_memory(trace: Trace, written: Sequence[TracedInput]) -> None:
    for one in written:
        for other in trace.inputs.values():
            if other is not one and torch._C._is_alias_of(one.tensor, other.tensor):
                trace.notices.append(
                    f"{one.name} is written, and shares its storage with {other.name}; "
                    "in the case each has its own"
                )


def finish(trace: Trace, label: str, model: Any, result: Any, axes: DynamicAxes) -> Recording:
    returned = returned_by(trace, result)
    written = [] if trace.problem else list(filter(is_written, trace.inputs.values()))
    note_shared_memory(trace, written)
    returned = returned or [(each.name, each.tensor) for each in written]
    if not returned:
        trace.refuse("the model returns no tensor, and writes to none")
    texts = [text for text, _ in returned]
    used = names_in([*trace.lines, *texts])
    inputs = [each for each in trace.inputs.values() if each.name in used]
    others = [line for line in trace.lines if line.partition(" = ")[0] not in trace.items]
    if trace.items - names_in([*others, *texts]):  # an item has gone where it cannot be followed
        trace.notices.append(BRANCHES)
    return Recording(
        label,
        model,
        inputs,
        trace.lines,
        texts,
        [tensor.detach().clone() for _, tensor in returned],
        {each.name: each.tensor.detach().clone() for each in written},
        {
            each.name: {**marked_axes(each.tensor), **axes.get(id(each.tensor), {})}
            for each in inputs
        },
        trace.notices,
        trace.problem,
        live_outputs={text: tensor for text, tensor in returned if tensor.requires_grad},
    )


def record(
    check: Check,
    label: str,
    model: Any,
    arguments: tuple[Sequence[Any], Mapping[str, Any]],
    axes: DynamicAxes,
) -> tuple[Recording, Any]:
    """Calls the model, and returns its result too. What the model raises goes through."""
    (args, kwargs), trace = arguments, Trace(check)
    trace.wish_for(getattr(model, "__globals__", {}))
    name_weights(trace, getattr(model, "__self__", args[0] if args else None))
    for name, leaf in leaves(named_arguments(model, args, kwargs)):
        if isinstance(leaf, torch.Tensor) and not trace.knows(leaf):
            trace.add_input(leaf, name, not isinstance(leaf, torch.nn.Parameter))
    try:
        result = run_traced(trace, lambda: model(*args, **kwargs))
        results = result, left_behind(trace, model, arguments, result)
        return finish(trace, label, model, results, axes), result
    finally:
        trace.scope.is_open = False


def undo_writes(recording: Recording) -> None:
    """For a call that the script did not make itself."""
    for each in recording.inputs:
        if each.name in recording.mutated and each.tensor.shape == each.before.shape:
            each.tensor.data.copy_(each.before)
