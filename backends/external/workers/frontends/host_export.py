"""For targets that take a torch.export.ExportedProgram. A case may need more than one."""

from __future__ import annotations

import functools
import typing
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
import torch._export.utils

from ..hooks import LISTENER, efforts_at_hand
from ..reproducer.calls import Calls, Program, tuple_text
from ..reproducer.script import Script
from ..runtime.blame import Blame
from ..runtime.protocol import Case, Result, TargetError
from ..runtime.target import Compiled, Target
from . import export_screening
from .arrays import from_numpy, to_numpy
from .export_plan import Export, Planner, export, reasoning, shapes_source
from .host import Runner, Unit, split_outputs
from .tensors import state_of
from .torch_device import use_device, use_device_in_script
from .torch_model import EAGER_LAYER, make_model, results_at, tensors_at, tensors_of
from .torch_script import Runs, arrays_of, define_program, make_inputs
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
    written: set[int] = set()
    for run in range(len(case.runs)):
        inputs = tensors_of(case, run)
        before = [state_of(each) for each in inputs]
        with Blame("export"):
            make_model([case])(*inputs)
        written |= {at for at, each in enumerate(inputs) if state_of(each) != before[at]}
    places = [at for at, declared in enumerate(case.inputs) if not declared.constant]
    return [places[at] for at in sorted(written)]


def planner_for(target: Target, case: Case) -> Planner:
    takes_arrays = target.setting("ARRAYS", False)
    case = as_dense_as_can_be(case) if takes_arrays else case
    copied = written_inputs(case) if takes_arrays else []
    return Planner(case, copied, target.host_options, target.setting("NEEDS_BOUNDS", False))


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    return planner_for(target, case).units()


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


def compile_module(target: Target, units: Sequence[Unit]) -> Compiled:
    program = units[0].detail.program if len(units) == 1 else export(units)
    remake = functools.partial(export, units)
    tracers = [lambda: remake().run_decompositions({}), lambda: remake().run_decompositions()]
    limits = tracing_limits([unit.case for unit in units], tracers)
    for effort in efforts_at_hand():
        effort.compiles += 1
    with reasoning(units[0].detail.oblivious):
        return target.compile(program, limits=limits, remake=remake)


def run_module(
    target: Target, compiled: Compiled, units: Sequence[Unit], step: int
) -> list[Result]:
    with reasoning(units[0].detail.oblivious):
        if target.setting("ARRAYS", False):
            return run_on_arrays(target, compiled, units, step)
        inputs = tensors_at(units, step)
        return results_at(units, step, target.run(compiled, inputs), inputs)


def build(target: Target, units: Sequence[Unit]) -> Runner:
    """The size-oblivious units become one module, and the others another."""
    groups: dict[bool, list[int]] = {}
    for at, unit in enumerate(units):
        groups.setdefault(unit.detail.oblivious, []).append(at)
    slots, modules = LISTENER.together, []
    for places in groups.values():
        own = [units[at] for at in places]
        LISTENER.together = [slots[at] for at in places] if len(groups) > 1 else slots
        modules.append((places, own, compile_module(target, own)))
    LISTENER.together = slots

    def run(step: int) -> list[Result]:
        results: dict[int, Result] = {}
        for places, own, compiled in modules:
            results.update(zip(places, run_module(target, compiled, own, step), strict=True))
        return [results[at] for at in range(len(units))]

    return run


def build_alone(target: Target, case: Case) -> Runner:
    """Its steps are the runs of the case."""
    runners: dict[int, tuple[Runner, int]] = {}
    for unit in plan(target, case, False):
        runner = build(target, [unit])
        runners.update({run: (runner, step) for step, run in enumerate(unit.runs)})
    return lambda run: runners[run][0](runners[run][1])


def screen(target: Target, cases: Mapping[int, Case]) -> dict[int, Runner] | None:
    batch = target.setting("BATCH", lambda _: None)(target.options) if target.is_built_in else None
    return export_screening.screen(target, cases, batch, build_alone) if batch else None


def units_to_reproduce(target: Target, case: Case) -> list[Unit]:
    """Where the export itself fails, the script has to make that same call."""
    planner = planner_for(target, case)
    try:
        return planner.units()
    except TargetError:
        return [
            Unit(planner.case, [run], Export(run, planner.automatic_dims(run), planner.copied))
            for run in range(len(case.runs))
        ]


def export_lines(script: Script, unit: Unit, program: Program, calls: Calls) -> list[str]:
    call = f"{calls.exporter}(Model(), {tuple_text(list(program.inputs))}"
    if not unit.detail.dims:
        return [f"{call})"]
    script.imports.add("from torch.export import Dim")
    shapes = shapes_source([unit]).replace("'", '"')
    return [f"{call}, dynamic_shapes={shapes})"]


def write_script(target: Target, case: Case, script: Script) -> None:
    units = units_to_reproduce(target, case)
    case, copied = units[0].case, units[0].detail.copied
    use_device_in_script(script)
    model = define_program(script, case, copied, needs_module=True)
    program = script.program(case, "exported", copied)
    inputs = arrays_of(program) if target.setting("ARRAYS", False) else program.inputs
    calls = script.calls(program, "exported", f"[{', '.join(inputs)}]")
    for unit in units:
        if any(each.detail.oblivious for each in units):
            setting = "torch.fx.experimental._config.backed_size_oblivious"
            script.body.append(f"{setting} = {unit.detail.oblivious}")
        make_inputs(script, case, unit.detail.example)
        script.body += [*export_lines(script, unit, program, calls), *calls.compile, ""]
        for run in unit.runs:
            if not run == unit.runs[0] == unit.detail.example:
                make_inputs(script, case, run)
            Runs(script, program, calls, model, copied).write(run)
