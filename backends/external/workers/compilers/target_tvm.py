"""`tvm`: TVM Relax, from an exported program."""

from __future__ import annotations

import re
from typing import Any

import tvm
from tvm.relax.frontend.torch import from_exported_program

from ..frontends.fx_nodes import calls_of, operator_names
from ..frontends.tensors import release
from ..frontends.torch_script import arrays_of
from ..hooks import phase
from ..localize.culprit import Localization
from ..localize.culprit_fx import isolate
from ..reproducer.calls import Calls, Program
from ..runtime.limits import Attempt, Limit
from . import causes, tvm_common, tvm_limits, tvm_rewrites
from .tvm_common import build, call, quote_build

TAKES = "export"
ARRAYS = True
OPTIONS = tvm_common.OPTIONS
VARIED_OPTIONS = tvm_common.VARIED_OPTIONS


start = tvm_common.start
gist = tvm_common.gist
CAUSES = causes.TVM
CAUSES_BY_CULPRIT = causes.TVM_BY_CULPRIT
list_rewrites = tvm_rewrites.list_rewrites


def version() -> str:
    return f"tvm {tvm.__version__}, {release()}"


def has_operators(match: re.Match[str], attempt: Attempt) -> bool:
    named = set(re.findall(r"'(.+?)'", match[1]))
    return bool(named) and named <= operator_names(attempt.model().run_decompositions())


def has_node_on(exported: Any, operator: str, dtype: str) -> bool:
    nodes = calls_of(exported.run_decompositions(), operator)
    return any(str(node.args[0].meta["val"].dtype) == f"torch.{dtype}" for node in nodes)


LIMITS = (
    Limit(r"AssertionError: Unsupported function types \[(.*)\]", ("import",), has_operators),
    *tvm_limits.limits(from_exported_program, has_node_on),
)


def culprit(localization: Localization) -> str | None:
    return isolate(localization, lambda exported: exported.run_decompositions())


def compile(exported: Any, **options: str) -> Any:
    phase("import")
    return build(from_exported_program(exported), **options)


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    return call(compiled, inputs)


def quote(program: Program, **options: str) -> Calls:
    return quote_build(program, "torch", "from_exported_program", arrays_of(program), **options)
