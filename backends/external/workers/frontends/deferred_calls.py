"""Has torch.compile compile a call, and puts off running the graph that it has made.

Guards, recompiles and the choice of a graph happen just as they would, so the code of many cases
can be built at once before any of it runs.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch._dynamo.output_graph import OutputGraph


@dataclass(eq=False)
class Call:
    graph: Callable[..., Sequence[Any]]
    arguments: Sequence[Any]
    has_grad: bool
    threads: int

    def make(self) -> Sequence[Any]:
        threads = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        try:
            with torch.set_grad_enabled(self.has_grad):
                return self.graph(*self.arguments)
        finally:
            torch.set_num_threads(threads)


@dataclass(frozen=True)
class Output:
    """Stands for a result of a call that is yet to be made."""

    call: Call
    place: int


@contextlib.contextmanager
def deferring() -> Iterator[list[Call]]:
    """A graph that is compiled within this only adds its calls to the list."""
    calls: list[Call] = []
    call_compiler = OutputGraph.call_user_compiler

    def compile_deferring(self: Any, module: Any, *args: Any, **kwargs: Any) -> Any:
        count = len(module.graph.output_node().args[0])
        graph = call_compiler(self, module, *args, **kwargs)

        def defer(*arguments: Any) -> list[Output]:
            calls.append(Call(graph, arguments, torch.is_grad_enabled(), torch.get_num_threads()))
            return [Output(calls[-1], place) for place in range(count)]

        return defer

    OutputGraph.call_user_compiler = compile_deferring
    try:
        yield calls
    finally:
        OutputGraph.call_user_compiler = call_compiler


def resolve(calls: Sequence[Call], outputs: Sequence[Any]) -> list[Any]:
    """Makes the calls, and puts their results in the place of what stood for them."""
    results = {call: call.make() for call in calls}
    return [results[each.call][each.place] if type(each) is Output else each for each in outputs]
