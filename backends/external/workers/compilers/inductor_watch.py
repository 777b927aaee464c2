"""How the parts of Inductor are watched, and how one is left out of a compile."""

from __future__ import annotations

import contextlib
import functools
import importlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .. import hooks


class Part(NamedTuple):
    kind: str
    name: str


EVERY_LOWERING = Part("lowering", "")
VECTORIZATION = Part("codegen", "vectorization")


@dataclass
class Trial:
    """A compile in the search for a culprit."""

    removed: Collection[Part]
    # In the order in which each first began to work, with the operators that it replaced.
    fired: dict[Part, set[str]] = field(default_factory=dict)


@dataclass
class Watch:
    trial: Trial | None = None
    is_aside: bool = False


WATCH = Watch()


@contextlib.contextmanager
def trying(removed: Collection[Part]) -> Iterator[Trial]:
    WATCH.trial = Trial(removed)
    try:
        yield WATCH.trial
    finally:
        WATCH.trial = None


def is_removed(part: Part) -> bool:
    return WATCH.trial is not None and part in WATCH.trial.removed


def members_of(nodes: Iterable[Any]) -> set[int | None]:
    """The cases of a module that these FX nodes come from; None where they do not say."""
    if len(hooks.LISTENER.together) == 1:
        return {None}
    traces = "".join(node.meta.get("stack_trace") or "" for node in nodes)
    return {int(number) for number in re.findall(r"\bin program_(\d+)", traces)} or {None}


def note(part: Part, nodes: Iterable[Any] = (), operators: Iterable[str] = ()) -> None:
    if WATCH.trial:
        WATCH.trial.fired.setdefault(part, set()).update(operators)
    elif hooks.wants_rewrites():
        for member in members_of(nodes):
            hooks.fired(part.name, part.kind, member)


@contextlib.contextmanager
def enclosing(part: Part) -> Iterator[None]:
    """Should `part` fire within this, it has begun before the others that do. Raising counts."""
    fired = WATCH.trial.fired if WATCH.trial else {}
    count = len(fired)
    try:
        yield
    except Exception:
        note(part)
        raise
    for each in list(fired)[count:]:
        if each != part:
            fired[each] = fired.pop(each)


def find(path: str) -> Any:
    """`path` is "MODULE:ATTRIBUTE.ATTRIBUTE". None if this release lacks it."""
    module, _, attributes = path.partition(":")
    try:
        names = filter(None, attributes.split("."))
        return functools.reduce(getattr, names, importlib.import_module(module))
    except (ImportError, AttributeError):
        return None


def wrap(path: str, watcher: Callable[..., Any]) -> bool:
    """While anyone listens, `watcher` gets each call, with the function as its first argument."""
    function = find(path)
    if not callable(function):
        return False

    @functools.wraps(function)
    def watched(*args: Any, **kwargs: Any) -> Any:
        if WATCH.is_aside or not (WATCH.trial or hooks.wants_rewrites()):
            return function(*args, **kwargs)
        return watcher(function, *args, **kwargs)

    module, _, attributes = path.partition(":")
    owner, _, name = attributes.rpartition(".")
    setattr(find(f"{module}:{owner}"), name, watched)
    return True


@contextlib.contextmanager
def aside() -> Iterator[None]:
    """To check or replace a match, Inductor traces and optimizes graphs that are not the case's."""
    before, WATCH.is_aside = WATCH.is_aside, True
    try:
        yield
    finally:
        WATCH.is_aside = before


def operator_name(target: Any) -> str:
    """Such as "aten.add", without the overload. Empty for what is no operator."""
    return str(getattr(target, "overloadpacket", ""))


class Snapshot:
    """Some nodes of an FX graph as they were."""

    def __init__(self, nodes: Iterable[Any]) -> None:
        self.calls = {node: (node.target, node.args, node.kwargs) for node in nodes}

    def replaced(self) -> list[Any]:
        """The nodes that are gone, or call something else."""
        return [
            node
            for node, (target, _, _) in self.calls.items()
            if getattr(node, "_erased", False) or node.target is not target
        ]

    def changed(self) -> list[Any]:
        """Arguments are compared as text, since `==` on a symbolic size would add a guard."""
        return self.replaced() + [
            node
            for node, (_, args, kwargs) in self.calls.items()
            if (node.args is not args or node.kwargs is not kwargs)
            and str((node.args, node.kwargs)) != str((args, kwargs))
        ]

    def operators(self) -> set[str]:
        """What the replaced nodes called."""
        return {operator_name(self.calls[node][0]) for node in self.replaced()} - {""}
