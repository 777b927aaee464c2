"""Reports a fatal signal with its top native frames, by which crashes are grouped."""

from __future__ import annotations

import ctypes
import os
import re
import signal
import time
from pathlib import Path

from .protocol import Channel
from .zygote import exit_to_be_replaced

FATAL = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)
DEEPEST = 48
FRAMES_SHOWN = 2
SECONDS_TO_REPORT = 5
SIGEV_SIGNAL = 0
# edgewise then tells crashes apart by their reduced programs: see reports/signature.c.
NO_SYMBOL = "(no symbol)"
GENERATED = f"generated code {NO_SYMBOL}"
# They only deliver the signal, or carry out another's abort or copy.
SYSTEM_LIBRARIES = re.compile(
    r"lib(c|m|pthread|ffi|gcc_s|stdc\+\+|c\+\+(abi)?)[-.]|_ctypes|(lib)?python"
)

Handler = ctypes.CFUNCTYPE(None, ctypes.c_int)
LIBC = ctypes.CDLL(None)
NEEDED = ("backtrace", "timer_create", "timer_settime", "sigrelse")
HANDLERS: list[object] = []  # C holds only their addresses


class Place(ctypes.Structure):
    _fields_ = (
        ("file", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("symbol", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


class TimerEvent(ctypes.Structure):
    _fields_ = (
        ("value", ctypes.c_void_p),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("rest", ctypes.c_char * 52),
    )


TimerSetting = ctypes.c_long * 4  # the interval, then the delay; each in seconds and nanoseconds


def die_soon_of(number: int) -> None:
    """A crash may leave a lock held, such as malloc's, on which its report would wait for ever."""
    timer = ctypes.c_void_p()
    event = TimerEvent(signal=number, notify=SIGEV_SIGNAL)
    if LIBC.timer_create(time.CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer)) == 0:
        LIBC.timer_settime(timer, 0, TimerSetting(0, 0, SECONDS_TO_REPORT, 0), None)
    LIBC.sigrelse(number)


def readable(symbol: str) -> str:
    """The names in a mangled C++ symbol, without its types."""
    names, rest = [], re.sub(r"^_Z[A-Z]*", "", symbol)
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        names.append(rest[length.end() : end])
        rest = rest[end:]
    return "::".join(names) or symbol


def name_frame(address: int, workspace: Path) -> str | None:
    place = Place()
    if not LIBC.dladdr(ctypes.c_void_p(address), ctypes.byref(place)):
        return GENERATED
    file = Path(os.fsdecode(place.file))
    if workspace in file.parents:
        return GENERATED
    if SYSTEM_LIBRARIES.match(file.name):
        return None
    if place.symbol:
        return readable(os.fsdecode(place.symbol))
    return f"{file.name.partition('.')[0]} {NO_SYMBOL}"


def top_frames(workspace: Path) -> list[str]:
    addresses = (ctypes.c_void_p * DEEPEST)()
    count = LIBC.backtrace(addresses, DEEPEST)
    names = [name_frame(address or 0, workspace) for address in addresses[:count]]
    frames = [name for name in names if name]
    return frames[: 1 if frames and frames[0].endswith(NO_SYMBOL) else FRAMES_SHOWN]


def report_to(channel: Channel, workspace: Path) -> None:
    """Should the report itself fail, the worker dies of the signal, which edgewise sees too."""
    # Neither looking up a function nor loading the unwinder is safe in a handler.
    if not all(hasattr(LIBC, name) for name in NEEDED):
        return
    top_frames(workspace)

    def handle(number: int) -> None:
        for each in FATAL:
            LIBC.signal(each, None)
        die_soon_of(number)
        message = f"killed by {signal.Signals(number).name}"
        frames = top_frames(workspace)
        place = f" in {' from '.join(frames)}" if frames else ""
        channel.send_failure("crash", message + place, fatal=True)
        exit_to_be_replaced()

    HANDLERS.append(Handler(handle))
    for number in FATAL:
        LIBC.signal(number, HANDLERS[-1])
