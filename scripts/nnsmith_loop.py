"""NNSmith's fuzzing loop with its default settings, for the comparisons in the docs.

Its release on PyPI has no backend for torch.compile or OpenVINO, so they are given here; and its
ONNX path needs the old exporter, and a function that onnx has dropped.
"""

import functools
import logging
import os
import resource
import time
import warnings
from typing import Any
from unittest import mock

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import torch
import torch._inductor.config
from hydra import compose, initialize_config_module
from nnsmith.backends.factory import BackendFactory
from nnsmith.cli.fuzz import FuzzingLoop
from nnsmith.util import set_seed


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


class OpenVino(BackendFactory):
    system_name = "openvino"

    def critical_assert_dispatchable(self, model: Any) -> None:
        """It is given only ONNX models."""

    def make_backend(self, model: Any) -> Any:
        """In float32 and on one thread, as edgewise runs it."""
        import openvino

        core = openvino.Core()
        hints = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
        read = core.read_model(model.native_model.SerializeToString(), b"")
        compiled = core.compile_model(read, "CPU", hints)
        names = [output.name for output in model.native_model.graph.output]

        def run(inputs: dict[str, Any]) -> dict[str, Any]:
            used = {name for port in compiled.inputs for name in port.get_names()}
            outputs = compiled({name: inputs[name] for name in used & inputs.keys()})
            return dict(zip(names, outputs.to_tuple(), strict=True))

        return run


def prepare_process() -> None:
    # Now and then a test would take all the memory of the machine. This fails it instead.
    resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))
    logging.disable()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch._inductor.config.compile_threads = 1
    torch.onnx.export = functools.partial(torch.onnx.export, dynamo=False)
    onnx._serialize = lambda model: model.SerializeToString()


def cpu_seconds() -> float:
    """With that of child processes, such as the C++ compiler."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def factory_of(backend: str) -> Any:
    if backend == "onnxruntime":
        return BackendFactory.init(backend, target="cpu", optmax=True)
    return {"inductor": Inductor, "openvino": OpenVino}[backend]("cpu", True)


def model_type_of(backend: str) -> str:
    return "torch" if backend == "inductor" else "onnx"


def make_loop(backend: str, folder: str) -> Any:
    """NNSmith first probes which dtypes each operator takes; for Inductor, in TorchScript."""
    factory = factory_of(backend)
    probed = BackendFactory.init("torchjit", optmax=True) if backend == "inductor" else factory
    settings = [f"model.type={model_type_of(backend)}", f"fuzz.root={folder}/report", "fuzz.seed=1"]
    with (
        initialize_config_module("nnsmith.config", version_base=None),
        mock.patch.object(BackendFactory, "init", return_value=probed),
    ):
        set_seed(1)  # with some seeds, its probing trips over an assertion of its own
        loop = FuzzingLoop(compose("main", settings))
    loop.factory = factory
    return loop
