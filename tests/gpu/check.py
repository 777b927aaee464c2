"""Runs edgewise's GPU backends within a time budget: docs/gpu.md.

The compilers are those of the Python that runs this. It needs only the standard library.
"""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from results import TABLE, Results, describe_machine
from steps import ABSENT, FAILED, STOPPING, Runner, Step, ordered_cases

from backends import BACKENDS, Backend

CORPUS_SHARE = 0.6  # of the time that the first step has left
Lane = tuple[Runner, list[Step]]


def parse_arguments() -> argparse.Namespace:
    names = [each.name for each in BACKENDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where edgewise is installed")
    parser.add_argument("results", type=Path, help="the folder to write")
    parser.add_argument("--seconds", type=int, default=540, help="the budget (default 540)")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="these backends")
    parser.add_argument("--rehearsal", action="store_true", help="emulate, and use no GPU")
    arguments = parser.parse_args()
    if not os.access(arguments.prefix / "bin/edgewise", os.X_OK):
        parser.error(f"there is no program {arguments.prefix}/bin/edgewise; run `make gpu-kit`")
    if (arguments.results / TABLE).exists():
        parser.error(f"{arguments.results} holds earlier results; name another folder")
    try:
        arguments.results.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(str(error))
    return arguments


def take(step: Step, action: Callable[[Step, float], None], until: float, results: Results) -> None:
    started = time.monotonic()
    if until - started < 1 or STOPPING.is_set():
        return
    try:
        action(step, until)
    except Exception:  # the other steps must still get their turn
        step.status, step.notes = FAILED, [traceback.format_exc(limit=-1)]
    step.seconds = time.monotonic() - started
    results.write()
    print(f"{step.backend}, {step.name}: {step.status}\n", end="", flush=True)


def run_lane(lane: Lane, until: float, results: Results) -> None:
    runner, (first, corpus, campaign) = lane
    take(first, runner.bool_buffer, until, results)
    if first.status == ABSENT:
        corpus.status = campaign.status = ABSENT
        return
    now = time.monotonic()
    take(corpus, runner.stored_cases, now + (until - now) * CORPUS_SHARE, results)
    take(campaign, runner.campaign, until, results)


def weight_of(lanes: Sequence[Lane]) -> int:
    return sum(runner.backend.weight for runner, _ in lanes)


def deal(lanes: Sequence[Lane], count: int) -> list[list[Lane]]:
    queues: list[list[Lane]] = [[] for _ in range(count)]
    for lane in lanes:
        min(queues, key=weight_of).append(lane)
    return queues


def run_in_turn(lanes: Sequence[Lane], until: float, results: Results) -> None:
    """Each gets its share of the time that the earlier ones have left."""
    for at, lane in enumerate(lanes):
        now = time.monotonic()
        run_lane(lane, now + (until - now) * weight_of([lane]) / weight_of(lanes[at:]), results)


def make_lane(backend: Backend, jobs: int, details: Path, arguments: argparse.Namespace) -> Lane:
    prefix, label = arguments.prefix.resolve(), backend.label(arguments.rehearsal)
    corpus, folder = prefix / "share/edgewise/corpus", details / backend.name
    folder.mkdir(parents=True)
    sizes = {"bool-buffer": 1, "corpus": len(ordered_cases(corpus)), "campaign": None}
    steps = [Step(label.partition(":nvrtc=")[0], name, of=size) for name, size in sizes.items()]
    return Runner(prefix / "bin/edgewise", corpus, backend, label, jobs, folder), steps


def check(arguments: argparse.Namespace, details: Path) -> Results:
    until, cores = time.monotonic() + arguments.seconds, len(os.sched_getaffinity(0))
    chosen = [each for each in BACKENDS if each.name in arguments.only]
    whole = sum(each.weight for each in chosen)
    lanes = [make_lane(x, max(cores * x.weight // whole, 1), details, arguments) for x in chosen]
    steps = [step for _, own in lanes for step in own]
    machine = describe_machine(lanes[0][0].edgewise, cores)
    results = Results(arguments.results, machine, steps, arguments.rehearsal)
    results.write()
    queues = deal(lanes, min(cores, len(lanes)))
    with ThreadPoolExecutor(len(queues)) as pool:
        list(pool.map(lambda queue: run_in_turn(queue, until, results), queues))
    results.write()
    results.archive(details)
    return results


def main() -> None:
    arguments = parse_arguments()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: STOPPING.set())
    if arguments.rehearsal:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    os.environ["XDG_CACHE_HOME"] = scratch = tempfile.mkdtemp(prefix="gpu-check-")
    results = check(arguments, Path(scratch, "details"))
    # Not waited for: the compilers' caches are large, and the budget is spent.
    subprocess.Popen(["rm", "-rf", scratch], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    print(f"{'Passed' if results.passed else 'Not passed'}: see {arguments.results / TABLE}")
    sys.exit(0 if results.passed else 1)


if __name__ == "__main__":
    main()
