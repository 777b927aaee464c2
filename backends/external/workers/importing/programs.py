"""Sorts recorded calls into programs, and makes a case of one: a run for each distinct call."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any

import torch

from ..frontends.tensors import release, to_array
from .draft import CannotImportError, Check, Declaration, Draft, DraftRun, Names, names_in
from .layouts import arrangement_of, layout_of
from .recording import Recording, same_data

MOST_RUNS = 8
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d*)?(?:e[-+]?\d+)?")


def text_of(call: Recording) -> str:
    return "\n".join([*call.lines, f"return {', '.join(call.returned)}"])


def signature(call: Recording) -> list[Any]:
    return [(e.name, e.before.dtype, arrangement_of(e.before_layout)) for e in call.inputs]


def is_other_model(call: Recording, first: Recording) -> bool:
    pairs = list(zip(call.inputs, first.inputs, strict=True))
    if call.is_static and any(a.before.shape != b.before.shape for a, b in pairs):
        return True
    weights = [(a.before, b.before) for a, b in pairs if not a.is_argument]
    return call.owner != first.owner and not all(same_data(*pair) for pair in weights)


def is_repeat(call: Recording, other: Recording) -> bool:
    pairs = zip(call.inputs, other.inputs, strict=True)
    return text_of(call) == text_of(other) and all(same_data(a.before, b.before) for a, b in pairs)


class Program:
    """Calls that ran the same statements, but for literals such as a scalar argument."""

    def __init__(self, first: Recording) -> None:
        self.calls = [first]
        self.settings = first.settings
        self.dynamic = {name: dict(axes) for name, axes in first.dynamic.items()}
        self.left_out = 0

    def admits(self, call: Recording, check: Check) -> bool:
        first = self.calls[0]
        if call.problem or first.problem:
            return call.problem == first.problem
        if signature(call) != signature(first) or is_other_model(call, first):
            return False
        if all(text_of(call) == text_of(each) for each in self.calls):
            return True
        if call.owner != first.owner or NUMBER.split(text_of(call)) != NUMBER.split(text_of(first)):
            return False
        joined = CaseMaker([*self.calls, call], self.dynamic)
        program = joined.unify()
        return not check([str(each) for each in joined.inputs], program)

    def add(self, call: Recording) -> None:
        for backend, options in call.settings.items():
            self.settings.setdefault(backend, {}).update(options)
        for name, axes in call.dynamic.items():
            self.dynamic[name] = {**axes, **self.dynamic.get(name, {})}
        if call.problem or any(is_repeat(call, each) for each in self.calls):
            return
        shapes = [[each.before.shape for each in kept.inputs] for kept in (*self.calls, call)]
        if len(self.calls) < MOST_RUNS and shapes.count(shapes[-1]) <= MOST_RUNS // 2:
            self.calls.append(call)
        else:
            self.left_out += 1

    def draft(self) -> Draft:
        maker = CaseMaker(self.calls, self.dynamic)
        program = maker.unify()
        notices = [notice for call in self.calls for notice in call.notices] + maker.notices
        if self.left_out:
            notices.append(f"{self.left_out} more calls of this program are left out")
        settings = {backend: options for backend, options in self.settings.items() if options}
        return Draft(maker.inputs, program, maker.runs(), f"{release()} eager", settings, notices)


class CaseMaker:
    def __init__(self, calls: Sequence[Recording], dynamic: dict[str, dict[int, str]]) -> None:
        self.calls, self.dynamic = calls, dynamic
        self.names = Names([*names_in([text_of(calls[0])])])
        self.size_names: dict[tuple[Any, ...], str] = {}
        self.size_reads: dict[tuple[int, ...], str] = {}  # by a dynamic size in each call
        self.scalars: dict[tuple[Any, ...], str] = {}  # likewise, the inputs that hold literals
        self.notices: list[str] = []
        self.inputs = [self.declare(place) for place in range(len(calls[0].inputs))]

    def dim(self, name: str, axis: int, sizes: tuple[int, ...]) -> int | str:
        """Dynamic sizes that are equal in every call share a name, unless the user named them."""
        given = self.dynamic.get(name, {}).get(axis)
        if given is None and len(set(sizes)) == 1:
            return sizes[0]
        if len(set(sizes)) > 1:
            self.size_reads.setdefault(sizes, f"{name}.shape[{axis}]")
        key = (given or "", *sizes)
        if key not in self.size_names:
            self.size_names[key] = Names([*self.size_names.values()]).new(given or "n")
        return self.size_names[key]

    def declare(self, place: int) -> Declaration:
        first = self.calls[0].inputs[place]
        name, copies = first.name, [call.inputs[place].before for call in self.calls]
        by_axis = zip(*(each.shape for each in copies), strict=True)
        dims = [self.dim(name, axis, sizes) for axis, sizes in enumerate(by_axis)]
        constant = (
            not first.is_argument
            and all(isinstance(dim, int) for dim in dims)
            and all(name not in call.mutated for call in self.calls)
            and all(same_data(each, copies[0]) for each in copies[1:])
        )
        if not arrangement_of(first.before_layout).is_exact:
            self.notices.append(
                f"a case cannot have the strides {first.before_layout.stride()} of {name}, "
                "and keeps only the order of its axes"
            )
        dtype = str(first.before.dtype).removeprefix("torch.")
        return Declaration(name, dtype, dims, constant, layout_of(first.before_layout))

    def varying(self, texts: Sequence[str]) -> str:
        """What stands for a literal that differs between calls: a size, or a new input."""
        values = tuple(map(ast.literal_eval, texts))
        is_int = all(isinstance(value, int) for value in values)
        if is_int and values in self.size_reads:
            return self.size_reads[values]
        key = (torch.int64 if is_int else torch.float64, *values)
        if key not in self.scalars:
            self.scalars[key] = name = self.names.new("number")
            self.inputs.append(Declaration(name, "int64" if is_int else "float64", []))
            self.notices.append(
                f"the input {name} holds a Python number that differs between calls"
            )
        return f"{self.scalars[key]}.item()"

    def unify(self) -> list[str]:
        texts = [text_of(call) for call in self.calls]
        columns = zip(*map(NUMBER.findall, texts), strict=True)
        fills = iter([c[0] if len(set(c)) == 1 else self.varying(c) for c in columns])
        return NUMBER.sub(lambda _: next(fills), texts[0]).splitlines()

    def runs(self) -> list[DraftRun]:
        runs: list[DraftRun] = []
        for number, call in enumerate(self.calls):
            inputs = [
                runs[0].inputs[at] if runs and self.inputs[at].constant else to_array(each.before)
                for at, each in enumerate(call.inputs)
            ]
            inputs += [to_array(torch.tensor(k[1 + number], dtype=k[0])) for k in self.scalars]
            mutated = {name: to_array(each) for name, each in call.mutated.items()}
            runs.append(DraftRun(inputs, [to_array(each) for each in call.outputs], mutated))
        return runs


def sort_into(programs: list[Program], call: Recording, check: Check) -> None:
    for program in programs:
        if program.admits(call, check):
            program.add(call)
            return
    programs.append(Program(call))


def pick(programs: Sequence[Program], number: int) -> Draft:
    """`number` counts from 1."""
    labels = [f"  {at}: {each.calls[0].label}" for at, each in enumerate(programs, 1)]
    choice = "\n".join(
        [f"the file runs {len(programs)} programs; --pick N takes another:", *labels]
    )
    if number > len(programs):
        raise CannotImportError("\n".join([f"--pick {number}: the programs are", *labels]))
    if problem := programs[number - 1].calls[0].problem:
        raise CannotImportError(f"{problem}\n{choice}" if len(programs) > 1 else problem)
    draft = programs[number - 1].draft()
    if len(programs) > 1:
        draft.notices.append(f"this is program {number}: {choice}")
    return draft
