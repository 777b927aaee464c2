"""Usage: nnsmith_campaign.py fuzz BACKEND FOLDER SECONDS | replay BACKEND TEST...

`fuzz` runs NNSmith until FOLDER holds SECONDS of CPU time, and keeps each failing test there. Its
start-up, its probing and a first test are not timed. `replay` runs kept tests on this Python's
compiler, and prints their outcomes as JSON. Tests run in a child, since some of them crash it.
"""

import json
import multiprocessing
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nnsmith_loop import cpu_seconds, factory_of, make_loop, model_type_of, prepare_process

# isort: split
from nnsmith.materialize import Model, Symptom, TestCase

LIMIT_SECONDS = 240
FORKS = multiprocessing.get_context("fork")


def outcome_of(factory: Any, test: Any) -> dict[str, str]:
    report = factory.verify_testcase(test)
    if report is None:
        return {"verdict": "pass", "message": ""}
    verdict = "wrong" if report.symptom == Symptom.INCONSISTENCY else "error"
    # What follows the frames of the last traceback.
    last = report.log.rpartition("Traceback (most recent call last):\n")[2]
    lines = re.sub(r"\A(?: .*\n)*", "", last)
    return {"verdict": verdict, "message": " ".join(lines.split())[:400]}


def run_noted(factory: Any, make_test: Callable[[], Any], note: Path) -> bool:
    """The note that is written first stays if the process dies."""
    note.write_text(json.dumps({"verdict": "crash", "message": "a signal, or no end in time"}))
    outcome = outcome_of(factory, make_test())
    note.write_text(json.dumps(outcome))
    return outcome["verdict"] == "pass"


def in_child(work: Callable[[], object]) -> None:
    """An exception is a fault of this script or of NNSmith, and ends the run."""
    child = FORKS.Process(target=work)
    child.start()
    child.join()
    if child.exitcode == 1:
        sys.exit(2)


def try_seed(loop: Any, seed: int, test_folder: Path) -> None:
    signal.alarm(LIMIT_SECONDS)
    try:
        test = loop.make_testcase(seed)
    except Exception:  # as in NNSmith's own loop
        return
    test_folder.mkdir()
    test.dump(str(test_folder))
    (test_folder / "graph.txt").write_text(test.model.torch_model.ir.pretty())
    if run_noted(loop.factory, lambda: test, test_folder / "found.json"):
        shutil.rmtree(test_folder)


def fuzz(backend: str, folder: Path, seconds: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    state = folder / "state.json"

    def save(cases: int, spent: float) -> None:
        draft = state.with_suffix(".new")
        draft.write_text(json.dumps({"cases": cases, "seconds": spent}))
        draft.replace(state)

    def load() -> Any:
        return json.loads(state.read_text()) if state.exists() else {"cases": 0, "seconds": 0}

    def run_seeds() -> None:
        seed, started = load()["cases"], cpu_seconds() - load()["seconds"]
        while cpu_seconds() - started < seconds:
            seed += 1
            save(seed, cpu_seconds() - started)
            try_seed(loop, seed, folder / f"seed-{seed}")
        save(seed, cpu_seconds() - started)

    if load()["seconds"] >= seconds:
        return
    # The test that an interrupt has cut short would pass for a crash.
    shutil.rmtree(folder / f"seed-{load()['cases']}", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        loop = make_loop(backend, scratch)
        in_child(lambda: try_seed(loop, 0, Path(scratch, "first")))
    while load()["seconds"] < seconds:
        in_child(run_seeds)


def replay(backend: str, test_folders: list[str]) -> list[dict[str, str]]:
    factory, model_type = factory_of(backend), Model.init(model_type_of(backend), "cpu")
    notes = {each: Path(each, "replayed.json") for each in test_folders}

    def run_rest() -> None:
        for each, note in notes.items():
            signal.alarm(LIMIT_SECONDS)
            if not note.exists():
                run_noted(factory, partial(TestCase.load, model_type, each), note)

    for note in notes.values():
        note.unlink(missing_ok=True)
    while not all(note.exists() for note in notes.values()):
        in_child(run_rest)
    return [{"case": each, **json.loads(note.read_text())} for each, note in notes.items()]


if __name__ == "__main__":
    prepare_process()
    if sys.argv[1] == "fuzz":
        fuzz(sys.argv[2], Path(sys.argv[3]), float(sys.argv[4]))
    else:
        print(json.dumps({"results": replay(sys.argv[2], sys.argv[3:])}))
