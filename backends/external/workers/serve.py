"""The worker's loop: passes requests to one target, through the host for what that takes."""

from __future__ import annotations

import gc
import importlib
import os
import traceback
from collections.abc import Mapping
from typing import Any, Protocol, cast

from .hooks import LISTENER
from .protocol import VERSION, Case, Channel, Result, TargetError, read_case
from .target import RefusalError, Target, describe


class Host(Protocol):
    """The module `host_KIND`, which turns a case into what targets with `TAKES = KIND` take."""

    SOURCE: str  # the form in which edgewise sends it a program: "torch" or "onnx"

    def compile_case(self, target: Target, case: Case) -> Any: ...

    def run_case(self, target: Target, compiled: Any, run: int) -> Result: ...


class Session:
    def __init__(self, channel: Channel, sources: Mapping[str, str], start: dict[str, Any]) -> None:
        self.channel = channel
        module = importlib.import_module(f".{start['target']}", __package__)
        self.target = Target(module, sources[module.__name__], start["options"])
        self.host = cast(Host, importlib.import_module(f".host_{self.target.takes}", __package__))
        self.target.check()
        self.compiled: Any = None

    def greet(self) -> None:
        version = self.target.version()
        self.channel.send("ready", protocol=VERSION, version=version, source=self.host.SOURCE)

    def answer(self, request: dict[str, Any], payload: bytes) -> None:
        if request["type"] == "compile":
            self.compiled = None
            self.compiled = self.host.compile_case(self.target, read_case(request, payload))
            self.channel.send("compiled")
        elif request["type"] == "run":
            self.channel.send_result(self.host.run_case(self.target, self.compiled, request["run"]))
        else:
            raise ValueError(f"unknown request {request['type']!r}")


def serve(descriptor: int, sources: Mapping[str, str], start: dict[str, Any]) -> None:
    LISTENER.channel = channel = Channel(descriptor)
    try:
        session = Session(channel, sources, start)
        session.greet()
    except RefusalError as error:
        channel.send("refusal", message=str(error))
        return
    except Exception as error:
        channel.send_failure("internal", describe(error))
        return
    gc.freeze()  # or every full collection would walk all that was imported
    while message := channel.receive():
        try:
            session.answer(*message)
        except TargetError as error:
            channel.send_failure(error.verdict, str(error))
        except Exception as error:
            trace = traceback.format_exc()
            channel.send_failure("internal", f"the worker failed: {error!r}\n{trace}")
    os._exit(0)  # large libraries take seconds to shut down
