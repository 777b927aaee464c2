"""Cases and targets for the unit tests, made without edgewise."""

from __future__ import annotations

import struct
import sys
import textwrap
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from unittest import mock

from edgewise_workers.localize.culprit import Localization
from edgewise_workers.runtime.protocol import Argument, Array, Case, Input, TargetError
from edgewise_workers.runtime.target import Target

# The source of every module of the workers, by its full name.
SOURCES: Mapping[str, str] = next(
    finder.sources for finder in sys.meta_path if hasattr(finder, "sources")
)


def floats(*values: float) -> Array:
    return Array("float32", (len(values),), struct.pack(f"{len(values)}f", *values))


def vector_case(source: str, dim: int | str, *runs: Sequence[float]) -> Case:
    """Its one input is x0, a vector of float32, and it has one output."""
    arguments = [[Argument(floats(*run), None)] for run in runs]
    return Case(source, [Input("x0", [dim], False)], 1, arguments)


def torch_case(body: str, dim: int | str, *runs: Sequence[float]) -> Case:
    source = f"import torch\n\n\ndef program(x0):\n{textwrap.indent(body, '    ')}\n"
    return vector_case(source, dim, *runs)


def onnx_source(signature: str, nodes: str) -> str:
    return f'<ir_version: 9, opset_import: ["" : 20]> g {signature} {{{nodes}}}'


def own_target(takes: str, options: Mapping[str, str] | None = None, **names: Any) -> Target:
    """As if from a user's file that defines `names`."""
    module = types.ModuleType("edgewise_target")
    defaults = {"compile": lambda model, *_, **__: model, "run": lambda call, given: call(*given)}
    vars(module).update(defaults, TAKES=takes, **names)
    return Target(module, "", options or {})


def blame(
    isolate: Callable[[Localization], str | None], target: Target, case: Case, failure: str
) -> tuple[str | None, str | None]:
    """The culprit and the cause. `failure` is a verdict, or else the message of an error."""
    verdict = failure if failure.startswith("wrong-") else "error"
    with mock.patch.object(Localization, "explain") as explain:
        culprit = isolate(Localization(target, case, verdict, failure))
    return culprit, explain.call_args and explain.call_args[0][0]


def failure_of(action: Callable[[], object]) -> TargetError:
    try:
        action()
    except TargetError as error:
        return error
    raise AssertionError("it did not fail")


def raising(error: BaseException, cause: BaseException | None = None) -> Callable[..., Any]:
    def fail(*_: object, **__: object) -> None:
        raise error from cause

    return fail
