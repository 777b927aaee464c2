"""For targets that take a torch.export.ExportedProgram.

One export does not serve every run: it assumes that dynamic sizes are at least 2, and slices add
guards. So a case is exported as often as it takes for each run to have a program that accepts it.
"""

from __future__ import annotations

import functools
import math
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch._export.utils

from ..reproducer.script import Script, keywords, literal
from ..runtime.blame import Blame
from ..runtime.protocol import Argument, Case, Layout, Result, TargetError
from ..runtime.target import Compiled, Target
from .arrays import from_numpy, to_numpy
from .host import Runner, Unit, split_outputs
from .torch_model import (
    EAGER_LAYER,
    check_run,
    define_model,
    inputs_source,
    make_model,
    results_at,
    tensors_at,
    tensors_of,
    use_device,
)
from .tracing import tracing_limits

SOURCE = "torch"
LAYERS = {
    **EAGER_LAYER,
    "export": ("target_export", {}),
    "decompose": ("target_export", {"decompose": "yes"}),
}


def start(target: Target) -> None:
    """A first export imports much, and forked workers should find that done."""
    use_device(target)
    # It only loads operators, but does so again for every decomposition: a third of a small one.
    load_operators = getattr(torch._export.utils, "_materialize_cpp_cia_ops", None)
    if load_operators:
        torch._export.utils._materialize_cpp_cia_ops = functools.cache(load_operators)
    # A decomposition also evaluates annotations there 20,000 times, and only typing caches them.
    vars(torch._ops)["Callable"] = typing.Callable
    torch.export.export(torch.nn.ReLU(), (torch.ones(2),)).run_decompositions()


# For each dynamic size, the least and the most that it is; or None to let PyTorch decide.
Ranges = Mapping[str, "tuple[int, int] | None"]


@dataclass(frozen=True)
class Export:
    ranges: Ranges
    copied: Sequence[int]  # the inputs that are returned instead of being written
    program: Any = None


def sizes_of(case: Case, run: int) -> dict[str, int]:
    return {
        dim: size
        for declared, argument in case.arguments(run)
        for dim, size in zip(declared.dims, argument.array.shape, strict=True)
        if isinstance(dim, str)
    }


def has_gaps(argument: Argument, layout: Layout) -> bool:
    return layout.length - layout.offset != math.prod(argument.array.shape)


def assumptions(case: Case, run: int) -> object:
    """What an export takes for granted without checking it: sizes of 0 and 1, and odd strides."""
    small = {name: size for name, size in sizes_of(case, run).items() if size < 2}
    strides = [
        each.layout.strides
        for each in case.runs[run]
        if each.layout and has_gaps(each, each.layout)
    ]
    return small, strides


def shapes_source(units: Sequence[Unit]) -> str:
    """The argument `dynamic_shapes`, as Python."""
    specs = []
    for number, unit in enumerate(units):
        ranges: Ranges = unit.detail.ranges
        tag = f"_{number}" if len(units) > 1 else ""
        texts = {
            name: f"Dim('{name}{tag}', min={span[0]}, max={span[1]})" if span else "Dim.AUTO"
            for name, span in ranges.items()
        }
        for declared, _ in unit.case.arguments(0):
            axes = [
                f"{at}: {texts[str(dim)]}" for at, dim in enumerate(declared.dims) if dim in texts
            ]
            specs.append(f"{{{', '.join(axes)}}}")
    return f"[{', '.join(specs)}]" if any(unit.detail.ranges for unit in units) else "None"


def export(units: Sequence[Unit]) -> Any:
    model = make_model([unit.case for unit in units], [unit.detail.copied for unit in units])
    shapes = eval(shapes_source(units), {"Dim": torch.export.Dim})
    inputs = tuple(tensors_at(units, 0))
    with Blame("export", limits=tracing_limits([unit.case for unit in units], ())):
        return torch.export.export(model, inputs, dynamic_shapes=shapes)


def export_for(case: Case, runs: Sequence[int], copied: Sequence[int]) -> Export:
    """At the first run, with the range of the runs where that works."""
    sizes = [sizes_of(case, run) for run in runs]
    spans = {
        name: (min(each[name] for each in sizes), max(each[name] for each in sizes))
        for name, size in sizes[0].items()
        if size >= 2
    }
    declared = Export(
        {name: span if span[0] < span[1] else None for name, span in spans.items()}, copied
    )
    try:
        return replace(declared, program=export([Unit(case, runs, declared)]))
    except TargetError:
        if not any(declared.ranges.values()):
            raise
    automatic = Export(dict.fromkeys(spans), copied)
    return replace(automatic, program=export([Unit(case, runs, automatic)]))


def succeeds(model: Any, inputs: Sequence[torch.Tensor]) -> bool:
    try:
        model(*inputs)
    except Exception:
        return False
    return True


def as_dense_as_can_be(case: Case) -> Case:
    """An array has no strides, so the export should see none, unless a `view` needs them."""
    runs = [[replace(argument, layout=None) for argument in run] for run in case.runs]
    if not any(argument.layout for argument in case.runs[0]):
        return case
    dense = replace(case, runs=runs)
    model = make_model([dense])
    return (
        dense if all(succeeds(model, tensors_of(dense, run)) for run in range(len(runs))) else case
    )


def written_inputs(case: Case) -> list[int]:
    inputs = tensors_of(case, 0)
    versions = [each._version for each in inputs]
    with Blame("export"):
        make_model([case])(*inputs)
    places = [at for at, declared in enumerate(case.inputs) if not declared.constant]
    return [
        at for at, each, old in zip(places, inputs, versions, strict=True) if each._version != old
    ]


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    takes_arrays = target.setting("ARRAYS", False)
    case = as_dense_as_can_be(case) if takes_arrays else case
    copied = written_inputs(case) if takes_arrays else []
    units, left = [], list(range(len(case.runs)))
    while left:
        peers = [run for run in left if assumptions(case, run) == assumptions(case, left[0])]
        exported = export_for(case, peers, copied)
        if exported.ranges and len(peers) > 1:
            with Blame("export", limits=tracing_limits([case], ())):
                module = exported.program.module()
            peers[1:] = [run for run in peers[1:] if succeeds(module, tensors_of(case, run))]
        units.append(Unit(case, peers, exported))
        left = [run for run in left if run not in peers]
    return units


def run_on_arrays(
    target: Target, compiled: Compiled, units: Sequence[Unit], step: int
) -> list[Result]:
    arguments = [each for unit in units for _, each in unit.case.arguments(unit.run_at(step))]
    inputs = [to_numpy(each.array) for each in arguments]
    returned = [from_numpy(each) for each in target.run(compiled, inputs)]
    counts = [unit.case.output_count + len(unit.detail.copied) for unit in units]
    left = iter([from_numpy(each) for each in inputs])
    results = []
    for unit, own in zip(units, split_outputs(returned, counts), strict=True):
        after, count = unit.case.inputs_after(unit.run_at(step), left), unit.case.output_count
        for at, copy in zip(unit.detail.copied, own[count:], strict=True):
            after[at] = copy
        results.append(Result(own[:count], after))
    return results


def build(target: Target, units: Sequence[Unit]) -> Runner:
    program = units[0].detail.program if len(units) == 1 else export(units)
    remake = functools.partial(export, units)
    tracers = [lambda: remake().run_decompositions({}), lambda: remake().run_decompositions()]
    limits = tracing_limits([unit.case for unit in units], tracers)
    compiled = target.compile(program, limits=limits, remake=remake)

    def run(step: int) -> list[Result]:
        if target.setting("ARRAYS", False):
            return run_on_arrays(target, compiled, units, step)
        inputs = tensors_at(units, step)
        return results_at(units, step, target.run(compiled, inputs), inputs)

    return run


def units_to_reproduce(target: Target, case: Case) -> list[Unit]:
    """Where the export itself fails, the script has to make that same call."""
    try:
        return plan(target, case, False)
    except TargetError:
        copied = written_inputs(case) if target.setting("ARRAYS", False) else []
        return [
            Unit(
                case,
                [run],
                Export(
                    {name: None for name, size in sizes_of(case, run).items() if size >= 2}, copied
                ),
            )
            for run in range(len(case.runs))
        ]


def write_run(target: Target, unit: Unit, run: int, script: Script) -> None:
    case = unit.case
    if not target.setting("ARRAYS", False):
        script.lines.append(f"inputs = {inputs_source(case, run)}")
        check_run(script, case, run)
        return
    arrays = [f"array({literal(argument.array)})" for _, argument in case.arguments(run)]
    script.lines += [f"inputs = [{', '.join(arrays)}]", "outputs = run(compiled, inputs)"]
    places = [at for at, declared in enumerate(case.inputs) if not declared.constant]
    unwritten = {at: f"inputs[{k}]" for k, at in enumerate(places) if at not in unit.detail.copied}
    script.check_run(run, unwritten, unit.detail.copied)


def write_script(target: Target, case: Case, script: Script) -> None:
    units = units_to_reproduce(target, case)
    define_model(script, target, units[0].case, units[0].detail.copied)
    script.define("from torch.export import Dim, export")
    if target.setting("ARRAYS", False):
        script.borrow("frontends.arrays", "array")
    for unit in units:
        script.lines += [
            f"example = {inputs_source(unit.case, unit.runs[0])}",
            f"exported = export(Model(), tuple(example), dynamic_shapes={shapes_source([unit])})",
            f"compiled = compile(exported{keywords(target.options)})",
        ]
        for run in unit.runs:
            write_run(target, unit, run, script)
