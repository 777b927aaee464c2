"""The steps that each backend gets, and what edgewise's answers make of them."""

from __future__ import annotations

import json
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from backends import Backend

PASSED, IN_PART, ABSENT = "passed", "passed in part", "absent"
FAILED, OUT_OF_TIME, NOT_RUN = "FAILED", "OUT OF TIME", "NOT RUN"

BOOL_BUFFER = "founding/bool-buffer.json"
FIRST_FOLDERS = ("founding", "gpu", "reports", "regressions", "language", "conformance")
HARMLESS = ("pass", "unsupported", "inconclusive", "known")
SECONDS_TO_STOP = 10
# A campaign may run this long past its --time.
CAMPAIGN_OVERRUN = 15

STOPPING = threading.Event()


@dataclass
class Step:
    backend: str
    name: str
    status: str = NOT_RUN
    cases: int = 0
    of: int | None = None  # None for a campaign
    verdicts: dict[str, int] = field(default_factory=dict)
    seconds: float = 0
    notes: list[str] = field(default_factory=list)

    @property
    def is_acceptable(self) -> bool:
        return self.status in (PASSED, IN_PART, ABSENT)


def ordered_cases(corpus: Path) -> list[Path]:
    """Each folder is shuffled, always alike, so that a part of it is a fair sample."""
    cases = sorted(each for pattern in ("*.json", "*.json.gz") for each in corpus.rglob(pattern))
    random.Random(0).shuffle(cases)
    ranks = {name: at for at, name in enumerate(FIRST_FOLDERS)}
    return sorted(cases, key=lambda case: ranks.get(case.parent.name, len(ranks)))


def known_entries(corpus: Path, name: str, backend: str) -> dict[Path, str]:
    """By case: the verdict and the rest of its line."""
    file = corpus / name
    text = file.read_text() if file.exists() else ""
    pattern = rf"^{backend}(?::device=\w+)?\s+(\S+)\s+(@corpus/)?(?!finding:)(\S+)(.*)"
    entries = {}
    for verdict, in_corpus, path, rest in re.findall(pattern, text, re.MULTILINE):
        case = (corpus if in_corpus else file.parent) / path
        entries[case] = f"{verdict} {json.dumps(str(case), ensure_ascii=False)}{rest}"
    return entries


def known_issues(corpus: Path, backend: Backend, label: str) -> str:
    """A known-issues file for `label`. Its entries accept only the very same failure."""
    entries = known_entries(corpus, f"findings/{backend.name}.known", backend.name)
    if label == backend.on_gpu:
        entries |= known_entries(corpus, "gpu/gpu.known", backend.name)
    return "".join(f"{label} {entry}\n" for entry in entries.values())


def stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    """Asked to stop, edgewise still prints what it has. Its children die with it."""
    for process in processes:
        process.terminate()
    until = time.monotonic() + SECONDS_TO_STOP
    for process in processes:
        try:
            process.wait(max(until - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def read_answer(path: Path, code: int) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes()), "code": code}
    except ValueError:
        return {"error": f"edgewise ended with status {code}, and gave no answer", "code": code}


def was_stopped(answer: dict[str, Any]) -> bool:
    pattern = r"(backend \S+ cannot start: )?interrupted(\n.*)?"
    return bool(re.fullmatch(pattern, answer.get("error", ""), re.DOTALL))


def troubles_of(answer: dict[str, Any]) -> list[str]:
    unread = [each["message"] for each in answer.get("errors", ())]
    return [*unread, answer["error"]] if "error" in answer and not was_stopped(answer) else unread


def verdict_of(result: dict[str, Any]) -> str:
    is_known = result["standing"] == "known" and result["verdict"] not in HARMLESS
    return "known" if is_known else str(result["verdict"])


@dataclass
class Runner:
    """Runs the steps of one backend. Each is given the time by which it must end."""

    edgewise: Path
    corpus: Path
    backend: Backend
    label: str
    jobs: int
    folder: Path

    def call(self, name: str, commands: Sequence[Sequence[Any]], until: float) -> list[Any]:
        """Runs edgewise once for each command, all at the same time."""
        shared = ["-b", self.label, "--python", sys.executable, "--timeout", self.backend.timeout]
        paths = [self.folder / f"{name}-{at}.json" for at in range(len(commands))]
        processes = []
        for command, path in zip(commands, paths, strict=True):
            words = [str(each) for each in (self.edgewise, *command, *shared, "--json")]
            with path.open("wb") as out, path.with_suffix(".log").open("wb") as log:
                processes.append(subprocess.Popen(words, stdout=out, stderr=log))
        while any(each.poll() is None for each in processes) and time.monotonic() < until:
            if STOPPING.wait(0.1):
                break
        stop(processes)
        return [read_answer(x, each.returncode) for x, each in zip(paths, processes, strict=True)]

    def short_name(self, case: str | Path) -> str:
        return str(Path(case).relative_to(self.corpus))

    def gate(self, step: Step, cases: Sequence[Path], needed: set[Path], until: float) -> None:
        """The step fails at any failure, and is out of time if a case in `needed` has not ended."""
        known = self.folder / "corpus.known"
        known.write_text(known_issues(self.corpus, self.backend, self.label))
        shards = [cases[at :: self.jobs] for at in range(min(self.jobs, len(cases)))]
        answers = self.call(step.name, [["gate", *x, "--known", known] for x in shards], until)
        results = [each for answer in answers for each in answer.get("results", ())]
        step.cases, step.of = len(results), len(cases)
        step.verdicts = dict(Counter(map(verdict_of, results)))
        step.notes = list(dict.fromkeys(x for answer in answers for x in troubles_of(answer)))
        step.notes += [
            f"{self.short_name(x['case'])}: {x['verdict']}: {x.get('message', '')}"
            for x in results
            if verdict_of(x) not in HARMLESS
        ]
        ended = {Path(each["case"]) for each in results}
        if step.notes:
            step.status = FAILED
        elif not needed <= ended:
            step.status = OUT_OF_TIME
        elif "pass" not in step.verdicts:
            step.status, step.notes = FAILED, ["No case passed."]
        else:
            step.status = PASSED if step.cases == step.of else IN_PART
        for shard, answer in zip(shards, answers, strict=True):
            left = [case for case in shard if case not in ended]
            if left and was_stopped(answer):
                step.notes.append(f"It was stopped during {self.short_name(left[0])}.")

    def bool_buffer(self, step: Step, until: float) -> None:
        case = self.corpus / BOOL_BUFFER
        self.gate(step, [case], {case}, until)
        if self.backend.absence and re.search(self.backend.absence, "".join(step.notes[:1])):
            step.status = ABSENT if step.cases == 0 else step.status

    def stored_cases(self, step: Step, until: float) -> None:
        cases = ordered_cases(self.corpus)
        self.gate(step, cases, {x for x in cases if x.parent.name == FIRST_FOLDERS[0]}, until)

    def campaign(self, step: Step, until: float) -> None:
        seconds = until - time.monotonic() - CAMPAIGN_OVERRUN
        if seconds < 1:
            return
        command = ["fuzz", "--time", f"{seconds:.0f}", "-j", self.jobs, "-o", self.folder / "fuzz"]
        [answer] = self.call(step.name, [command], until)
        step.cases = answer.get("cases", 0)
        step.verdicts = {name: count for name, count in answer.get("verdicts", {}).items() if count}
        step.notes = troubles_of(answer)
        step.notes += [f"Finding {x['id']}: {x['title']}" for x in answer.get("findings", ())]
        if step.notes or step.verdicts.keys() - HARMLESS:
            step.status = FAILED
        elif answer["code"] == 0 and "pass" in step.verdicts and not STOPPING.is_set():
            step.status = PASSED
        else:  # no case has passed yet, or one that was cut off may be a hang
            step.status = OUT_OF_TIME
        if answer.get("pending"):
            step.notes.append(f"Cases that wait for `edgewise triage`: {answer['pending']}")
