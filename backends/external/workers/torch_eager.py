"""The target `torch-eager`: PyTorch with no compiler, which is what gives a case its meaning."""

from __future__ import annotations

from collections.abc import Sequence

from .protocol import Argument, Case, Channel, Result
from .torch_host import Model, release, run_model


def version() -> str:
    return f"{release()} eager"


def compile_case(channel: Channel, case: Case) -> Model:
    return Model(case)


def run_case(channel: Channel, compiled: Model, arguments: Sequence[Argument]) -> Result:
    return run_model(channel, compiled, compiled, arguments)
