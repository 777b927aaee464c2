"""Finds a target, built in or in the user's file, and the layers that stand before it."""

from __future__ import annotations

import importlib
import sys
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .frontends.host import host_of
from .runtime.blame import describe
from .runtime.target import RefusalError, Target


def built_in(name: str, sources: Mapping[str, str], options: Mapping[str, str]) -> Target:
    module = importlib.import_module(f".compilers.{name}", __package__)
    return Target(module, sources[module.__name__], options)


def from_file(path: str, options: Mapping[str, str]) -> Target:
    """Loaded under a name of ours, so that a file called tvm.py does not shadow its package."""
    file = Path(path).resolve()
    module = sys.modules["edgewise_target"] = types.ModuleType("edgewise_target")
    module.__file__ = str(file)
    sys.path.append(str(file.parent))
    try:
        source = file.read_text(encoding="utf-8-sig")
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    except ImportError as error:
        cure = "--python PATH names an interpreter that has it"
        raise RefusalError(f"{path}: {describe(error)}; {cure}") from error
    except Exception as error:
        raise RefusalError(f"{path}: {describe(error)}") from error
    return Target(module, source, options)


def load_layers(sources: Mapping[str, str], start: dict[str, Any]) -> dict[str, Target]:
    """Ever more of the compiler, ending with the target itself."""
    options = start["options"]
    own = "path" in start
    target = (
        from_file(start["path"], options) if own else built_in(start["target"], sources, options)
    )
    host = host_of(target)
    host.start(target)
    target.start()
    if start["compiles"] and target.is_built_in:
        target.setting("WARM_UP", lambda _: None)(target.options)
    layers = {}
    if target.module.__name__ != f"{__package__}.compilers.target_torch_eager":
        for name, (module, settings) in host.LAYERS.items():
            layers[name] = built_in(module, sources, settings)
            layers[name].inherit(target)
        for name, changes in target.setting("LAYERS", {}).items():
            layers[name] = Target(target.module, target.source, {**options, **changes})
    return {**layers, start["name"]: target}
