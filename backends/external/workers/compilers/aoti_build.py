"""Runs the C++ compiler on what `aoti_sources` has arranged, with AOTInductor's own flags."""

from __future__ import annotations

import ctypes
import functools
import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch._inductor import codecache, config, cpp_builder
from torch._inductor.cpu_vec_isa import pick_vec_isa

from ..runtime.workspace import KEPT
from .aoti_sources import HEADER, KERNEL_HEADER, WRAPPER_HEADER

# A wrapper only calls kernels and operators, so its optimization can hardly change a result.
QUICKER = {"compile_wrapper_opt_level": "O0", "enable_line_tables": False}


def options_for(**kind: Any) -> Any:
    known = {key: x for key, x in QUICKER.items() if hasattr(config.aot_inductor, key)}
    with config.patch({f"aot_inductor.{key}": value for key, value in known.items()}):
        return cpp_builder.CppTorchDeviceOptions(
            vec_isa=pick_vec_isa(), device_type="cpu", aot_mode=True, **kind
        )


def command_of(options: Any) -> str:
    builder = cpp_builder.CppBuilder(name="o", sources="i", BuildOption=options)
    return str(builder.get_command_line())


def build(sources: Sequence[Path], options: Any) -> Path:
    """What it makes lies beside the first source."""
    first = sources[0]
    name = first.name if first.suffix == ".h" else first.stem
    builder = cpp_builder.CppBuilder(name, list(map(str, sources)), options, str(first.parent))
    builder.build()
    return Path(builder.get_target_file_path())


def built_once(name: str, text: str, options: Any) -> Path:
    """The folder that holds the file `name` and what is built from it, for later workers too."""
    compiler = cpp_builder.get_compiler_version_info(options.get_compiler())
    identity = repr((text, command_of(options), compiler, torch.__version__))
    folder = Path(tempfile.gettempdir(), KEPT, hashlib.sha256(identity.encode()).hexdigest()[:32])
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        build([folder / name], options)
        (folder / "done").touch()
    return folder


@functools.cache
def runtime_library(text: str) -> tuple[Path, ctypes.CDLL]:
    path = built_once("runtime.cpp", text, options_for(min_optimize=True)) / "runtime.so"
    return path, ctypes.CDLL(str(path))


@functools.cache
def wrapper_options() -> Any:
    folder = built_once("models.h", HEADER, options_for(min_optimize=True, precompiling=True))
    options = options_for(min_optimize=True, compile_only=True)
    options.precompiled_header = str(folder / "models.h")
    return options


def usual_header(name: str, **more: bool) -> str:
    """Asks for it to be precompiled just as AOTInductor does, so that the two share that."""
    usual = cpp_builder.CppTorchDeviceOptions(
        vec_isa=pick_vec_isa(), device_type="cpu", aot_mode=True
    )
    path = codecache._precompile_header(
        name,
        repr(command_of(usual)),
        **more,
        aot_mode=True,
        device_type="cpu",
        use_mmap_weights=False,
        use_mmap_weights_external=False,
        use_relative_path=False,
        vec_isa=pick_vec_isa(),
    )
    return str(path)


def check_usual_headers() -> None:
    """It takes seconds, once in each process."""
    usual_header(KERNEL_HEADER)
    usual_header(WRAPPER_HEADER, min_optimize=True)


@functools.cache
def kernel_options() -> Any:
    options = options_for(compile_only=True)
    options.precompiled_header = usual_header(KERNEL_HEADER)
    return options


def compile_object(path: Path, text: str, options: Any) -> Path:
    path.write_text(text)
    return build([path], options)


def link(objects: Sequence[Path]) -> ctypes.CDLL:
    return ctypes.CDLL(str(build(objects, options_for())))
