"""The commands as functions. A divergence is a value; all that exits 2 raises EdgewiseError."""

import os
from collections.abc import Sequence

from .documents import (
    Backend,
    Campaign,
    Decision,
    Finding,
    Result,
    read,
    read_decision,
    read_result,
)
from .program import StrPath, run

Backends = str | Sequence[str]
Value = StrPath | float | Sequence[str] | None


def flags(**values: Value) -> list[str]:
    """`skip_ops="add"` is --skip-ops=add, True is a bare flag, and a list repeats the flag."""
    words = []
    for name, value in values.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, list | tuple):
            if not value:
                raise ValueError(f"{name} is empty")
            words += [f"{flag}={each}" for each in value]
        elif value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


def replay(*paths: StrPath, backend: Backends = "cpu", **options: Value) -> list[Result]:
    """Runs case files, and the cases under folders."""
    reply = run("replay", *flags(backend=backend, **options), "--", *paths)
    return [read_result(each) for each in reply.document["results"]]


def gate(
    *paths: StrPath, backend: Backends = "cpu", known: StrPath | None = None, **options: Value
) -> Decision:
    """Decides on a release."""
    reply = run("gate", *flags(backend=backend, known=known, **options), "--", *paths)
    return read_decision(reply.document)


def fuzz(
    output: StrPath,
    *,
    backend: Backends = "cpu",
    cases: int | None = None,
    time: float | str | None = None,
    seed: int | None = None,
    **options: Value,
) -> Campaign:
    """Runs or resumes the campaign in the folder `output`. A bare number as `time` is seconds."""
    if cases is None and time is None:
        raise ValueError("fuzz needs `cases` or `time`, or it would never return")
    reply = run(
        "fuzz", *flags(output=output, backend=backend, cases=cases, time=time, seed=seed, **options)
    )
    findings = [read(Finding, each) for each in reply.document["findings"]]
    return read(Campaign, reply.document, passed=reply.exit_code == 0, findings=findings)


def reduce(case: StrPath, output: StrPath, *, backend: str = "cpu", **options: Value) -> Result:
    """Writes to `output` the smallest case that fails in the same way."""
    reply = run("reduce", *flags(output=output, backend=backend, **options), "--", case)
    return read_result(reply.document)


def backends() -> list[Backend]:
    """Lists the backends, and where each would run."""
    return [read(Backend, each) for each in run("backends").document]
