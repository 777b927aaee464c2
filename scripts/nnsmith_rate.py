"""Usage: nnsmith_rate.py onnxruntime|inductor TESTS

Runs NNSmith with its default settings on the seeds 1 to TESTS, and prints as JSON how many passing
tests it completes in a second of CPU time. Start-up and a first test are not timed.
"""

import json
import statistics
import sys
import tempfile
from typing import Any

from nnsmith_loop import cpu_seconds, make_loop, prepare_process

# Now and then it gives a convolution hundreds of megabytes of weights. Such a test takes as long as
# a thousand others, and would decide the rate of any run that met it.
STALL_IN_MEDIANS = 100


def passes(loop: Any, seed: int) -> bool:
    try:
        case = loop.make_testcase(seed)
    except Exception:
        return False
    return loop.factory.verify_testcase(case) is None


def costs_of_passing(loop: Any, tests: int) -> list[float]:
    """As for edgewise, only tests that pass count, and only their time."""
    costs = []
    for seed in range(1, tests + 1):
        started = cpu_seconds()
        if passes(loop, seed):
            costs.append(cpu_seconds() - started)
    return costs


def summary(costs: list[float]) -> dict[str, float]:
    longest = STALL_IN_MEDIANS * statistics.median(costs)
    usual = [cost for cost in costs if cost <= longest]
    return {
        "rate": len(usual) / sum(usual),
        "passed": len(costs),
        "stalls": len(costs) - len(usual),
        "rate_with_stalls": len(costs) / sum(costs),
    }


def main(backend: str, tests: int) -> None:
    prepare_process()
    with tempfile.TemporaryDirectory() as folder:
        loop = make_loop(backend, folder)
        passes(loop, 0)
        print(json.dumps(summary(costs_of_passing(loop, tests))))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
