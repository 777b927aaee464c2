"""For targets that take an onnx.ModelProto, and NumPy arrays by name."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import onnx
import onnx.compose
import onnx.numpy_helper
import onnx.parser

from ..hooks import keep
from ..reproducer.calls import feeds_text, returned_places
from ..reproducer.literals import literal
from ..reproducer.onnx_text import MODEL_FILE, model_lines
from ..reproducer.script import Script
from ..runtime.protocol import Case, Result, TargetError
from ..runtime.target import Target
from .arrays import from_numpy, to_numpy
from .host import Runner, Unit, split_outputs
from .onnx_operators import report_operators

SOURCE = "onnx"
LAYERS: dict[str, tuple[str, dict[str, str]]] = {}


def start(target: Target) -> None:
    pass


def parsed_model(case: Case) -> Any:
    """The text leaves out the data of a large model's constants."""
    model = onnx.parser.parse_model(case.source)
    for each in model.graph.initializer:
        if each.external_data:
            place = [declared.name for declared in case.inputs].index(each.name)
            each.ClearField("external_data")
            each.ClearField("data_location")
            each.raw_data = case.runs[0][place].array.data
    return model


def checked_model(case: Case) -> Any:
    """What the checker refuses is a fault of edgewise, and never reaches the target."""
    model = parsed_model(case)
    onnx.checker.check_model(model, full_check=True)
    return model


def checks_itself(target: Target) -> bool:
    """Such a target refuses what the checker does, so the checker is asked only after an error."""
    return target.is_built_in and bool(target.setting("CHECKS_MODELS", False))


def plan(target: Target, case: Case, packed: bool) -> list[Unit]:
    keep("model.onnxtxt", lambda: case.source)
    model = parsed_model(case) if checks_itself(target) else checked_model(case)
    report_operators(model)
    return [Unit(case, range(len(case.runs)), model)]


def prefix_of(number: int) -> str:
    return f"g{number}_"


def merged(units: Sequence[Unit]) -> Any:
    """The graphs side by side, sharing no name of a value or of a size."""
    model = onnx.ModelProto()
    model.CopyFrom(max((unit.detail for unit in units), key=lambda each: each.ir_version))
    model.graph.Clear()
    for number, unit in enumerate(units):
        graph = onnx.compose.add_prefix_graph(unit.detail.graph, prefix_of(number))
        for port in (*graph.input, *graph.output):
            for dim in port.type.tensor_type.shape.dim:
                if dim.dim_param:
                    dim.dim_param = prefix_of(number) + dim.dim_param
        model.graph.MergeFrom(graph)
    return model


def feeds(case: Case, run: int, prefix: str = "") -> dict[str, Any]:
    pairs = zip(case.inputs, case.runs[run], strict=True)
    return {prefix + each.name: to_numpy(given.array) for each, given in pairs if not each.constant}


def build_pack(target: Target, units: Sequence[Unit]) -> Runner:
    counts = [len(unit.detail.graph.output) for unit in units]
    compiled = target.compile(merged(units))

    def run(step: int) -> list[Result]:
        inputs: dict[str, Any] = {}
        for number, unit in enumerate(units):
            inputs |= feeds(unit.case, unit.run_at(step), prefix_of(number))
        returned = [from_numpy(each) for each in target.run(compiled, dict(inputs))]
        after = map(from_numpy, inputs.values())
        return [
            Result(own, unit.case.inputs_after(unit.run_at(step), after))
            for unit, own in zip(units, split_outputs(returned, counts), strict=True)
        ]

    return run


def build_alone(target: Target, case: Case, model: Any) -> Runner:
    counts = [len(model.graph.output)]
    compiled = target.compile(model)

    def run(step: int) -> list[Result]:
        inputs = feeds(case, step)
        returned = target.run(compiled, dict(inputs))
        [outputs] = split_outputs(list(map(from_numpy, returned)), counts)
        return [Result(outputs, case.inputs_after(step, map(from_numpy, inputs.values())))]

    return run


def build(target: Target, units: Sequence[Unit]) -> Runner:
    try:
        if len(units) > 1:
            return build_pack(target, units)
        return build_alone(target, units[0].case, units[0].detail)
    except TargetError:
        for unit in units if checks_itself(target) else ():
            checked_model(unit.case)
        raise


def test_data(name: str, array: Any) -> bytes:
    return bytes(onnx.numpy_helper.from_array(array, name).SerializeToString())


def write_files(model: Any, case: Case, returned: Sequence[int], script: Script) -> None:
    script.files[MODEL_FILE] = model.SerializeToString()
    for run in range(len(case.runs)):
        folder = f"test_data_set_{run}"
        for at, (name, array) in enumerate(feeds(case, run).items()):
            script.files[f"{folder}/input_{at}.pb"] = test_data(name, array)
        for at, (port, place) in enumerate(zip(model.graph.output, returned, strict=True)):
            array = to_numpy(script.results(run)[place].array)
            script.files[f"{folder}/output_{at}.pb"] = test_data(port.name, array)


def write_script(target: Target, case: Case, script: Script) -> None:
    model = checked_model(case)
    names = [output.name for output in model.graph.output]
    written = [at for at, each in enumerate(case.inputs) if f"{each.name}_after" in names]
    returned = returned_places(case, written)
    write_files(model, case, returned, script)
    program = script.program(case, "model", written)
    calls = script.calls(program, "model", feeds_text(program.inputs, program.inputs))
    actual = {case.output_count + at: each.name for at, each in enumerate(case.inputs)}
    actual |= zip(
        returned, map(calls.unwrap, program.outputs, program.outputs.values()), strict=True
    )
    script.body += [functools.partial(model_lines, case.source)]
    for run in range(len(case.runs)):
        script.assign({each.name: literal(x.array, "np") for each, x in case.arguments(run)})
        script.body += ["", *calls.compile, *calls.run] if run == 0 else calls.run
        for at in script.checked(run, returned):
            script.check(run, at, "np", actual[at], None)
        script.body.append("")
