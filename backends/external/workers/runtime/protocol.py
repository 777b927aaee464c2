"""The worker's end of the protocol of docs/worker-protocol.md, and the values that it carries."""

from __future__ import annotations

import functools
import json
import socket
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

VERSION = 1
# Waking edgewise for each result would cost more than a quick run does.
LONGEST_HOLD_SECONDS = 0.01


# What is made for every run is not frozen, since that makes it slow to construct.
@dataclass(slots=True)
class Array:
    """A dense, row-major tensor."""

    dtype: str
    shape: tuple[int, ...]
    data: bytes


@dataclass(frozen=True)
class Layout:
    """Where an input lies in a buffer of `length` elements."""

    strides: Sequence[int]
    offset: int
    length: int


@dataclass(frozen=True)
class Alias:
    """An input that is an earlier one, or a view of all of it."""

    of: int  # among all inputs, constants included
    view: bool


@dataclass(slots=True)
class Argument:
    array: Array
    layout: Layout | None
    alias: Alias | None = None


@dataclass(slots=True)
class Input:
    name: str
    dims: Sequence[int | str]  # a name is a dynamic size
    constant: bool


@dataclass(slots=True)
class Case:
    source: str
    inputs: Sequence[Input]
    output_count: int
    runs: Sequence[Sequence[Argument]]
    settings: Mapping[str, str] = field(default_factory=dict)  # options of the target

    def arguments(self, run: int) -> list[tuple[Input, Argument]]:
        """Those of a run that are not constants of the model."""
        pairs = zip(self.inputs, self.runs[run], strict=True)
        return [(declared, argument) for declared, argument in pairs if not declared.constant]

    def aliases(self, run: int) -> list[tuple[int, int, bool]]:
        """For each argument that is an alias: its place, that of its base, and if it is a view."""
        return [
            (at, sum(not each.constant for each in self.inputs[: alias.of]), alias.view)
            for at, (_, argument) in enumerate(self.arguments(run))
            if (alias := argument.alias)
        ]

    def inputs_after(self, run: int, arguments: Iterable[Array]) -> list[Array]:
        """Every input, given what has become of the run's arguments."""
        rest = iter(arguments)
        pairs = zip(self.inputs, self.runs[run], strict=True)
        return [argument.array if declared.constant else next(rest) for declared, argument in pairs]


@dataclass(slots=True)
class Result:
    outputs: Sequence[Array]
    inputs: Sequence[Array]  # afterwards, constants included


@dataclass(frozen=True)
class Wanted:
    array: Array
    bounds: bytes  # empty, or three doubles for each element: low, high, and 1 if NaN will do


@dataclass(frozen=True)
class WantedRun:
    outputs: Sequence[Wanted]
    inputs: Sequence[Wanted]


class TargetError(Exception):
    """A failure of what is under test. Any other exception is a fault of the worker."""

    def __init__(self, verdict: str, message: str, phase: str = "") -> None:
        super().__init__(message)
        self.verdict = verdict
        self.phase = phase  # of an error that the target has raised


@functools.lru_cache(maxsize=4096)
def tensor_json(dtype: str, shape: tuple[int, ...]) -> str:
    return json.dumps({"dtype": dtype, "shape": shape})


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.reader = self.socket.makefile("rb")
        self.held: list[bytes] = []
        self.quiet_since = 0.0

    def flush(self) -> None:
        message, self.held = b"".join(self.held), []
        if message:
            self.socket.sendall(message)
        self.quiet_since = time.monotonic()

    def hold(self, kind: str, payload: bytes = b"", **fields: object) -> None:
        """It goes out with the next message that is sent."""
        header = json.dumps({"type": kind, "bytes": len(payload), **fields})
        self.held += (header.encode(), b"\n", payload)

    def send(self, kind: str, payload: bytes = b"", **fields: object) -> None:
        self.hold(kind, payload, **fields)
        self.flush()

    def receive(self) -> tuple[dict[str, Any], bytes] | None:
        """The next request and its payload; None once edgewise has gone."""
        self.flush()
        line = self.reader.readline()
        if not line:
            return None
        header = json.loads(line.decode())
        return header, self.reader.read(header["bytes"])

    def send_failure(
        self, verdict: str, message: str, kind: str = "failure", **fields: int
    ) -> None:
        clean = message.replace("\0", " ").encode(errors="replace").decode()
        self.send(kind, b"", verdict=verdict, message=clean.strip(), **fields)

    def send_result(self, result: Result) -> None:
        outputs = ",".join([tensor_json(each.dtype, each.shape) for each in result.outputs])
        inputs = ",".join([tensor_json(each.dtype, each.shape) for each in result.inputs])
        payload = b"".join([each.data for each in (*result.outputs, *result.inputs)])
        fields = f'"type":"result","bytes":{len(payload)},"outputs":[{outputs}],"inputs":[{inputs}]'
        self.held += (f"{{{fields}}}\n".encode(), payload)
        if time.monotonic() - self.quiet_since > LONGEST_HOLD_SECONDS:
            self.flush()


def read_array(tensor: dict[str, Any], payload: bytes) -> Array:
    start, end = tensor["span"]
    return Array(tensor["dtype"], tuple(tensor["shape"]), payload[start:end])


def read_wanted(run: dict[str, Any], payload: bytes) -> WantedRun:
    def wanted(tensors: Sequence[dict[str, Any]]) -> list[Wanted]:
        return [
            Wanted(read_array(each, payload), payload[slice(*each["bounds"])]) for each in tensors
        ]

    return WantedRun(wanted(run["outputs"]), wanted(run["inputs"]))


def read_case(request: dict[str, Any], payload: bytes) -> Case:
    def argument(tensor: dict[str, Any]) -> Argument:
        layout = tensor.get("layout")
        if layout is not None:
            layout = Layout(layout["strides"], layout["offset"], layout["length"])
        alias = tensor.get("alias")
        if alias is not None:
            alias = Alias(alias["of"], alias["view"])
        return Argument(read_array(tensor, payload), layout, alias)

    inputs = [Input(each["name"], each["dims"], each["constant"]) for each in request["inputs"]]
    runs = [[argument(tensor) for tensor in run] for run in request["runs"]]
    return Case(request["source"], inputs, request["outputs"], runs, request["settings"])
