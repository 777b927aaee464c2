"""A case as a script would have it in PyTorch: a function or a module, tensors, and assertions."""

from __future__ import annotations

import ast
import contextlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..reproducer.assertion import Eager
from ..reproducer.calls import Calls, Program, returned_places, tuple_text
from ..reproducer.literals import device_text, literal
from ..reproducer.script import Script
from ..runtime.protocol import Argument, Array, Case
from .tensors import state_of, to_array
from .torch_device import PLACEMENT, placed
from .torch_model import TrainedInput, make_model, takes_gradients, tensors_of

GAP_VALUE = 127


def tensor_text(argument: Argument) -> str:
    array, layout = argument.array, argument.layout
    values = literal(array, "torch", PLACEMENT.device)
    if not layout:
        return values
    dtype, device = f", dtype=torch.{array.dtype}", device_text(PLACEMENT.device)
    sizes = f"{tuple(array.shape)}, {tuple(layout.strides)}"
    if layout.length == math.prod(array.shape) and not layout.offset:
        empty = f"torch.empty_strided({sizes}{dtype * (array.dtype != 'float32')}{device})"
    else:  # detached, since to a tracer an input that is a view is a different thing
        storage = f"torch.full(({layout.length},), {GAP_VALUE}{dtype}{device})"
        empty = f"{storage}.as_strided({sizes}, {layout.offset}).detach()"
    return f"{empty}.copy_({values})" if array.data else empty


def make_inputs(script: Script, case: Case, run: int) -> None:
    own, aliases = {}, []
    for declared, argument in case.arguments(run):
        if alias := argument.alias:
            aliases.append(f"{declared.name} = {case.inputs[alias.of].name}{'[...]' * alias.view}")
        else:
            is_trained = isinstance(declared, TrainedInput)
            own[declared.name] = tensor_text(argument) + ".requires_grad_()" * is_trained
    script.assign(own)
    script.body += aliases


def has_layout(program: Program, name: str) -> bool:
    pairs = (pair for run in range(len(program.case.runs)) for pair in program.case.arguments(run))
    return any(x.layout for each, x in pairs if each.name == name)


def array_text(program: Program, name: str, dtype: str) -> str:
    """An input as a NumPy array."""
    dense = name + ".contiguous()" * has_layout(program, name)
    if dtype == "bfloat16":
        return f"{dense}.view(torch.int16).numpy().view(ml_dtypes.bfloat16)"
    return f"{dense}.numpy()"


def arrays_of(program: Program) -> list[str]:
    return [array_text(program, name, dtype) for name, dtype in program.inputs.items()]


def returned_items(case: Case, statement: str) -> list[str]:
    """Dynamo lets no tensor out of a graph that has come to require a gradient inside it."""
    text = statement.removeprefix("return ")
    whole = ast.parse(text, mode="eval").body
    if not isinstance(whole, ast.Tuple) and case.output_count > 1:
        return [f"*[each.detach() for each in {text}]" if takes_gradients(case) else f"*{text}"]
    items = []
    for node in whole.elts if isinstance(whole, ast.Tuple) else [whole]:
        item = ast.get_source_segment(text, node)
        is_primary = isinstance(node, (ast.Name, ast.Call, ast.Subscript, ast.Attribute))
        detached = f"{item}.detach()" if is_primary else f"({item}).detach()"
        items.append(detached if takes_gradients(case) else f"{item}")
    return items


def body_lines(case: Case, copied: Sequence[int], wants_tuple: bool) -> list[str]:
    """As `model_source` has it, in one function."""
    body = placed(case.source).partition("):\n")[2]
    lines = [line.strip() for line in body.splitlines()]
    *statements, last = [line for line in lines if not line.startswith("#")]
    copies = [case.inputs[at].name for at in copied]
    items = [*returned_items(case, last), *copies]
    is_tuple = wants_tuple or items[0].startswith("*")
    result = tuple_text(items) if is_tuple and len(items) == 1 else ", ".join(items)
    return [*(f"{name} = {name}.clone()" for name in copies), *statements, f"return {result}"]


def module_text(case: Case, parameters: Sequence[str], body: Sequence[str]) -> str:
    lines, code = ["class Model(torch.nn.Module):"], "".join(f"\n        {x}" for x in body)
    constants = [pair for pair in zip(case.inputs, case.runs[0], strict=True) if pair[0].constant]
    if constants:
        lines += ["    def __init__(self):", "        super().__init__()"]
    for declared, argument in constants:
        kind = "Parameter" if isinstance(declared, TrainedInput) else "Buffer"
        lines.append(f"        self.{declared.name} = torch.nn.{kind}({tensor_text(argument)})")
        code = re.sub(rf"\b{declared.name}\b", f"self.{declared.name}", code)
    forward = f"    def forward({', '.join(['self', *parameters])}):{code}"
    return "\n".join([*lines, *[""] * bool(constants), forward])


def define_program(
    script: Script, case: Case, copied: Sequence[int] = (), needs_module: bool = False
) -> str:
    """Returns what to call. A target that is copied gets what a host would give it."""
    parameters = [declared.name for declared, _ in case.arguments(0)]
    body = body_lines(case, copied, not script.is_quoted)
    if script.is_quoted and not needs_module and len(parameters) == len(case.inputs):
        script.definitions.append("\n    ".join([f"def f({', '.join(parameters)}):", *body]))
        return "f"
    text = module_text(case, parameters, body)
    if takes_gradients(case) and not script.is_quoted:
        text = text.replace("\n", "\n    takes_gradients = True\n\n", 1)
    script.definitions.append(text)
    return "Model()"


@dataclass(frozen=True)
class EagerRun:
    outputs: Sequence[Array]
    inputs: dict[str, Array]  # afterwards
    changed: set[str]


def run_eagerly(case: Case, run: int, copied: Sequence[int]) -> EagerRun:
    names, tensors = [each.name for each, _ in case.arguments(run)], tensors_of(case, run)
    inputs = dict(zip(names, tensors, strict=True))
    before = {name: (state_of(each), each.requires_grad) for name, each in inputs.items()}
    outputs = make_model([case], [copied])(*tensors)
    return EagerRun(
        [to_array(each.detach()) for each in outputs],
        {name: to_array(each.detach()) for name, each in inputs.items()},
        {
            name
            for name, each in inputs.items()
            if before[name] != (state_of(each), each.requires_grad)
        },
    )


@dataclass
class Runs:
    """Writes each run, with its assertions."""

    script: Script
    program: Program
    calls: Calls
    eager: str  # what to call for the right results; empty to spell them out
    copied: Sequence[int] = ()

    @property
    def returned(self) -> list[int]:
        return returned_places(self.program.case, self.copied)

    def input_name(self, at: int) -> str:
        return self.program.case.inputs[at - self.program.case.output_count].name

    def actual(self, at: int) -> str:
        if at not in self.returned:
            return self.input_name(at)
        name, dtype = list(self.program.outputs.items())[self.returned.index(at)]
        text = self.calls.unwrap(name, dtype)
        if self.calls.gives_tensors or not self.script.target.setting("ARRAYS", False):
            return text
        if dtype == "bfloat16":
            return f'torch.tensor({text}.astype("float32")).bfloat16()'
        return f"torch.tensor({text})"

    def call_eagerly(self, run: int, eager: EagerRun, checked: Sequence[int]) -> None:
        """On copies of the inputs that it changes, named as `expected` has them."""
        kept = {self.input_name(at) for at in checked if at not in self.returned}
        own = [name for name in self.program.inputs if name in kept | eager.changed]
        passed = {name: f"{name}_eager" for name in own}
        pairs = self.program.case.arguments(run)
        if any(x.layout or x.alias for each, x in pairs if each.name in own):
            copies = own[0] if len(own) == 1 else tuple_text(own)
            self.script.body.append(f"{', '.join(passed.values())} = copy.deepcopy({copies})")
        else:
            passed |= {name: f"{name}.clone()" for name in own if name not in kept}
            self.script.body += [f"{name}_eager = {name}.clone()" for name in own if name in kept]
        call = f"{self.eager}({', '.join(passed.get(x, x) for x in self.program.inputs)})"
        self.script.body.append("expected = " * bool({*checked} & {*self.returned}) + call)

    def expected(self, eager: EagerRun, at: int) -> Eager:
        if at not in self.returned:
            return Eager(f"{self.input_name(at)}_eager", eager.inputs[self.input_name(at)])
        place = self.returned.index(at)
        is_tuple = len(self.returned) > 1 or not self.script.is_quoted
        array = eager.outputs[place]
        narrow = self.calls.narrowed.get(array.dtype)
        return Eager(
            "expected" + f"[{place}]" * is_tuple + f".to(torch.{narrow})" * bool(narrow), array
        )

    def right_eager_run(self, run: int) -> EagerRun | None:
        """Eager PyTorch has faults of its own. The tolerance takes care of those in floats."""
        with contextlib.suppress(Exception):
            eager = run_eagerly(self.program.case, run, self.copied)
            wanted = [self.script.results(run)[at] for at in self.returned]
            if all(
                (got.dtype, got.shape) == (each.array.dtype, each.array.shape)
                and (each.bounds or got == each.array)
                for got, each in zip(eager.outputs, wanted, strict=True)
            ):
                return eager
        return None

    def write(self, run: int, after: Sequence[str] = ()) -> None:
        """The inputs have been made."""
        script, case = self.script, self.program.case
        eager = self.right_eager_run(run) if self.eager else None
        changed = eager.changed if eager else self.program.inputs
        written = [case.output_count + at for at, x in enumerate(case.inputs) if x.name in changed]
        checked = script.checked(run, list(dict.fromkeys([*self.returned, *written])))
        if eager and checked:
            self.call_eagerly(run, eager, checked)
        script.body += [*self.calls.run, *after]
        for at in checked:
            expected = self.expected(eager, at) if eager else None
            script.check(run, at, "torch", self.actual(at), expected)
        script.body.append("")
