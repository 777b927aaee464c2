"""A target: the calls into one compiler, in a file as docs/own-compiler.md describes it."""

from __future__ import annotations

import copy
import re
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import PACKAGE
from .blame import Blame
from .limits import Attempt, Limit
from .protocol import TargetError

HOSTS = ("torch", "dynamo", "export", "onnx", "stablehlo")
# The options that a host has for all its targets, and their values that a campaign tries.
HOST_OPTIONS: Mapping[str, Mapping[str, Sequence[str]]] = {
    "export": {
        "export_dims": ("ranges", "auto", "dynamic", "fixed"),
        "export_sizes": ("oblivious", "guarded"),
    }
}
HOST_SETTINGS: Mapping[str, Sequence[tuple[str, str, int]]] = {
    "export": (
        ("export_dims", "auto", 30),
        ("export_dims", "dynamic", 10),
        ("export_sizes", "guarded", 40),
    )
}


class RefusalError(Exception):
    """The target cannot start as it was asked to. The message gives the cause and the cure."""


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


def checked_patterns(name: str, patterns: Any) -> list[str]:
    """A string would be searched letter by letter. That, or ".*", would match every failure."""
    try:
        listed = list(patterns)
        if not isinstance(patterns, str) and not any(re.search(each, "") for each in listed):
            return listed
    except (TypeError, re.error) as error:
        raise RefusalError(f"{name} must be a list of patterns: {error}") from error
    raise RefusalError(f"{name} must be a list of patterns, none of which matches every text")


@dataclass(slots=True)
class Compiled:
    program: Any  # what the target's `compile` has returned
    model: Any
    remake: Callable[[], Any] | None


class Target:
    def __init__(self, module: types.ModuleType, source: str, options: Mapping[str, str]) -> None:
        self.module = module
        self.source = source
        self.takes: str = self.setting("TAKES", "")
        self.is_built_in = module.__name__.startswith(f"{PACKAGE}.")
        # Only edgewise's own compiler writes Triton.
        if self.takes not in HOSTS and not self.is_built_in:
            raise RefusalError(f"the file must set TAKES to one of: {', '.join(HOSTS)}")
        for name in ("compile", "run"):
            if not callable(self.setting(name, None)):
                raise RefusalError(f"the file must define the function {name}")
        self.takes_aliases = bool(self.setting("ALIASES", False))
        if self.takes_aliases and self.takes not in ("torch", "dynamo"):
            raise RefusalError('ALIASES needs TAKES to be "torch" or "dynamo"')
        self.unsupported = checked_patterns("UNSUPPORTED", self.setting("UNSUPPORTED", ()))
        self.crashes = checked_patterns("CRASHES", self.setting("CRASHES", ()))
        self.limits: Sequence[Limit] = self.setting("LIMITS", ()) if self.is_built_in else ()
        self.gist = self.setting("gist", None)
        # These count as given, so that neither a campaign nor a case varies them.
        self.given = {**self.setting("HOST_DEFAULTS", {}), **options}
        self.choose(self.given)
        self.variants: dict[tuple[tuple[str, str], ...], Target] = {}

    def setting(self, name: str, default: Any) -> Any:
        """What the file defines. Its OPTIONS and VARIED_OPTIONS are joined by those of its host."""
        own = getattr(self.module, name, default)
        if name == "OPTIONS":
            return {**own, **self.declared_by_host()}
        if name == "VARIED_OPTIONS":
            keys = self.declared_by_host()
            return [*own, *(x for x in HOST_SETTINGS.get(self.takes, ()) if x[0] in keys)]
        return own

    def declared_by_host(self) -> dict[str, Sequence[str]]:
        """Where the file has an option of the same name, the host keeps to its default."""
        own = getattr(self.module, "OPTIONS", {})
        return {key: x for key, x in HOST_OPTIONS.get(self.takes, {}).items() if key not in own}

    def choose(self, given: Mapping[str, str]) -> None:
        """`options` are for the file's functions, which know nothing of `host_options`."""
        self.options = choose_options(self.setting("OPTIONS", {}), given)
        hosts = {key: self.options.pop(key) for key in self.declared_by_host()}
        self.host_options = choose_options(HOST_OPTIONS.get(self.takes, {}), hosts)

    def inherit(self, target: Target) -> None:
        """A layer gets those of the options given to its target that mean the same to both."""
        shared = {*self.declared_by_host()} & {*target.declared_by_host()} & {*target.given}
        if target.is_built_in:
            shared |= {*self.options} & {*target.given}
        self.given.update({key: target.given[key] for key in shared})
        self.choose(self.given)

    def with_settings(self, settings: Mapping[str, str]) -> Target:
        """With those of a case's settings that it has as options. A given option stays."""
        key = tuple(settings.items())
        if key and key not in self.variants:
            own = {name: value for name, value in key if name in self.setting("OPTIONS", {})}
            variant = self.variants[key] = copy.copy(self)
            variant.choose({**own, **self.given})
        return self.variants[key] if key else self

    @property
    def device(self) -> str:
        return self.options.get("device", "cpu")

    def start(self) -> None:
        obstacle = self.setting("start", lambda **_: None)(**self.options)
        if obstacle:
            raise RefusalError(obstacle)

    def version(self) -> str:
        if self.takes == "triton":
            return str(self.module.version_for(**self.options))
        return str(self.setting("version", lambda: Path(self.module.__file__ or "").name)())

    def blamed(
        self, name: str, limits: Sequence[Limit] = (), attempt: Attempt | None = None
    ) -> Blame:
        """`limits` are those of what the host has put before the target."""
        own = self.limits if attempt else ()
        return Blame(name, self.unsupported, self.crashes, self.gist, [*own, *limits], attempt)

    def compile(
        self,
        model: Any,
        *more: Any,
        limits: Sequence[Limit] = (),
        remake: Callable[[], Any] | None = None,
    ) -> Compiled:
        """See `Attempt` for `remake`."""
        with self.blamed("compile", limits, Attempt(model, None, remake)):
            return Compiled(self.module.compile(model, *more, **self.options), model, remake)

    def run(self, compiled: Compiled, inputs: Any, limits: Sequence[Limit] = ()) -> list[Any]:
        with self.blamed("run", limits, Attempt(compiled.model, inputs, compiled.remake)):
            returned = self.module.run(compiled.program, inputs)
        if returned is None:
            raise TargetError("error", "the run returned nothing")
        return list(returned) if isinstance(returned, (tuple, list)) else [returned]
