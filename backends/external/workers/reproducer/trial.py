"""Runs a script as its reader will, and describes the machine, for a bug report."""

from __future__ import annotations

import contextlib
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ..runtime import new_memory
from .script import NAME, Failure, Script

LINES_KEPT = 100  # at each end of a log
LONGEST_LINE = 1000
# edgewise's limit is for one phase, and a script goes through several.
PHASES = 3


def machine() -> dict[str, str]:
    system = platform.system()
    with contextlib.suppress(OSError):
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
    cpuinfo = Path("/proc/cpuinfo").read_text(errors="replace")
    name = re.search(r"^model name\s*: (.*)", cpuinfo, re.MULTILINE)
    vectors = [each for each in ("avx2", "avx512f", "amx_tile", "sve") if f" {each} " in cpuinfo]
    details = ", ".join([platform.machine(), *vectors])
    return {
        "python": platform.python_version(),
        "system": system,
        "processor": f"{name[1]} ({details})" if name else details,
    }


def tidy(log: str, folder: str) -> str:
    """Without the user's folders, and the middle of a long log."""
    log = re.sub(r"/[^\s\"'():]*/(?=(site|dist)-packages/)", "", log.replace(f"{folder}/", ""))
    log = re.sub(rf"(?<![\w/.]){re.escape(str(Path.home()))}/", "~/", log)
    lines = [line[:LONGEST_LINE] for line in log.replace("\0", " ").strip().splitlines()]
    if len(lines) > 2 * LINES_KEPT:
        lines[LINES_KEPT:-LINES_KEPT] = ["[...]"]
    return "\n".join(lines)


def run_script(files: Mapping[str, bytes], seconds: float) -> tuple[int | None, str]:
    """Its exit status, or None if it had to be ended; and all that it printed."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        for name in [name for name in files if "/" not in name]:
            Path(folder, name).write_bytes(files[name])
        # What a target keeps from being imported, such as telemetry, stays out.
        for name in [name for name, module in sys.modules.items() if module is None]:
            Path(folder, f"{name}.py").write_text("raise ImportError\n")
        command = [sys.executable, "-X", "faulthandler", NAME]
        status = None
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = subprocess.call(command, cwd=folder, stdout=log, stderr=log, timeout=seconds)
        log.seek(0)
        return status, tidy(log.read().decode(errors="replace"), folder)


def shows(failure: Failure, crashes: Sequence[str], status: int | None, log: str) -> bool:
    """Whether a script has failed as its case did."""
    if failure.verdict == "timeout":
        return status is None or "Timeout (" in log
    if not status:
        return False
    if failure.verdict == "crash":
        return status < 0 or any(re.search(each, log) for each in crashes)
    if failure.verdict != "error":
        return "\nAssertionError" in log
    exception = re.match(r"\w+(?=:)", failure.message)
    return not exception or exception[0] in log


def log_of(script: Script) -> str | None:
    """None unless it shows the failure."""
    status, log = run_script(script.all_files(True), PHASES * script.failure.timeout)
    is_shown = shows(script.failure, script.target.crashes, status, log)
    return (log or f"exit status {status}") if is_shown else None


def attempts(plain: Script, write: Callable[[bool], Script]) -> Iterator[Script]:
    """The plainest first. A few bugs need memory that is not 0, or the very calls of edgewise."""

    def filling(may_quote: bool) -> Script:
        script = write(may_quote)
        script.settings.append(new_memory.SCRIPT_LINE)
        return script

    yield plain
    yield filling(True)
    if plain.is_quoted:
        yield filling(False)


def tried(write: Callable[[bool], Script]) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files, and the fields of the reply. `write` takes the `may_quote` of a script."""
    plain = write(True)
    for script in attempts(plain, write) if plain.failure.verdict != "pass" else ():
        if log := log_of(script):
            return script.all_files(True), machine() | {"log": log}
    return plain.all_files(True), machine()
