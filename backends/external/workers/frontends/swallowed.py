"""The exceptions that Dynamo, or the code round it, catches before it runs a program eagerly.

Reproducers get a copy, so that they too fail while the bug is there.
"""

from __future__ import annotations

import sys
from typing import Any

import torch
from torch._dynamo import convert_frame, exc, output_graph

# For each attempt of torch.compile, its failure or None.
DYNAMO_ATTEMPTS: list[BaseException | None] = []


def record_failures_of(owner: Any, name: str, harmless: tuple[type, ...]) -> None:
    original = getattr(owner, name)

    def recording(self: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(self, "_export", False):
            return original(self, *args, **kwargs)
        DYNAMO_ATTEMPTS.append(None)
        try:
            return original(self, *args, **kwargs)
        except Exception as error:
            DYNAMO_ATTEMPTS.append(None if isinstance(error, harmless) else error)
            raise

    setattr(owner, name, recording)


def record_failures() -> None:
    """A graph break is no failure, unless Dynamo has made it of an exception of the backend."""
    restarts = (exc.RestartAnalysis, exc.SkipFrame)
    record_failures_of(output_graph.OutputGraph, "call_user_compiler", restarts)
    breaks = (exc.Unsupported, exc.UserError, exc.FailOnRecompileLimitHit)
    record_failures_of(convert_frame.ConvertFrameAssert, "__call__", breaks)


def note_eager_run() -> bool:
    """For a program that runs outside Dynamo: perhaps in a handler, or under another tracer."""
    tracer = torch.fx.experimental.proxy_tensor.get_proxy_mode()
    if tracer or torch.jit.is_tracing() or torch.fx._symbolic_trace.is_fx_symbolic_tracing():
        return False
    if DYNAMO_ATTEMPTS:
        DYNAMO_ATTEMPTS.append(sys.exc_info()[1])
    return True


def raise_swallowed() -> None:
    for failure in filter(None, DYNAMO_ATTEMPTS):
        raise failure
