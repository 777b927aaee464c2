"""Usage: nnsmith_rate.py onnxruntime|inductor TESTS

Runs NNSmith with its default settings on the seeds 1 to TESTS, and prints as JSON how many passing
tests it completes in a second of CPU time. Its release on PyPI has no backend for torch.compile, so
one is given here; and its ONNX path needs the old exporter, and a function that onnx has dropped.
Start-up and a first test are not timed.
"""

import functools
import json
import logging
import os
import resource
import statistics
import sys
import tempfile
import time
import warnings
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import torch
import torch._inductor.config
from hydra import compose, initialize_config_module
from nnsmith.backends.factory import BackendFactory
from nnsmith.cli.fuzz import FuzzingLoop
from nnsmith.util import set_seed

# Now and then it gives a convolution hundreds of megabytes of weights. Such a test takes as long as
# a thousand others, and would decide the rate of any run that met it.
STALL_IN_MEDIANS = 100


class Inductor(BackendFactory):
    system_name = "inductor"

    def checked_make_backend(self, model: Any) -> Any:
        return self.make_backend(model)

    def make_backend(self, model: Any) -> Any:
        """The model's own `forward` is full of checks that torch.compile cannot trace."""
        net = model.torch_model.eval()
        steps = [(call, operands, results) for call, operands, results, _ in net.instructions]
        wanted = list(model.output_like)

        def forward(values: dict[str, Any]) -> list[Any]:
            for call, operands, results in steps:
                got = call(*[values[name] for name in operands])
                got = got if isinstance(got, list) else [got]
                values = {**values, **dict(zip(results, got, strict=True))}
            return [values[name] for name in wanted]

        torch._dynamo.reset()
        compiled = torch.compile(forward, fullgraph=True)

        def run(inputs: dict[str, Any]) -> dict[str, Any]:
            with torch.no_grad():
                outputs = compiled({name: torch.from_numpy(each) for name, each in inputs.items()})
            pairs = zip(wanted, outputs, strict=True)
            return {name: each.detach().resolve_conj().numpy() for name, each in pairs}

        return run


def make_loop(backend: str, folder: str) -> Any:
    model, probed = ("onnx", backend) if backend == "onnxruntime" else ("torch", "torchjit")
    settings = [f"model.type={model}", f"backend.type={probed}", f"fuzz.root={folder}/report"]
    with initialize_config_module("nnsmith.config", version_base=None):
        set_seed(1)  # with some seeds, its probing trips over an assertion of its own
        loop = FuzzingLoop(compose("main", [*settings, "fuzz.seed=1"]))
    if backend == "inductor":
        loop.factory = Inductor("cpu", True)
    return loop


def passes(loop: Any, seed: int) -> bool:
    try:
        case = loop.make_testcase(seed)
    except Exception:
        return False
    return loop.factory.verify_testcase(case) is None


def cpu_seconds() -> float:
    """With that of child processes, such as the C++ compiler."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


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
    # Now and then a test would take all the memory of the machine. This fails it instead.
    resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))
    logging.disable()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch._inductor.config.compile_threads = 1
    torch.onnx.export = functools.partial(torch.onnx.export, dynamo=False)
    onnx._serialize = lambda model: model.SerializeToString()
    with tempfile.TemporaryDirectory() as folder:
        loop = make_loop(backend, folder)
        passes(loop, 0)
        print(json.dumps(summary(costs_of_passing(loop, tests))))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
