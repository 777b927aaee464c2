"""The importer's end of its exchange with edgewise: docs/worker-protocol.md."""

from __future__ import annotations

import functools
import importlib
import os
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from ..runtime.protocol import Array, Channel
from .draft import CannotImportError, Draft


def check(channel: Channel, inputs: Sequence[str], program: Sequence[str]) -> str:
    channel.send("check", inputs=inputs, program=program)
    reply = channel.receive()
    if reply is None:
        os._exit(1)
    return str(reply[0]["message"])


def send_tensor(channel: Channel, role: str, place: int, array: Array) -> None:
    channel.send("tensor", array.data, role=role, place=place, dtype=array.dtype, shape=array.shape)


def send_draft(channel: Channel, draft: Draft) -> None:
    """Constants go with the first run only."""
    case = {
        "edgewise": 1,
        "recorded_by": draft.recorded_by,
        "compiler_settings": draft.settings,
        "inputs": [str(each) for each in draft.inputs],
        "constants": [each.name for each in draft.inputs if each.constant],
        "layouts": {each.name: each.layout for each in draft.inputs if each.layout},
        "program": draft.program,
    }
    for notice in dict.fromkeys(draft.notices):
        channel.send("notice", message=notice)
    channel.send("program", case=case)
    for number, run in enumerate(draft.runs):
        channel.send("run")
        for place, declared in enumerate(draft.inputs):
            if number == 0 or not declared.constant:
                send_tensor(channel, "input", place, run.inputs[place])
            if declared.name in run.mutated:
                send_tensor(channel, "mutated", place, run.mutated[declared.name])
        for place, output in enumerate(run.outputs):
            send_tensor(channel, "output", place, output)
    channel.send("imported")


def serve(descriptor: int, sources: Mapping[str, str], start: dict[str, Any]) -> None:
    channel = Channel(descriptor)
    try:
        reader = importlib.import_module(f".{start['target']}", __package__)
        send_draft(channel, reader.read(start, functools.partial(check, channel)))
    except CannotImportError as error:
        channel.send_failure("error", str(error), "refusal")
    except ImportError as error:
        channel.send_failure("error", f"this Python lacks a package: {error}", "refusal")
    except Exception:
        channel.send_failure("internal", f"the importer failed:\n{traceback.format_exc()}")
    os._exit(0)  # a script's threads and exit handlers must not hold edgewise up
