#!/bin/bash
# What the workers do on a GPU, as far as stand-ins for its driver and its libraries can show.
source tests/targets/common.sh

# A backend that plays a failed assertion for Abs, and an illegal address for Exp, which it also
# reports. With EARLY, it starts the driver as it is loaded.
write_gpu_backend() {
    cc -shared -fPIC -o libcuda.so.1 "$root/tests/targets/stand_in_driver.c"
    cat >mine.py <<'PYTHON'
import ctypes, os
import onnx.reference

TAKES = "onnx"
CUDA, LOADED_BY = ctypes.CDLL("libcuda.so.1"), os.getpid()
if os.environ.get("EARLY"):
    CUDA.launch(0)


def compile(model):
    return model


def run(model, inputs):
    assert not os.environ.get("EARLY") or os.getpid() == LOADED_BY, "forked after CUDA started"
    assert CUDA.cuCtxSynchronize() in (0, 3), "the GPU is spoilt"
    operators = {node.op_type for node in model.graph.node}
    CUDA.launch(710 if "Abs" in operators else 700 if "Exp" in operators else 0)
    if "Exp" in operators:
        raise RuntimeError("some later call failed")
    return onnx.reference.ReferenceEvaluator(model).run(None, inputs)
PYTHON
}

test_a_fault_in_a_kernel_is_a_crash_of_that_case_alone() {
    local name early
    write_gpu_backend
    for name in abs exp neg; do
        write_case $name.json '[1, 2]' "return x.float().$name()"
    done
    cp neg.json last.json
    for early in '' yes; do
        EARLY=$early LD_LIBRARY_PATH=$PWD ew 1 replay {abs,neg,exp,last}.json -b ./mine.py \
            --python "$(python_of onnxruntime)" --json
        json '[.results[].verdict] == ["crash", "pass", "crash", "pass"]'
        has out "stopped at a failed assertion" "stopped at an illegal address" "some later call"
    done
}

# The CPU plays a GPU that has no product of integer matrices.
test_a_kernel_that_eager_pytorch_lacks_is_no_finding_of_a_compiler() {
    cat >mine.py <<'PYTHON'
import torch
from edgewise_workers.frontends.torch_device import PLACEMENT

TAKES = "torch"
PLACEMENT.device = "cpu"


def lacking(*_):
    raise NotImplementedError("\"dot\" not implemented for 'Int'")


torch.dot = lacking


def compile(model, inputs):
    return model


def run(model, inputs):
    return model(*inputs)
PYTHON
    write_case dot.json '[1, 2]' "return torch.dot(x, x)"
    "$edgewise" replay dot.json -b ./mine.py --python "$(python_of inductor)" --json >out 2>err || true
    json '.results[0].verdict == "inconclusive"'
    has out "eager PyTorch cannot run the case on this device"
}

# The stand-in's provider is 0.1% off unless it is told not to use TF32.
test_the_cuda_provider_gets_no_tf32_and_nor_does_its_script() {
    local python
    python=$(python_of onnxruntime)
    mkdir release
    cat >release/sitecustomize.py <<'PYTHON'
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

class Session(onnxruntime.InferenceSession):
    def __init__(self, data, options=None, providers=(), **more):
        name, wishes = (providers[0], {}) if isinstance(providers[0], str) else providers[0]
        self.name, self.factor = name, 1 if wishes.get("use_tf32") == "0" else 1.001
        super().__init__(data, None, ["CPUExecutionProvider"])

    def get_providers(self):
        return [self.name]

    def run(self, *args):
        return [each * self.factor for each in super().run(*args)]

onnxruntime.InferenceSession = Session
onnxruntime.get_available_providers = lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"]
PYTHON
    export PYTHONPATH=$PWD/release
    write_case a.json '[1, 2]' 'return x.float() @ x.float()[:, None]'
    ew 1 replay a.json -b onnxruntime:provider=CPU --python "$python"
    ew 0 export a.json -b onnxruntime:provider=CUDA --python "$python" -o exported --json
    json '.verdict == "pass"'
    exits 0 "$python" exported/repro.py
}

run_tests
