"""The parts of the commands' JSON documents, with the names that docs/commands.md gives them."""

from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

Verdict = Literal[
    "pass",
    "wrong-value",
    "wrong-shape",
    "wrong-dtype",
    "crash",
    "error",
    "timeout",
    "unsupported",
    "inconclusive",
    "internal",
]
Standing = Literal[
    "passed", "known", "new", "changed", "fixed", "gone", "no-pass", "pending", "trouble"
]
Part = TypeVar("Part")


@dataclass(frozen=True)
class KnownIssue:
    verdict: str
    reason: str | None = None
    link: str | None = None


@dataclass(frozen=True)
class Result:
    """One case on one backend. Only the gate gives `standing` and `known`."""

    case: str
    backend: str
    verdict: Verdict
    phase: str | None = None
    message: str | None = None
    flaky: bool = False
    standing: Standing | None = None
    known: KnownIssue | None = None


@dataclass(frozen=True)
class Failure:
    """Something that fails the gate."""

    standing: Standing
    message: str
    case: str | None = None
    backend: str | None = None


@dataclass(frozen=True)
class Decision:
    passed: bool
    results: list[Result]
    failures: list[Failure]

    def __bool__(self) -> bool:
        """So that `assert edgewise.gate(...)` cannot pass by accident."""
        return self.passed


@dataclass(frozen=True)
class Finding:
    id: str
    title: str
    backend: str
    verdict: Verdict
    message: str
    case: str
    status: str
    new: bool
    culprit: str | None = None


@dataclass(frozen=True)
class Campaign:
    passed: bool
    cases: int
    seed: int
    verdicts: dict[Verdict, int]
    pending: int
    findings: list[Finding]

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class Backend:
    name: str
    summary: str
    available: bool
    reason: str | None = None
    python: str | None = None
    environment: Literal["own", "setup"] | None = None


def read(kind: type[Part], document: dict[str, Any], **given: Any) -> Part:
    """Takes the fields that `kind` has, and for those in `given`, the value there."""
    values = document | given
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: values[name] for name in names & values.keys()})


def read_result(document: dict[str, Any]) -> Result:
    known = document.get("known")
    return read(Result, document, known=known and read(KnownIssue, known))


def read_decision(document: dict[str, Any]) -> Decision:
    results = [read_result(each) for each in document["results"]]
    failures = [read(Failure, each) for each in document["failures"]]
    return Decision(document["passed"], results, failures)
