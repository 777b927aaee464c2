"""Builds the C++ kernels of many cases as one file. Most of what one kernel costs is fixed."""

from __future__ import annotations

import contextlib
import ctypes
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch._inductor import codecache, exc

PREFIX = "#include <torch/csrc/inductor/cpp_prefix.h>"
ENTRY = re.compile(r'extern "C"\s+void\s+kernel\(')
SCALARS = {"int64_t": ctypes.c_int64, "float": ctypes.c_float, "double": ctypes.c_double}

# A kernel throws for an index that is out of range, and ctypes cannot catch.
HEAD = f"{PREFIX}\nstatic char failure[1024];\n"
WRAPPER = """
#line 1 "kernel_{number}"
namespace of_{number} {{
{source}
extern "C" const char* call_{number}({parameters}) {{
    try {{
        kernel_{number}({arguments});
        return nullptr;
    }} catch (std::exception const& error) {{
        return std::strncpy(failure, error.what(), sizeof failure - 1);
    }}
}}
}}
"""


class Library(codecache.CppCodeCache):
    """Built with the flags and the precompiled header of Inductor's own kernels."""

    cache: dict[str, Any] = {}  # noqa: RUF012
    cpp_compile_command_flags = codecache.CppPythonBindingsCodeCache.cpp_compile_command_flags
    _get_uncompiled_header = codecache.CppPythonBindingsCodeCache._get_uncompiled_header


# An older release always builds for the processor's vectors, and has no such parameter.
LOAD_PARAMETERS = inspect.signature(Library.load_async).parameters
VECTORIZED = {"needs_vec_isa": True} if "needs_vec_isa" in LOAD_PARAMETERS else {}


@dataclass
class Kernel:
    types: Sequence[str]
    source: str
    owners: set[int]  # the slots of the cases that call it
    function: Any = None

    def text(self, number: int) -> str:
        return WRAPPER.format(
            number=number,
            source=ENTRY.sub(f'extern "C" void kernel_{number}(', self.source.replace(PREFIX, "")),
            parameters=", ".join(f"{kind} a{at}" for at, kind in enumerate(self.types)),
            arguments=", ".join(f"a{at}" for at in range(len(self.types))),
        )

    def bind(self, function: Any) -> None:
        function.argtypes = [SCALARS.get(plain(kind), ctypes.c_void_p) for kind in self.types]
        function.restype = ctypes.c_char_p
        self.function = function

    def __call__(self, *arguments: Any) -> None:
        pointers = [each.data_ptr() if torch.is_tensor(each) else each for each in arguments]
        if failure := self.function(*pointers):
            raise RuntimeError(failure.decode(errors="replace"))


# By their source. The candidates of a reduction share many.
BUILT: dict[str, Kernel] = {}


def plain(kind: str) -> str:
    return kind.removeprefix("const ")


def can_join(types: Sequence[str], source: str) -> bool:
    is_usual = source.count("#include") == source.count(PREFIX) == len(ENTRY.findall(source)) == 1
    return is_usual and all(kind.endswith("*") or plain(kind) in SCALARS for kind in types)


class Batch:
    def __init__(self) -> None:
        self.kernels: dict[str, Kernel] = {}

    @contextlib.contextmanager
    def collecting(self, slot: int) -> Iterator[None]:
        cache = codecache.CppPythonBindingsCodeCache
        original, load = vars(cache)["load_pybinding"], cache.load_pybinding

        def collect(types: Sequence[str], source: str, *more: Any, **named: Any) -> Any:
            if more or named or not can_join(types, source):
                return load(types, source, *more, **named)
            if source in BUILT:
                return BUILT[source]
            kernel = self.kernels.setdefault(source, Kernel(types, source, set()))
            kernel.owners.add(slot)
            return kernel

        # Loaded modules are kept by their text, with the kernels that they were given.
        codecache.PyCodeCache.cache_clear()
        cache.load_pybinding = collect
        try:
            yield
        finally:
            cache.load_pybinding = original
            codecache.PyCodeCache.cache_clear()

    def build(self) -> set[int]:
        """Returns the slots of the cases that have a kernel which does not compile."""
        kernels, refused = list(self.kernels.values()), set[int]()
        while kernels := [each for each in kernels if each.owners - refused]:
            texts = [kernel.text(number) for number, kernel in enumerate(kernels)]
            try:
                library = Library.load(HEAD + "".join(texts), **VECTORIZED)
            except exc.CppCompileError as error:
                refused.update(*(each.owners for each in blamed(error.output, kernels)))
                continue
            for number, kernel in enumerate(kernels):
                kernel.bind(library[f"call_{number}"])
                BUILT[kernel.source] = kernel
            break
        return refused


def blamed(complaints: str, kernels: Sequence[Kernel]) -> Sequence[Kernel]:
    named = re.findall(r"^kernel_(\d+):.*(?:error:|required from here)", complaints, re.MULTILINE)
    return [kernels[int(number)] for number in named] or kernels


def batch_for(options: Mapping[str, str]) -> Batch | None:
    """None where the kernels are not C++ that is loaded from Python."""
    is_usual = options["backend"] == "inductor" and options["device"] == "cpu"
    return Batch() if is_usual and options["cpp_wrapper"] == "off" else None
