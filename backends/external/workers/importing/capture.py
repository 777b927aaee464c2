"""Stands in for PyTorch's compilers while a script runs, and records what it hands them."""

from __future__ import annotations

import copy
import functools
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from typing import Any

import torch
import torch._dynamo
import torch._inductor
from torch.overrides import _pop_mode_temporarily

from . import export_dims
from .draft import Check
from .gradients import with_gradients
from .programs import Program, sort_into
from .recording import DynamicAxes, Recording, leaves, record, undo_writes
from .script_mode import ScriptMode
from .settings import add_compile_settings, add_settings
from .trace import users_line

MOST_CALLS = 32  # of one model with the same sizes; a benchmark's loop needs no more
# PyTorch's own uses of torch.compile, such as that of torch.cond, are not the script's.
WRAPPERS = ("torch.nn.modules.module", "torch.compiler")


class CompiledModule(torch.nn.Module):
    """What torch.compile gives for a module."""

    def __init__(self, module: torch.nn.Module, forward: Callable[..., Any]) -> None:
        super().__init__()
        self._orig_mod, self.forward = module, forward

    def __getattr__(self, name: str) -> Any:
        try:
            return super().__getattr__(name)
        except AttributeError:
            return getattr(self._modules["_orig_mod"], name)


def label_of(model: Any, how: str) -> str:
    name = getattr(model, "__qualname__", type(model).__name__)
    return f"{users_line()}{name}, through {how}"


def all_axes(args: Any, kwargs: Any) -> DynamicAxes:
    """As dynamic=True takes them."""
    return {
        id(each): {axis: "" for axis, size in enumerate(each.shape) if size > 1}
        for _, each in leaves((args, kwargs))
        if type(each) is torch.Tensor
    }


class Capture:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.programs: list[Program] = []
        self.with_gradients: list[Program] = []
        self.awaiting_backward: list[Recording] = []
        self.counts: Counter[tuple[Any, ...]] = Counter()
        self.is_busy = False  # within a recording, or within one of PyTorch's exporters
        self.is_recording = False
        self.mode = ScriptMode(self.before_backward)
        self.exports: list[tuple[Any, Any]] = []  # each exported program, with its model
        self.packages: dict[str, tuple[Any, Mapping[str, Any]]] = {}

    def call(
        self,
        label: str,
        model: Any,
        call: tuple[Any, Any],
        axes: DynamicAxes,
        amend: Callable[[Recording], None],
    ) -> Any:
        if self.is_busy:
            return model(*call[0], **call[1])
        kind = id(model), *((e.shape, e.dtype) for _, e in leaves(call) if type(e) is torch.Tensor)
        self.counts[kind] += 1
        if self.counts[kind] > MOST_CALLS:
            return model(*call[0], **call[1])
        self.is_busy = self.is_recording = True
        try:
            recording, result = record(self.check, label, model, call, axes)
        finally:
            self.is_busy = self.is_recording = False
        amend(recording)
        sort_into(self.programs, recording, self.check)
        if recording.live_outputs and not recording.problem:
            self.awaiting_backward.append(recording)
        return result

    def before_backward(self, roots: Any, seeds: Any) -> None:
        for forward in () if self.is_busy else list(self.awaiting_backward):
            with suppress(RuntimeError):  # the script's own pass then fails, and says why
                if both := with_gradients(forward, roots, seeds):
                    self.awaiting_backward = [e for e in self.awaiting_backward if e is not forward]
                    sort_into(self.with_gradients, both, self.check)

    def compile(self, real: Callable[..., Any], model: Any = None, **keywords: Any) -> Any:
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if caller.startswith("torch.") and caller not in WRAPPERS and not self.is_recording:
            return real(model, **keywords)
        if model is None:
            return functools.partial(self.compile, real, **keywords)
        if isinstance(model, type) and issubclass(model, torch.nn.Module):
            kind: Any = model
            kind.forward = self.compile(real, kind.forward, **keywords)
            return kind
        label = label_of(model, "torch.compile")

        def compiled(*args: Any, **kwargs: Any) -> Any:
            axes = all_axes(args, kwargs) if keywords.get("dynamic") else {}
            amend = functools.partial(add_compile_settings, keywords=keywords)
            return self.call(label, model, (args, kwargs), axes, amend)

        if isinstance(model, torch.nn.Module):
            return CompiledModule(model, compiled)
        return functools.wraps(model)(compiled)

    def optimize(self, real: Callable[..., Any], *_: Any, **keywords: Any) -> Any:
        """torch._dynamo.optimize, which the real torch.compile calls too."""
        if sys._getframe(1).f_globals.get("__name__", "").split(".")[0] == "torch":
            return real(*_, **keywords)
        return functools.partial(self.compile, real, dynamic=keywords.get("dynamic"))

    def rehearse(self, how: str, model: Any, args: Any, kwargs: Any, axes: DynamicAxes) -> None:
        """Records a call that the script only describes."""
        if not self.is_busy:
            self.call(label_of(model, how), model, (args, kwargs), axes, undo_writes)

    def run_exporter(self, real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if self.is_busy:
            return real(*args, **kwargs)
        self.is_busy = True
        try:
            with nullcontext() if self.mode.has_moved else _pop_mode_temporarily():
                return real(*args, **kwargs)
        finally:
            self.is_busy = False

    def export(self, real: Any, mod: Any, args: Any, kwargs: Any = None, **keywords: Any) -> Any:
        spec = keywords.get("dynamic_shapes")
        axes = export_dims.from_dynamic_shapes(mod, args, kwargs or {}, spec)
        self.rehearse("torch.export", mod, args, kwargs or {}, axes)
        is_scripts = not self.is_busy
        exported = self.run_exporter(real, mod, args, kwargs, **keywords)
        if is_scripts and isinstance(exported, torch.export.ExportedProgram):
            self.exports.append((exported, mod))
            exported.module = functools.partial(self.module_of, exported.module, mod)
        return exported

    def module_of(self, real: Callable[..., Any], model: Any, **keywords: Any) -> Any:
        """ExportedProgram.module, whose calls are further runs of the model."""
        module = real(**keywords)
        if not self.is_busy:
            module.register_forward_pre_hook(
                lambda _, args, kwargs: self.rehearse("torch.export", model, args, kwargs, {}),
                with_kwargs=True,
            )
        return module

    def export_onnx(
        self, real: Any, model: Any, args: Any = (), *rest: Any, **keywords: Any
    ) -> Any:
        if not isinstance(model, torch.export.ExportedProgram):
            given, kwargs = (
                args if isinstance(args, tuple) else (args,),
                keywords.get("kwargs") or {},
            )
            names, spec = keywords.get("input_names") or (), keywords.get("dynamic_axes") or {}
            axes = {
                **export_dims.from_dynamic_axes(given, kwargs, names, spec),
                **export_dims.from_dynamic_shapes(
                    model, given, kwargs, keywords.get("dynamic_shapes")
                ),
            }
            # The older exporter evaluates a model, whichever mode it is in.
            evaluates = keywords.get("dynamo") is False and "training" not in keywords
            in_mode = copy.deepcopy(model).eval() if evaluates else model
            self.rehearse("torch.onnx.export", in_mode, given, kwargs, axes)
        return self.run_exporter(real, model, args, *rest, **keywords)

    def package(self, real: Any, exported: Any, *_: Any, **keywords: Any) -> str:
        """aoti_compile_and_package. Nothing is compiled, and no file is written."""
        path = str(keywords.get("package_path") or f"model{len(self.packages)}.pt2")
        models = [model for each, model in self.exports if each is exported]
        model = models[0] if models else exported.module()
        self.packages[path] = model, keywords.get("inductor_configs") or {}
        return path

    def load_package(self, real: Any, path: Any, *args: Any, **keywords: Any) -> Any:
        if str(path) not in self.packages:
            return real(path, *args, **keywords)
        model, options = self.packages[str(path)]
        label = label_of(model, "AOTInductor")
        amend = functools.partial(add_settings, backend="aoti", options=options)
        return lambda *args, **kwargs: self.call(label, model, (args, kwargs), {}, amend)

    def install(self) -> None:
        for module, name, stand_in in (
            (torch, "compile", self.compile),
            (torch._dynamo, "optimize", self.optimize),
            (torch.export, "export", self.export),
            (torch.export, "draft_export", self.export),
            (torch.onnx, "export", self.export_onnx),
            (torch._inductor, "aoti_compile_and_package", self.package),
            (torch._inductor, "aoti_load_package", self.load_package),
        ):
            setattr(module, name, functools.partial(stand_in, getattr(module, name)))
        self.mode.install()
