"""Runs the program that the wheel holds."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

PREFIX = Path(__file__).resolve().parent / "prefix"
PROGRAM = PREFIX / "bin/edgewise"
LAST_WORDS = 2000

StrPath = str | os.PathLike[str]


class EdgewiseError(Exception):
    """The job was not done. `document` is what the command printed all the same, or None."""

    def __init__(self, message: str, document: Any = None) -> None:
        super().__init__(message)
        self.document = document


@dataclass(frozen=True)
class Reply:
    exit_code: int
    document: Any


def corpus() -> Path:
    """The folder of the cases that come with edgewise."""
    return PREFIX / "share/edgewise/corpus"


def variables() -> dict[str, str]:
    return {"EDGEWISE_PYTHON": sys.executable, **os.environ}


def become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(PROGRAM, [name, *sys.argv[1:]], variables())


def main() -> NoReturn:
    become(sys.argv[0])


def cause_in(document: Any) -> str:
    troubles = [
        *document.get("errors", []),
        *(each for each in document.get("results", []) if each["verdict"] == "internal"),
    ]
    return str(document.get("error") or "\n".join(each["message"] for each in troubles))


def communicate(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    try:
        return process.communicate()
    except BaseException:
        # Not a kill: a campaign saves its state first, and `bisect` removes its environments.
        process.terminate()
        process.communicate()
        raise


def run(*arguments: StrPath, cwd: StrPath | None = None) -> Reply:
    """Runs any command with --json. Raises EdgewiseError where that could not do its job."""
    try:
        process = subprocess.Popen(
            ["edgewise", "--json", *arguments],
            executable=PROGRAM,
            cwd=cwd,
            env=variables(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise EdgewiseError(f"cannot start edgewise: {error}") from error
    output, errors = communicate(process)
    code, last_words = process.returncode, errors[-LAST_WORDS:].decode(errors="replace").strip()
    try:
        document = json.loads(output)
    except ValueError:
        raise EdgewiseError(f"edgewise ended with {code} and no result: {last_words}") from None
    if code not in (0, 1, 125):
        raise EdgewiseError(cause_in(document) or last_words, document)
    return Reply(code, document)
