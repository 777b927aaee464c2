"""`xla`: XLA's compiler for the CPU, as jaxlib has it."""

from __future__ import annotations

from typing import Any

import jaxlib.version

from ..hooks import observed
from ..localize.culprit import Localization
from ..reproducer.calls import Calls, Program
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


def quote(program: Program, threads: str, **options: str) -> Calls:
    flags = list(flags_for(**options).items())
    settings = [f'os.environ["PJRT_NPROC"] = "{threads}"  # threads'] * program.is_large
    if {"int64", "float64"} & {*program.inputs.values(), *program.outputs.values()}:
        settings.append('jax.config.update("jax_enable_x64", True)')
    setup = ["options = xla_client.CompileOptions()", f"options.env_option_overrides = {flags}"]
    given = "options" if flags else "xla_client.CompileOptions()"
    results = f"compiled.execute(jax.device_put([{program.arguments}], cpu))"
    return Calls(
        [
            *(setup if flags else []),
            f"compiled = cpu.client.compile_and_load({program.name}, [cpu], {given})",
        ],
        [f"{program.unpacked} = map(np.asarray, {results})"],
        ["import jax", "from jaxlib import xla_client"],
        [*settings, 'cpu = jax.devices("cpu")[0]'],
    )
