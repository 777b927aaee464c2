"""`onnxruntime`: ONNX Runtime, with any execution provider and level of optimization."""

from __future__ import annotations

from typing import Any

from ..frontends.host_onnx import checked_model, feeds
from ..hooks import fell_back
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from . import ort_common, ort_limits, ort_providers
from .ort_common import call, open_session, provider_for
from .ort_optimizers import faulty_optimizer
from .ort_providers import nodes_left

TAKES = "onnx"
OPTIONS = {"provider": "", "level": ort_common.LEVELS, "device": ("cpu", "cuda")}
LAYERS = {"unoptimized": {"level": "disable"}}
LIMITS = ort_limits.limits(lambda model: model)


start = ort_providers.start
gist = ort_common.gist


def version() -> str:
    return ort_common.version()


def culprit(localization: Localization) -> str | None:
    case, options = localization.case, localization.target.options
    runs = [feeds(case, run) for run in range(len(case.runs))]
    provider = provider_for(options["provider"], options["device"])
    optimizer = faulty_optimizer(checked_model(case), runs, options["level"], provider)
    return optimizer or isolate(localization)


def compile(model: Any, provider: str, level: str, device: str) -> Any:
    fell_back(nodes_left(model, level, provider_for(provider, device)))
    return open_session(model, level, provider_for(provider, device))


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    return call(compiled, inputs)
