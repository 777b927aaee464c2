"""`onnxruntime`: ONNX Runtime, with any execution provider and level of optimization."""

from __future__ import annotations

from typing import Any

from ..frontends.host_onnx import checked_model, feeds
from ..frontends.onnx_operators import operators
from ..hooks import fell_back
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from ..reproducer.calls import Calls, Program
from . import causes, ort_common, ort_limits, ort_providers, ort_rewrites
from .ort_calls import quote_session
from .ort_common import call, open_session, provider_for
from .ort_optimizers import faulty_optimizer
from .ort_providers import nodes_left

TAKES = "onnx"
OPTIONS = {
    "provider": "",
    "level": ort_common.LEVELS,
    "device": ("cpu", "cuda"),
    **ort_common.TUNING,
}
VARIED_OPTIONS = ort_common.VARIED_OPTIONS
CHECKS_MODELS = True
LAYERS = {"unoptimized": {"level": "disable"}}
LIMITS = ort_limits.limits(lambda model: model)


start = ort_providers.start
gist = ort_common.gist
CAUSES = causes.ONNXRUNTIME


def version() -> str:
    return ort_common.version()


def list_rewrites() -> dict[str, dict[str, str]]:
    return ort_rewrites.list_rewrites() | operators()


def culprit(localization: Localization) -> str | None:
    case = localization.case
    runs = [feeds(case, run) for run in range(len(case.runs))]
    optimizer = faulty_optimizer(checked_model(case), runs, localization)
    return optimizer or isolate(localization)


def compile(model: Any, provider: str, level: str, device: str, **tuning: Any) -> Any:
    fell_back(nodes_left(model, level, provider_for(provider, device)))
    return open_session(model, level, provider_for(provider, device), **tuning)


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    return call(compiled, inputs)


def quote(program: Program, provider: str, device: str, **options: str) -> Calls:
    arrays = list(program.inputs)
    return quote_session(program, [], arrays, provider_for(provider, device), **options)
