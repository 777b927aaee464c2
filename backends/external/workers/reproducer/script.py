"""A script that needs only the target's packages, and fails while the bug is there.

A host adds the program, the inputs and the calls. This adds the imports, and lays it out.
"""

from __future__ import annotations

import ast
import functools
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from .. import PACKAGE
from ..runtime.protocol import Case, Wanted, WantedRun
from ..runtime.target import Target
from .assertion import Assertion, Eager
from .calls import LEAST_LARGE, Calls, Program, keywords, output_names, returned_places
from .difference import Difference
from .excerpt import excerpt
from .layout import LONG_STYLE, MOST_LINES, STYLES, Style, assignment_lines, wrapped

NAME = "repro.py"
PLAIN_IMPORTS = "asyncio copy ctypes faulthandler math os pathlib tempfile ml_dtypes onnx torch"
# A script gets each of these if it uses the name.
USUAL_IMPORTS = {
    **{name: f"import {name}" for name in PLAIN_IMPORTS.split()},
    "np": "import numpy as np",
    "F": "import torch.nn.functional as F",
}

# Lines that are laid out in their own way.
Block = Callable[[Style], Sequence[str]]


@dataclass(frozen=True)
class Failure:
    verdict: str  # "pass" if there is none
    message: str
    difference: Difference | None
    timeout: float  # in seconds


def import_lines(statements: Iterable[str], style: Style) -> list[str]:
    """Python's own first."""
    ordered = sorted(statements, key=lambda each: (each.startswith("from"), each))
    own = [each for each in ordered if each.split()[1] in sys.stdlib_module_names]
    others = [each for each in ordered if each not in own]
    return [*own, *[""] * bool(own and others and style.has_paragraphs), *others]


def copied_text(statements: Sequence[ast.stmt]) -> str:
    """Imports and settings keep their order, since a setting may have to precede an import."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    blocks: list[str] = []
    for node in statements:
        code = ast.unparse(ast.fix_missing_locations(node))
        if isinstance(node, kinds):
            code = f"\n\n{code}\n\n"
        if code not in blocks or not isinstance(node, (ast.Import, ast.ImportFrom, *kinds)):
            blocks.append(code)
    return "\n".join(blocks).replace("\n\n\n\n\n", "\n\n\n").strip()


class Script:
    def __init__(
        self,
        sources: Mapping[str, str],
        target: Target,
        wanted: Sequence[WantedRun],
        failure: Failure,
        may_quote: bool = True,
    ) -> None:
        self.sources = {**sources, target.module.__name__: target.source}
        self.target, self.wanted, self.failure = target, wanted, failure
        self.is_quoted = may_quote and target.is_built_in and bool(target.setting("quote", None))
        self.copied: list[ast.stmt] = []
        self.imports: set[str] = set()
        self.settings: list[str] = []
        self.definitions: list[str] = []
        self.body: list[str | Block] = []  # an empty line ends a paragraph
        self.files: dict[str, bytes] = {}
        self.device = ""  # of PyTorch's tensors, unless it is the CPU
        if not self.is_quoted:
            self.copied += excerpt(self.sources, target.module.__name__, ("compile", "run"))
        if failure.verdict == "timeout":
            self.settings += [f"faulthandler.dump_traceback_later({failure.timeout:g}, exit=True)"]

    def borrow(self, module: str, *names: str) -> None:
        self.copied += excerpt(self.sources, f"{PACKAGE}.{module}", names)

    def assign(self, values: Mapping[str, str]) -> None:
        """None of them may name another."""
        self.body.append(functools.partial(assignment_lines, values))

    def results(self, run: int) -> list[Wanted]:
        return [*self.wanted[run].outputs, *self.wanted[run].inputs]

    def program(self, case: Case, name: str, written: Sequence[int] = ()) -> Program:
        """It returns the `written` inputs after its outputs."""
        dtypes = [self.results(0)[at].array.dtype for at in returned_places(case, written)]
        shapes = [each.array.shape for run in range(len(case.runs)) for each in self.results(run)]
        return Program(
            case,
            name,
            {declared.name: given.array.dtype for declared, given in case.arguments(0)},
            dict(zip(output_names(len(dtypes)), dtypes, strict=True)),
            max(map(math.prod, shapes), default=0) >= LEAST_LARGE,
        )

    def calls(self, program: Program, model: str, inputs: str) -> Calls:
        """`model` and `inputs` are the arguments of a `compile` and a `run` that are copied."""
        if self.is_quoted:
            calls: Calls = self.target.module.quote(program, **self.target.options)
            self.imports.update(calls.imports)
            self.settings += calls.settings
            self.definitions += [calls.definition] * bool(calls.definition)
            return calls
        run = [f"{program.results} = run(compiled, {inputs})"]
        if len(program.outputs) == 1:
            run.append("(actual,) = actual if isinstance(actual, (tuple, list)) else [actual]")
        return Calls([f"compiled = compile({model}{keywords(self.target.options)})"], run)

    def checked(self, run: int, changeable: Sequence[int]) -> Sequence[int]:
        """The results that the script asserts on: the wrong one; or all, if it is to pass."""
        difference, verdict = self.failure.difference, self.failure.verdict
        if difference:
            return [difference.result] if run == difference.run else []
        if verdict == "pass" or verdict.startswith("wrong-"):
            return changeable
        return changeable[:1] if run == len(self.wanted) - 1 else []

    def check(self, run: int, at: int, library: str, actual: str, eager: Eager | None) -> None:
        failure, wanted = self.failure, self.results(run)[at]
        is_whole = not failure.difference and failure.verdict not in ("error", "crash", "timeout")
        self.body += Assertion(
            library, actual, wanted, eager, failure.difference, is_whole, self.device
        ).lines()

    def laid_out(self, style: Style) -> str:
        def code(lines: Iterable[str]) -> list[str]:
            return [part for line in lines for part in wrapped(line, style)]

        body = list[str]()
        for item in (*self.settings, "", *self.body):
            if item or (style.has_paragraphs and body[-1:] != [""]):
                body += code([item]) if isinstance(item, str) else item(style)
        parts = [code(each.splitlines()) for each in self.definitions]
        rest = ("\n" * (style.gap + 1)).join("\n".join(each).strip() for each in (*parts, body))
        used = set(re.findall(r"(?<![\w.])(\w+)\.[A-Za-z_]", rest)) & USUAL_IMPORTS.keys()
        copied = copied_text(self.copied)
        wanted = {*self.imports, *(USUAL_IMPORTS[name] for name in used)}
        imports = "\n".join(import_lines(wanted - {*copied.splitlines()}, style))
        gap = "\n" * (1 + (style.gap if self.definitions or copied else min(style.gap, 1)))
        return gap.join(filter(None, (copied, imports, rest))) + "\n"

    def text(self, keeps_files: bool) -> str:
        """Unless `files` are kept beside it, the script must stand alone."""
        may_attach = keeps_files and self.failure.verdict != "pass"
        styles = [each for each in STYLES if may_attach or not each.attaches_model]
        texts = map(self.laid_out, () if self.copied else styles)
        fitting = (text for text in texts if text.count("\n") <= MOST_LINES)
        return next(fitting, None) or self.laid_out(LONG_STYLE)

    def all_files(self, keeps_files: bool) -> dict[str, bytes]:
        return {NAME: self.text(keeps_files).encode(), **self.files}
