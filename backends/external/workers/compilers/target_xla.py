"""`xla`: XLA's compiler for the CPU, as jaxlib has it."""

from __future__ import annotations

from typing import Any

import jaxlib.version

from ..hooks import observed
from ..localize.culprit import Localization
from . import xla_passes
from .xla_calls import execute, flags_for, load
from .xla_culprit import find_culprit
from .xla_passes import watch_passes

TAKES = "stablehlo"
OPTIONS = {
    "level": ("3", "2", "1", "0"),
    "emitters": ("on", "off"),
    "vector_width": ("256", "128", "512"),
    "excess_precision": ("on", "off"),
    "threads": ("1", "2", "4"),
}
VARIED_OPTIONS = [
    ("level", "0", 5),
    ("emitters", "off", 10),
    ("vector_width", "512", 15),
    ("excess_precision", "off", 15),
    ("threads", "4", 10, "large"),
]

list_rewrites = xla_passes.list_rewrites


def version() -> str:
    return f"jaxlib {jaxlib.version.__version__}"


def culprit(localization: Localization) -> str | None:
    return find_culprit(localization)


def compile(module: str, threads: str, **options: str) -> Any:
    flags = flags_for(**options)
    with observed(watch_passes, flags):
        return load(module, threads, flags)


def run(compiled: Any, inputs: list[Any]) -> list[Any]:
    return execute(compiled, inputs)
