"""Which parts of onnxscript's optimizer change an exported model, and what that model holds."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

import torch
from onnxscript import rewriter
from onnxscript.optimizer import _constant_folding

from ..frontends import onnx_operators
from ..hooks import fired, wants_rewrites

STACK_TRACE = "pkg.torch.onnx.stack_trace"
MEMBER = re.compile(r"\bin program_(\d+)")
QUANTIZED = re.compile(r"ConvInteger|QLinear")


def report(name: str, kind: str, node: Any) -> None:
    """A node without a stack trace counts for every case of a pack."""
    member = MEMBER.search(node.metadata_props.get(STACK_TRACE, ""))
    fired(name, kind, int(member[1]) if member else None)


def name_of(rule: Any) -> str:
    """A rule without a name is known by the operator that it matches last, and what it makes."""
    if rule.name:
        return str(rule.name)
    matched = rule._target_pattern.output_nodes[0].op_type
    return f"{matched}.{rule._replacement_pattern._function.__name__}"


def evaluators() -> list[tuple[str, Any]]:
    listed = _constant_folding.registry.op_evaluators.items()
    return [(name, each) for (_, name), found in listed for each in found]


def list_rewrites() -> dict[str, dict[str, str]]:
    rules = map(name_of, rewriter._DEFAULT_REWRITE_RULES)
    return {
        "rule": {name: "quantization" if QUANTIZED.search(name) else "" for name in rules},
        "folding": {name: "" for name, _ in evaluators()},
        **onnx_operators.operators(exported=True),
    }


def watched(function: Callable[..., Any], name: str, kind: str, at: int) -> Callable[..., Any]:
    """`function` returns None unless it replaces the node that is its argument `at`."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if result is not None and wants_rewrites():
            report(name, kind, arguments[at])
        return result

    return call


def export_and_report(export: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    program = export(*arguments, **keywords)
    if wants_rewrites():
        for node in program.model.graph:
            report(node.op_type, onnx_operators.KIND, node)
    return program


def watch() -> None:
    for rule in rewriter._DEFAULT_REWRITE_RULES:
        rule.try_rewrite = watched(rule.try_rewrite, name_of(rule), "rule", 2)
    for name, evaluator in evaluators():
        evaluator.function = watched(evaluator.function, name, "folding", 0)
    torch.onnx.export = functools.partial(export_and_report, torch.onnx.export)
