"""A script that needs only the target's packages, and fails while the bug is there."""

from __future__ import annotations

import ast
import math
import struct
from collections.abc import Mapping, Sequence

from .. import PACKAGE
from ..runtime.protocol import Array, Wanted, WantedRun
from ..runtime.target import Target
from .excerpt import excerpt
from .specialize import specialize

NAME = "repro.py"
FORMATS = {
    "bool": "?",
    "uint8": "B",
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "int64": "q",
    "float16": "e",
    "float32": "f",
    "float64": "d",
}


def values_of(array: Array) -> list[object]:
    if array.dtype == "bfloat16":
        halves = struct.iter_unpack("H", array.data)
        return [struct.unpack("f", struct.pack("I", bits << 16))[0] for (bits,) in halves]
    return [value for (value,) in struct.iter_unpack(FORMATS[array.dtype], array.data)]


def literal(array: Array) -> str:
    """The arguments that `tensor` and `array` take. It may hold the names nan and inf."""
    return f"{array.dtype!r}, {list(array.shape)}, {values_of(array)}"


def wanted_literal(wanted: Wanted) -> str:
    """The arguments that `check` takes."""
    values = values_of(wanted.array)
    for at, (low, high, nan) in enumerate(struct.iter_unpack("3d", wanted.bounds)):
        if low < high or (low == high and nan):
            values[at] = (low, high, math.nan) if nan else (low, high)
    return f"{wanted.array.dtype!r}, {list(wanted.array.shape)}, {values}"


def is_import(node: ast.stmt) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom))


class Script:
    def __init__(
        self,
        sources: Mapping[str, str],
        target: Target,
        wanted: Sequence[WantedRun],
        timeout: float,
    ) -> None:
        module = target.module.__name__
        source, options = target.source, target.options
        if target.is_built_in:
            source, options = specialize(source, options)
        # Hosts call `compile` with all of the target's options, and it takes only these.
        self.all_keywords, self.keywords = keywords(target.options), keywords(options)
        self.sources = {**sources, module: source}
        self.wanted = wanted
        self.statements = ast.parse("from math import inf, nan").body
        self.statements += excerpt(self.sources, module, ("compile", "run"))
        self.borrow("reproducer.script_check", "check")
        self.lines: list[str] = []
        self.after_run: list[str] = []  # lines for after each run of a PyTorch program
        self.files: dict[str, bytes] = {}
        if timeout:
            self.define("import faulthandler")
            self.lines.append(f"faulthandler.dump_traceback_later({timeout:g}, exit=True)")

    def borrow(self, module: str, *names: str) -> None:
        self.statements += excerpt(self.sources, f"{PACKAGE}.{module}", names)

    def define(self, source: str) -> None:
        self.statements += ast.parse(source).body

    def check_run(self, run: int, inputs: Mapping[int, str], extra: Sequence[int] = ()) -> None:
        """Checks `outputs`, which end with the `extra` inputs, and the inputs given as Python."""
        wanted = self.wanted[run]
        outputs = [*wanted.outputs, *(wanted.inputs[at] for at in extra)]
        checks = {f"outputs[{at}]": each for at, each in enumerate(outputs)}
        checks.update({text: wanted.inputs[at] for at, text in inputs.items()})
        self.lines.append(f"assert len(outputs) == {len(outputs)}")
        self.lines += [f"check({text}, {wanted_literal(each)})" for text, each in checks.items()]

    def text(self) -> str:
        """Imports and settings keep their order, since a setting may have to precede an import."""
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        blocks: list[str] = []
        for node in self.statements:
            code = ast.unparse(ast.fix_missing_locations(node))
            if isinstance(node, kinds):
                code = f"\n\n{code}\n\n"
            if code not in blocks or not (is_import(node) or isinstance(node, kinds)):
                blocks.append(code)
        definitions = "\n".join(blocks).replace("\n\n\n\n\n", "\n\n\n")
        lines = [line.replace(self.all_keywords, self.keywords) for line in self.lines]
        ending = 'print("The results are right.")'
        return "\n".join([definitions, *lines, ending, ""])

    def all_files(self) -> dict[str, bytes]:
        return {NAME: self.text().encode(), **self.files}


def keywords(options: Mapping[str, str]) -> str:
    """Options as the end of a call's arguments."""
    return "".join(
        f", {key}={value!r}" if key.isidentifier() else f", **{{{key!r}: {value!r}}}"
        for key, value in options.items()
    )
