"""The options of a script's compile call, as the settings of a case."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from typing import Any

import torch

from ..compilers.torch_settings import THREADS
from .recording import Recording

SWITCHES = {"inductor": ("freezing", "cpp_wrapper"), "aoti": ("freezing",)}
# These change what is cached or logged, or how many processes compile; or PyTorch sets them itself.
IDLE = re.compile(r"cache|^deterministic$|^trace\.|debug|compile_threads|^aot_inductor\.package")


def changed_config() -> dict[str, Any]:
    config = sys.modules.get("torch._inductor.config")
    lines = config.codegen_config() if config else ""
    keys = re.findall(r"^torch\._inductor\.config\.(\S+) =", lines, re.MULTILINE)
    return {key: getattr(config, key, True) for key in keys}


def add_settings(call: Recording, backend: str, options: Mapping[str, Any]) -> None:
    """`options` are Inductor's, beside those of its global configuration."""
    options = {**changed_config(), **options}
    own = {key: "on" for key in SWITCHES[backend] if options.get(key)}
    if str(torch.get_num_threads()) in THREADS[1:]:
        own["threads"] = str(torch.get_num_threads())
    call.settings.setdefault(backend, {}).update(own)
    if lost := [key for key in options if key not in SWITCHES[backend] and not IDLE.search(key)]:
        call.notices.append(f"a case cannot keep these options of Inductor: {', '.join(lost)}")


def add_compile_settings(call: Recording, keywords: Mapping[str, Any]) -> None:
    """`keywords` are those of torch.compile."""
    mode = keywords.get("mode") or "default"
    by_mode = {} if mode == "default" else {f"mode={mode}": True}
    add_settings(call, "inductor", {**by_mode, **(keywords.get("options") or {})})
    own = call.settings["inductor"]
    call.is_static = keywords.get("dynamic") is False
    if keywords.get("dynamic"):
        own["dynamic"] = "on"
    if not torch.is_grad_enabled():
        own["grad"] = "no_grad"
    elif call.live_outputs:
        own["grad"] = "training"
