"""Sees to it that a case passes only if torch.compile has given all of it to the backend."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch._dynamo
from torch._dynamo import convert_frame, eval_frame, output_graph

from ..hooks import LISTENER, fell_back, phase
from ..reproducer.script import Script
from ..runtime.limits import Limit
from ..runtime.protocol import Case
from ..runtime.target import Compiled, Target
from .swallowed import DYNAMO_ATTEMPTS, note_eager_run, raise_swallowed, record_failures
from .torch_model import CASE_FILE, make_model, with_first_statement

# Beyond its limit on recompiles, torch.compile would stop compiling.
MOST_RECOMPILES = 10000
USUAL_RECOMPILES = 8
# Dynamo drops this statement as it traces, so only a program that runs eagerly executes it.
EAGER_MARK = "if not torch.compiler.is_compiling(): note_eager_run()"


@dataclass
class Seen:
    """What has happened since a model was made."""

    is_wrapped: bool = False  # by torch.compile
    ran_eagerly: bool = False
    fallback: str = ""


SEEN = Seen()


def other_backend() -> str:
    """The setting, if any, by which Dynamo ignores the backend that it was given."""
    stance = eval_frame._stance
    settings = {
        "force_backend": stance.backend,
        "aot_eager_then_compile": stance.stance == "aot_eager_then_compile",
        "TORCH_COMPILE_OVERRIDE_BACKENDS": getattr(
            torch._dynamo.config, "debug_backend_override", ""
        ),
        "TORCH_BISECT_BACKEND": os.environ.get("TORCH_BISECT_BACKEND"),
    }
    return next((name for name, is_set in settings.items() if is_set), "")


def watch_wrapping() -> None:
    optimize = torch._dynamo.optimize

    def watched(*args: Any, **kwargs: Any) -> Any:
        SEEN.is_wrapped = True
        return optimize(*args, **kwargs)

    torch._dynamo.optimize = watched


def watch_frames() -> None:
    convert = convert_frame.ConvertFrameAssert.__call__

    def watched(*args: Any, **kwargs: Any) -> Any:
        if setting := other_backend():
            SEEN.fallback = f"{setting} makes torch.compile use another backend"
        before = LISTENER.phase
        phase("compile")
        result = convert(*args, **kwargs)
        phase(before)
        return result

    convert_frame.ConvertFrameAssert.__call__ = watched


def watch_graph_breaks() -> None:
    compile_subgraph = output_graph.OutputGraph.compile_subgraph

    def watched(self: Any, tracer: Any, *args: Any, **kwargs: Any) -> Any:
        reason = kwargs.get("reason") or args[0]
        if reason.graph_break and tracer.f_code.co_filename == CASE_FILE:
            why = reason.reason.strip().partition("\n")[0]
            SEEN.fallback = SEEN.fallback or f"a graph break left a part to eager PyTorch: {why}"
        return compile_subgraph(self, tracer, *args, **kwargs)

    output_graph.OutputGraph.compile_subgraph = watched


def start() -> None:
    """Dynamo's own callbacks would not do: `torch._dynamo.reset` removes them."""
    record_failures()
    watch_wrapping()
    watch_frames()
    watch_graph_breaks()


@torch.compiler.disable  # type: ignore[untyped-decorator]
def on_eager_run() -> None:
    SEEN.ran_eagerly |= note_eager_run()


def watched_model(cases: Sequence[Case]) -> Any:
    configure()
    DYNAMO_ATTEMPTS.clear()
    SEEN.is_wrapped, SEEN.fallback = False, ""
    marked = [with_first_statement(case, EAGER_MARK) for case in cases]
    return make_model(marked, names={"note_eager_run": on_eager_run})


def configure() -> None:
    """For before each call into the target, whose last call may have changed these settings."""
    torch._dynamo.config.recompile_limit = MOST_RECOMPILES
    torch._dynamo.config.accumulated_recompile_limit = MOST_RECOMPILES
    # Or Dynamo would run a program without operators eagerly, which looks like a fallback.
    torch._dynamo.config.allow_empty_graphs = True
    # Or torch.autograd.grad would break the graph. An older PyTorch has no such setting.
    if hasattr(torch._dynamo.config, "trace_autograd_ops"):
        torch._dynamo.config.trace_autograd_ops = True


def has_traced() -> bool:
    return bool(DYNAMO_ATTEMPTS)


def run(target: Target, compiled: Compiled, inputs: Any, limits: Sequence[Limit] = ()) -> list[Any]:
    """Raises what was swallowed, and reports a fallback. A target need not use torch.compile."""
    configure()
    SEEN.ran_eagerly = False
    outputs = target.run(compiled, inputs, limits)
    if any(DYNAMO_ATTEMPTS):
        with target.blamed("compile", limits):
            raise_swallowed()
    if SEEN.fallback:
        fell_back(SEEN.fallback)
    elif (SEEN.ran_eagerly and has_traced()) or (SEEN.is_wrapped and not has_traced()):
        fell_back("torch.compile left the program to eager PyTorch")
    return outputs


def watch_in_script(script: Script, target: Target, case: Case) -> tuple[Case, list[str]]:
    """Returns the case to quote, and lines for after a run. Built-in targets swallow nothing."""
    if "torch.autograd.grad(" in case.source:
        script.settings.append("torch._dynamo.config.trace_autograd_ops = True")
    if len(case.runs) > USUAL_RECOMPILES:
        script.settings.append(f"torch._dynamo.config.recompile_limit = {len(case.runs)}")
    if target.is_built_in:
        return case, []
    script.borrow("frontends.swallowed", "record_failures", "note_eager_run", "raise_swallowed")
    script.settings += [
        "record_failures()",
        "note_eager_run = torch.compiler.disable(note_eager_run)",
    ]
    return with_first_statement(case, EAGER_MARK), ["raise_swallowed()"]
