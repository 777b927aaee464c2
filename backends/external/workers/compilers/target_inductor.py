"""`inductor`: torch.compile, with any of its backends."""

from __future__ import annotations

import json
from typing import Any

import torch
import torch._inductor.config

from ..frontends.tensors import release
from ..localize.culprit import Localization
from ..reproducer.calls import Calls, Program
from . import (
    causes,
    inductor_batch,
    inductor_common,
    inductor_culprit,
    inductor_rewrites,
    inductor_warm_up,
)
from .torch_settings import GRAD, SWITCH, THREADS, quote_settings, with_threads, without_grad

TAKES = "dynamo"
ALIASES = True
OPTIONS = {
    "backend": "inductor",
    "freezing": SWITCH,
    "cpp_wrapper": SWITCH,
    "dynamic": SWITCH,
    "grad": GRAD,
    "threads": THREADS,
    "device": ("cpu", "cuda"),
}
VARIED_OPTIONS = [
    ("freezing", "on", 35, "constants"),
    ("cpp_wrapper", "on", 2),
    ("dynamic", "on", 4),
    ("grad", "no_grad", 10),
    ("grad", "training", 12),
    ("threads", "4", 15, "large"),
]
LAYERS = {"eager": {"backend": "eager"}, "aot_eager": {"backend": "aot_eager"}}
PACK = 16
BATCH = inductor_batch.batch_for
WARM_UP = inductor_warm_up.warm_up
# From release 2.10 on, fullgraph=True implies these. Without them, every size from data is refused.
CAPTURES = ("capture_scalar_outputs", "capture_dynamic_output_shape_ops") * (
    torch.__version__ < "2.10.0.dev0"
)


gist = inductor_common.gist
CAUSES = causes.INDUCTOR
list_rewrites = inductor_rewrites.list_rewrites


def start(backend: str, device: str, **_: str) -> str | None:
    known = torch._dynamo.list_backends(exclude_tags=())
    if backend not in known:
        return f"torch.compile has no backend '{backend}'; it has {', '.join(known)}"
    for name in CAPTURES:
        setattr(torch._dynamo.config, name, True)
    if backend != "inductor":
        return None
    obstacle = inductor_common.start(device)
    inductor_rewrites.start()
    return obstacle


def version() -> str:
    return release()


def culprit(localization: Localization) -> str | None:
    target = localization.target
    if target.options["backend"] != "inductor":
        return None
    return inductor_culprit.search(localization, [inductor_culprit.jit_path(target)])


def compile(
    model: torch.nn.Module,
    backend: str,
    freezing: str,
    cpp_wrapper: str,
    dynamic: str,
    grad: str,
    threads: str,
    device: str,
) -> Any:
    compiled = torch.compile(
        model,
        backend=backend,
        fullgraph=True,
        dynamic=True if dynamic == "on" else None,
        options={"cpp_wrapper": True} if cpp_wrapper == "on" and backend == "inductor" else None,
    )
    # Not among `options`, where Dynamo would not see it, and would pass the constants as inputs.
    if freezing == "on":
        compiled = torch._inductor.config.patch(freezing=True)(compiled)
    # PyTorch freezes only where gradients are off, so training overrules freezing.
    if grad == "no_grad" or (freezing == "on" and grad == "default"):
        compiled = without_grad(model, compiled)
    if threads != "1":
        compiled = with_threads(int(threads), compiled)
    return compiled


def run(compiled: Any, inputs: list[torch.Tensor]) -> Any:
    return compiled(*inputs)


def quote(program: Program, backend: str, freezing: str, grad: str, **options: str) -> Calls:
    arguments = [program.name, "fullgraph=True"]
    if backend != "inductor":
        arguments.append(f"backend={json.dumps(backend)}")
    elif options["cpp_wrapper"] == "on":
        arguments.append('options={"cpp_wrapper": True}')
    if options["dynamic"] == "on":
        arguments.append("dynamic=True")
    has_grad = grad == "training" or (grad == "default" and freezing == "off")
    settings = quote_settings(program, options["threads"], has_grad)
    settings += [f"torch._dynamo.config.{name} = True" for name in CAPTURES]
    if freezing == "on":
        settings.append("torch._inductor.config.freezing = True")
    return Calls(
        [f"compiled = torch.compile({', '.join(arguments)})"],
        [f"{program.results} = compiled({program.arguments})"],
        settings=settings,
    )
