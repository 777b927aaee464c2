"""A differential fuzzer and conformance harness for tensor compilers: docs/python.md."""

from .commands import backends, fuzz, gate, reduce, replay
from .documents import Backend, Campaign, Decision, Failure, Finding, KnownIssue, Result
from .program import EdgewiseError, Reply, corpus, run

__all__ = [
    "Backend",
    "Campaign",
    "Decision",
    "EdgewiseError",
    "Failure",
    "Finding",
    "KnownIssue",
    "Reply",
    "Result",
    "backends",
    "corpus",
    "fuzz",
    "gate",
    "reduce",
    "replay",
    "run",
]
