"""`onnxruntime`: ONNX Runtime, with any execution provider and level of optimization."""

from __future__ import annotations

from typing import Any

from ..frontends.host_onnx import checked_model, feeds
from ..localize.culprit import Localization
from ..localize.culprit_onnx import isolate
from . import ort_common
from .ort_common import call, open_session, provider_for
from .ort_optimizers import faulty_optimizer

TAKES = "onnx"
OPTIONS = {"provider": "", "level": ort_common.LEVELS, "device": ("cpu", "cuda")}
LAYERS = {"unoptimized": {"level": "disable"}}
UNSUPPORTED = ort_common.UNSUPPORTED


start = ort_common.start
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
    return open_session(model, level, provider_for(provider, device))


def run(compiled: Any, inputs: dict[str, Any]) -> list[Any]:
    return call(compiled, inputs)
