"""The results folder: a table, the same as JSON, and an archive of all that edgewise wrote."""

from __future__ import annotations

import json
import platform
import re
import subprocess
import tarfile
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from steps import Step

TABLE = "results.md"
PACKAGES = ("torch", "triton", "onnxruntime", "onnxruntime-gpu", "onnx", "numpy")
GPU_QUERY = ("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
MOST_NOTES, LONGEST_NOTE = 40, 300
REHEARSAL = "**This is a rehearsal. No GPU ran any of it:** each backend is emulated or on the CPU."


def printed_by(command: Sequence[str | Path]) -> str:
    try:
        return subprocess.check_output(command, text=True, errors="replace", timeout=10).strip()
    except (OSError, subprocess.SubprocessError):
        return "none found"


def describe_machine(edgewise: Path, cores: int) -> dict[str, str]:
    found = [(name, each) for name in PACKAGES for each in metadata.distributions(name=name)]
    return {
        "Date": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        "Program": printed_by([edgewise, "--version"]),
        "GPU and driver": printed_by(GPU_QUERY),
        "Cores": str(cores),
        "Python": platform.python_version(),
        "Packages": ", ".join(f"{name} {each.version}" for name, each in found),
    }


def as_text(text: str) -> str:
    """One line that Markdown shows as it is."""
    line = "".join(each if each.isprintable() else " " for each in text[:LONGEST_NOTE])
    return re.sub(r"[\\`*_\[\]<>|&~#!$@]|:(?=//)", r"\\\g<0>", " ".join(line.split()))


def row_of(step: Step) -> str:
    cases = f"{step.cases} of {step.of}" if step.of else str(step.cases)
    verdicts = ", ".join(f"{count} {name}" for name, count in sorted(step.verdicts.items()))
    cells = [as_text(step.backend), step.name, step.status, cases, verdicts, f"{step.seconds:.0f}"]
    return f"| {' | '.join(cells)} |"


def notes_of(step: Step) -> list[str]:
    lines = [f"- {as_text(note)}" for note in step.notes[:MOST_NOTES]]
    if len(step.notes) > MOST_NOTES:
        lines.append(f"- {len(step.notes) - MOST_NOTES} more are in results.json.")
    return ["", f"## {as_text(step.backend)}: {step.name}", "", *lines] if lines else []


class Results:
    """They are written after each step, so that a check that is killed leaves what it had."""

    def __init__(
        self, folder: Path, machine: dict[str, str], steps: Sequence[Step], is_rehearsal: bool
    ) -> None:
        self.folder, self.machine, self.steps = folder, machine, steps
        self.is_rehearsal = is_rehearsal
        self.started = time.monotonic()
        self.lock = threading.Lock()

    @property
    def passed(self) -> bool:
        ran = any(step.cases for step in self.steps)
        return ran and all(step.is_acceptable for step in self.steps)

    def markdown(self, seconds: float) -> str:
        kind = "Rehearsal of the GPU check" if self.is_rehearsal else "GPU check"
        lines = [f"# {kind}: {'passed' if self.passed else 'NOT PASSED'}", ""]
        lines += [REHEARSAL, ""] * self.is_rehearsal
        lines += [f"- {name}: {as_text(value)}" for name, value in self.machine.items()]
        lines += [f"- Seconds: {seconds:.0f}", ""]
        lines += ["| Backend | Step | Result | Cases | Verdicts | Seconds |", "|---" * 6 + "|"]
        lines += map(row_of, self.steps)
        return "\n".join([*lines, *(line for step in self.steps for line in notes_of(step)), ""])

    def write(self) -> None:
        with self.lock:
            seconds = time.monotonic() - self.started
            document = {
                "passed": self.passed,
                "rehearsal": self.is_rehearsal,
                "seconds": round(seconds, 1),
                "machine": self.machine,
                "steps": [asdict(step) for step in self.steps],
            }
            self.replace("results.json", json.dumps(document, indent=1) + "\n")
            self.replace(TABLE, self.markdown(seconds))

    def replace(self, name: str, text: str) -> None:
        draft = self.folder / f"{name}.draft"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / name)

    def archive(self, details: Path) -> None:
        with tarfile.open(self.folder / "details.tar.gz", "w:gz", compresslevel=3) as archive:
            archive.add(details, details.name)
