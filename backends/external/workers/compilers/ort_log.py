"""What ONNX Runtime logs about its graph transformers."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable

import onnxruntime as ort

from .ort_common import open_session, trivial_model

LOG_INFO = 1
STDERR = 2
APPLIED = re.compile(r"GraphTransformer (\w+) modified")

SET_CALLBACK = getattr(ort.capi._pybind_state, "set_default_logger_callback", None)
# A release without it can only log to standard error, which is kept for the report of a crash.
CAN_LISTEN = SET_CALLBACK is not None
HEARD: list[str] = []


def hear(severity: int, category: str, log: str, place: str, message: str) -> None:
    if place.startswith("graph_transformer.cc"):
        HEARD.append(message)


def listen() -> None:
    """From now on, the log is not printed."""
    if SET_CALLBACK:
        SET_CALLBACK(hear)


def printed_by(action: Callable[[], object]) -> str:
    with tempfile.TemporaryFile() as log:
        saved = os.dup(STDERR)
        os.dup2(log.fileno(), STDERR)
        try:
            action()
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)
        log.seek(0)
        return log.read().decode(errors="replace")


def take_heard() -> str:
    text = "\n".join(HEARD)
    HEARD.clear()
    return text


def transformers(level: str, provider: str) -> list[str]:
    """In the order in which this release applies them."""
    HEARD.clear()
    log = printed_by(lambda: open_session(trivial_model(), level, provider, log_level=LOG_INFO))
    return list(dict.fromkeys(APPLIED.findall(log + take_heard())))
