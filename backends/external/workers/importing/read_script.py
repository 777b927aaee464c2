"""A Python script. It is run, with PyTorch's compilers replaced by eager PyTorch."""

from __future__ import annotations

import ast
import signal
import sys
import traceback
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from .capture import Capture
from .draft import CannotImportError, Check, Draft
from .programs import pick
from .traced_numbers import FUNCTIONS, Scope, call, traced

FOLLOW, LEFT = "__follow_call__", "__follow_left_operand__"
FOLLOWED = {"len", *(name.removeprefix("math.") for name in FUNCTIONS.values())}
NOTHING = "the script never calls what torch.compile gave it, nor torch.export"
MOVED = "the script asks for an accelerator; its tensors were kept on the CPU"


class OutOfTimeError(BaseException):
    """No Exception, or the script might catch it."""


def followed(node: ast.expr, hook: str) -> ast.expr:
    return ast.Call(ast.Name(hook, ast.Load()), [node], [])


class FollowNumbers(ast.NodeTransformer):
    """`len(x)`, `math.sqrt(n)` and `0.5 * n` would make plain numbers of traced ones."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.left = followed(node.left, LEFT)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        is_plain = isinstance(node.func, ast.Name) or ast.unparse(node.func).startswith("math.")
        if name in FOLLOWED and is_plain and not node.keywords:
            node.func = followed(node.func, FOLLOW)
        return node


def left_operand(value: Any) -> Any:
    """Unlike a plain float, this one takes up the history of its right operand."""
    return traced(value, "", Scope(is_open=False)) if type(value) is float else value


def following(function: Any) -> Any:
    def follow(*args: Any) -> Any:
        if len(args) == 1 and isinstance(args[0], torch.Tensor):
            if function is len and args[0].dim():
                return args[0].shape[0]
            if function in (int, float):
                return call(function, args[0].item())
        is_numeric = function in FUNCTIONS and all(isinstance(e, (int, float)) for e in args)
        return call(function, *args) if is_numeric else function(*args)

    return follow


def run_script(path: Path, capture: Capture) -> None:
    tree = ast.fix_missing_locations(FollowNumbers().visit(ast.parse(path.read_bytes(), path)))
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(path)
    vars(module)[FOLLOW] = lambda each: following(each) if capture.is_recording else each
    vars(module)[LEFT] = lambda each: left_operand(each) if capture.is_recording else each
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    torch.manual_seed(0)  # so that a script without a seed gives the same case each time
    with capture.mode:
        exec(compile(tree, path, "exec", dont_inherit=True), vars(module))


def describe(error: BaseException, path: Path) -> str:
    frames = [e for e in traceback.extract_tb(error.__traceback__) if e.filename == str(path)]
    line = error.lineno if isinstance(error, SyntaxError) else frames[-1].lineno if frames else None
    text = error.msg if isinstance(error, SyntaxError) else str(error).strip().partition("\n")[0]
    cause = text if isinstance(error, OutOfTimeError) else f"{type(error).__name__}: {text}"
    if isinstance(error, ModuleNotFoundError):
        cause += "; --python PATH names an interpreter that has it"
    return f"the script stopped{f' at line {line}' if line else ''}: {cause.removesuffix(': ')}"


def ending_of(path: Path, capture: Capture, seconds: float) -> str:
    """Runs the script, and says why it stopped early, if it did."""

    def stop(*_: Any) -> None:
        raise OutOfTimeError(f"it ran for {seconds:g} s; --timeout gives it longer")

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        run_script(path, capture)
    except BaseException as error:
        is_clean = isinstance(error, SystemExit) and not error.code
        return "" if is_clean else describe(error, path)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return ""


def read(start: Mapping[str, Any], check: Check) -> Draft:
    capture = Capture(check)
    capture.install()
    ending = ending_of(Path(start["path"]).resolve(), capture, start["seconds"])
    programs = [*capture.with_gradients, *capture.programs]
    if not programs:
        raise CannotImportError(ending or NOTHING)
    draft = pick(programs, start["pick"])
    draft.notices += [MOVED] * capture.mode.has_moved
    draft.notices += [f"{ending}; what it ran before that is imported"] * bool(ending)
    return draft
