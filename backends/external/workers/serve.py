"""The worker's loop: passes requests to one target, a module beside this one."""

from __future__ import annotations

import gc
import importlib
import os
import traceback
from collections.abc import Sequence
from typing import Any, Protocol, cast

from .protocol import VERSION, Argument, Case, Channel, Result, TargetError, read_case


class Target(Protocol):
    """The functions of a target's module. Each calls its compiler inside `channel.phase`."""

    def version(self) -> str: ...

    def compile_case(self, channel: Channel, case: Case) -> Any: ...

    def run_case(
        self, channel: Channel, compiled: Any, arguments: Sequence[Argument]
    ) -> Result: ...


class Session:
    def __init__(self, channel: Channel, target: Target) -> None:
        self.channel = channel
        self.target = target
        self.runs: Sequence[Sequence[Argument]] = ()
        self.compiled: Any = None

    def answer(self, request: dict[str, Any], payload: bytes) -> None:
        if request["type"] == "compile":
            self.runs, self.compiled = (), None
            case = read_case(request, payload)
            self.runs, self.compiled = case.runs, self.target.compile_case(self.channel, case)
            self.channel.send("compiled")
        elif request["type"] == "run":
            arguments = self.runs[request["run"]]
            self.channel.send_result(self.target.run_case(self.channel, self.compiled, arguments))
        else:
            raise ValueError(f"unknown request {request['type']!r}")


def serve(descriptor: int, target_name: str) -> None:
    channel = Channel(descriptor)
    try:
        target = cast(Target, importlib.import_module(f".{target_name}", __package__))
        channel.send("ready", protocol=VERSION, version=target.version())
    except Exception as error:
        channel.send_failure("internal", f"{type(error).__name__}: {error}")
        return
    gc.freeze()  # or every full collection would walk all that was imported
    session = Session(channel, target)
    while message := channel.receive():
        try:
            session.answer(*message)
        except TargetError as error:
            channel.send_failure(error.verdict, str(error))
        except Exception as error:
            trace = traceback.format_exc()
            channel.send_failure("internal", f"the worker failed: {error!r}\n{trace}")
    os._exit(0)  # large libraries take seconds to shut down
