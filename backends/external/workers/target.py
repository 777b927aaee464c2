"""A target: the calls into one compiler, in a file as docs/backends.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from .hooks import phase
from .protocol import TargetError


class RefusalError(Exception):
    """The target cannot start as it was asked to. The message gives the cause and the cure."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


@contextmanager
def blaming(name: str, unsupported: Sequence[str]) -> Iterator[None]:
    """Wraps calls into what is under test, and nothing else: what they raise is its failure."""
    phase(name)
    try:
        yield
    except TargetError:
        raise
    except Exception as error:
        message = describe(error)
        listed = any(re.search(pattern, message) for pattern in unsupported)
        raise TargetError("unsupported" if listed else "error", message) from error


def choose_options(
    declared: Mapping[str, str | Sequence[str]], given: Mapping[str, str]
) -> dict[str, str]:
    """A declaration is a default, or a list of the values allowed with the default first."""
    for key in given.keys() - declared.keys():
        raise RefusalError(f"there is no option '{key}'; it takes: {', '.join(declared) or 'none'}")
    options = {}
    for key, values in declared.items():
        options[key] = given.get(key, values if isinstance(values, str) else values[0])
        if not isinstance(values, str) and options[key] not in values:
            raise RefusalError(f"{key} is one of {', '.join(values)}; not '{options[key]}'")
    return options


class Target:
    def __init__(self, module: ModuleType, source: str, options: Mapping[str, str]) -> None:
        self.module = module
        self.source = source
        self.takes: str = module.TAKES
        self.unsupported: Sequence[str] = getattr(module, "UNSUPPORTED", ())
        self.options = choose_options(getattr(module, "OPTIONS", {}), options)

    def check(self) -> None:
        obstacle = getattr(self.module, "obstacle", lambda **_: None)(**self.options)
        if obstacle:
            raise RefusalError(obstacle)

    def version(self) -> str:
        return str(self.module.version())

    def compile(self, *model: Any) -> Any:
        with blaming("compile", self.unsupported):
            return self.module.compile(*model, **self.options)

    def run(self, compiled: Any, inputs: Any) -> Any:
        with blaming("run", self.unsupported):
            return self.module.run(compiled, inputs)
