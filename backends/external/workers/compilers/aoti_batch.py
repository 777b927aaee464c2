"""Builds the models of many cases as one library, and loads each without a package."""

from __future__ import annotations

import contextlib
import ctypes
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import torch
import torch._inductor.package
from torch._inductor import codecache, exc

from ..hooks import muted
from . import aoti_build
from .aoti_sources import Part, Sources, complaints_by_model, joined, rearranged

ALIGNMENT = 64


def bytes_of(constant: torch.Tensor) -> bytes:
    if not constant.numel():
        return b""
    if constant.is_mkldnn:
        address, size = torch.ops.mkldnn.data_ptr(constant), torch.ops.mkldnn._nbytes(constant)
    else:
        address, size = constant.untyped_storage().data_ptr(), constant.untyped_storage().nbytes()
    return ctypes.string_at(address, size) + bytes(-size % ALIGNMENT)


@dataclass(eq=False)
class Model:
    """It stands in for the loader of a package."""

    name: str
    slot: int
    sources: Sources
    constants: bytes
    extern_calls: str | None  # JSON, for operators that the wrapper has no C function for
    library: ctypes.CDLL | None = None
    runner: Any = None

    def select(self) -> Any:
        """Makes it the model that the runtime stands for. Returns its runner."""
        path, runtime = aoti_build.runtime_library(self.sources.runtime)
        assert self.library
        runtime.select_model(self.library[f"entry_of_{self.name}"], self.constants)
        if not self.runner:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "model.so").symlink_to(path)
                if self.extern_calls:
                    Path(folder, "model.json").write_text(self.extern_calls)
                self.runner = torch._C._aoti.AOTIModelContainerRunnerCpu(f"{folder}/model.so", 1)
        return self.runner

    def get_call_spec(self) -> Any:
        return self.select().get_call_spec()

    def boxed_run(self, inputs: list[torch.Tensor]) -> Any:
        return self.select().run(inputs)


@dataclass
class Batch:
    models: list[Model] = field(default_factory=list)
    failures: dict[int, Exception] = field(default_factory=dict)

    @contextlib.contextmanager
    def collecting(self, slot: int) -> Iterator[None]:
        """A model of an unusual form is built, packaged and loaded as always."""
        inductor, compiler = torch._inductor, codecache.AotCodeCompiler
        build, pack = compiler.compile, inductor.package.package_aoti
        load = inductor.aoti_load_package
        own: list[Model] = []
        unloaded: list[Model] = []

        def keep_back(graph: Any, wrapper: str, kernels: str, calls: Any, **more: Any) -> Any:
            name = f"model_{len(self.models) + len(own)}"
            sources = rearranged(name, wrapper, kernels)
            if not sources or more.get("additional_files") or graph.torchbind_constants:
                return build(graph, wrapper, kernels, calls, **more)
            constants = map(graph.get_original_value_of_constant, graph.constants)
            own.append(Model(name, slot, sources, b"".join(map(bytes_of, constants)), calls))
            unloaded.append(own[-1])
            return []

        def skip_packing(path: str, *more: Any) -> Any:
            return path if unloaded else pack(path, *more)

        def stand_in(path: str) -> Any:
            return inductor.package.AOTICompiledModel(unloaded.pop()) if unloaded else load(path)

        with (
            mock.patch.object(compiler, "compile", keep_back),
            mock.patch.object(inductor.package, "package_aoti", skip_packing),
            mock.patch.object(inductor, "aoti_load_package", stand_in),
        ):
            yield
        self.models += own

    def sound(self, models: Sequence[Model]) -> list[Model]:
        return [model for model in models if model.slot not in self.failures]

    def compile_file(
        self, path: Path, parts: Mapping[Model, Part], options: Callable[[], Any]
    ) -> list[Path]:
        """Leaves out the cases that the C++ compiler names in an error."""
        while models := self.sound(list(parts)):
            try:
                text = joined([parts[model] for model in models])
                return [aoti_build.compile_object(path, text, options())]
            except exc.CppCompileError as error:
                complaints = complaints_by_model(error.output)
                blamed = [model for model in models if model.name in complaints]
                if not blamed:
                    raise
                for model in blamed:
                    self.failures[model.slot] = exc.CppCompileError([], complaints[model.name])
        return []

    def build_library(self, models: Sequence[Model]) -> None:
        kernels = {x: x.sources.kernels for x in models if x.sources.kernels.includes}
        wrappers = {x: x.sources.wrapper for x in models}
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            objects = self.compile_file(folder / "kernels.cpp", kernels, aoti_build.kernel_options)
            objects += self.compile_file(folder / "all.cpp", wrappers, aoti_build.wrapper_options)
            library = aoti_build.link(objects) if self.sound(models) else None
        for model in models:
            model.library = library

    def build_or_halve(self, models: Sequence[Model]) -> None:
        """For errors that name no model, such as the linker's."""
        try:
            self.build_library(models)
        except (exc.CppCompileError, OSError) as error:
            if len(models) == 1:
                self.failures[models[0].slot] = error
                return
            for half in (models[: len(models) // 2], models[len(models) // 2 :]):
                self.build_or_halve(half)

    def build(self) -> Mapping[int, Exception]:
        """What all models share comes first, since no case is to blame if that fails."""
        for model in self.models:
            aoti_build.runtime_library(model.sources.runtime)
        if self.models:
            aoti_build.wrapper_options()
            self.build_or_halve(self.models)
        return self.failures


def batch_for(options: Mapping[str, str]) -> Batch | None:
    return Batch() if options["device"] == "cpu" else None


class Sample(torch.nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return (x @ x.t()).sum(0) + 1


def warm_up(options: Mapping[str, str]) -> None:
    """Each forked worker should find the imports and probes of a first compile done.

    If it fails, so will the first case.
    """
    batch = batch_for(options)
    if batch:
        with muted(), contextlib.suppress(Exception), tempfile.TemporaryDirectory() as folder:
            shapes = [{0: torch.export.Dim.AUTO}]
            exported = torch.export.export(Sample(), (torch.ones(3, 40),), dynamic_shapes=shapes)
            with batch.collecting(0):
                torch._inductor.aoti_compile_and_package(exported, package_path=f"{folder}/a.pt2")
            aoti_build.check_usual_headers()
