#!/bin/bash
# A case never passes because something else than the compiler under test has run it.
source tests/targets/common.sh

# A backend whose faults go by operator, without fullgraph. $WAY picks how it hides them.
write_plugin() {
    cat >mine.py <<'PYTHON'
import os, torch
from torch._dynamo import config
from torch._subclasses.fake_tensor import UnsupportedOperatorException

TAKES = os.environ["TAKES"]
UNSUPPORTED = ["^NotImplementedError: no kernel"]
WAY = os.environ.get("WAY")
if WAY == "at import":
    config.suppress_errors = True


def backend(graph, inputs):
    targets = {getattr(node.target, "__name__", node.target) for node in graph.graph.nodes}
    if "exp" in targets:
        raise ValueError("my lowering broke")
    if "log" in targets:
        raise NotImplementedError("no kernel")
    if "sqrt" in targets:  # Dynamo makes a graph break of this one
        raise UnsupportedOperatorException("my lowering broke")
    if "abs" in targets:
        return lambda *inputs: [each + 1 for each in graph(*inputs)]
    if "tanh" in targets:
        return lambda *inputs: {}["my kernel broke"]
    return graph


def compile(model, *example):
    if WAY == "in compile":
        torch._dynamo.reset()
        config.suppress_errors = True
    return model, torch.compile(model, backend=backend, **({"recompile_limit": 1} if WAY == "limit" else {}))


def run(compiled, inputs):
    model, fast = compiled
    if WAY == "handler":
        try:
            return fast(*inputs)
        except Exception:
            return model(*inputs)
    if WAY == "patch":
        with config.patch(suppress_errors=True):
            return fast(*inputs)
    if WAY and WAY.startswith("stance "):
        with torch.compiler.set_stance(WAY.split()[1]):
            return fast(*inputs)
    if WAY == "another backend":
        with torch.compiler.set_stance(force_backend="eager"):
            return fast(*inputs)
    return model(*inputs) if WAY == "eager" else fast(*inputs)
PYTHON
}

# Usage: float_case NAME STATEMENT...; its two runs need a graph each.
float_case() {
    jq -n '{edgewise: 1, inputs: ["x: float32[n]"], program: $ARGS.positional, runs:
        [[1, 2, 3], [4]] | map({inputs: {x: {shape: [length], data: .}}})}' --args "${@:2}" >"$1.json"
}

# Usage: verdicts_are TAKES WAY NAME=VERDICT...
verdicts_are() {
    [[ -e mine.py ]] || write_plugin
    float_case fine 'return -x'
    float_case idle 'return x'
    float_case raises 'return x.exp()'
    float_case lacks 'return x.log()'
    float_case breaks 'return x.sqrt()'
    float_case dies 'return x.tanh()'
    float_case split 'return -x[x > 1]'
    float_case split-wrong 'return x[x > 3].abs()'
    local pairs=("${@:3}")
    local names=("${pairs[@]%=*}")
    TAKES=$1 WAY=$2 "$edgewise" replay "${names[@]/%/.json}" -b ./mine.py --pack "${pack:-1}" \
        --python "$(python_of inductor)" --json >out 2>err || true
    jq -r '.results[] | "\(.case | rtrimstr(".json"))=\(.verdict)"' out | sort |
        diff <(printf '%s\n' "${pairs[@]}" | sort) - || fail "other verdicts for $1, $2"
}

test_a_suppressed_error_is_an_error() {
    local way
    for way in 'in compile' patch; do
        verdicts_are dynamo "$way" fine=pass raises=error lacks=unsupported
        has out "ValueError: my lowering broke"
    done
    verdicts_are torch 'at import' fine=pass raises=error lacks=unsupported
    TORCHDYNAMO_SUPPRESS_ERRORS=1 verdicts_are torch '' fine=pass raises=error
    TAKES=dynamo WAY=patch script_exits 1 raises.json ./mine.py --python "$(python_of inductor)"
    has err "my lowering broke"
}

test_an_error_that_the_file_catches_is_an_error() {
    verdicts_are dynamo handler fine=pass raises=error dies=error
    has out "my kernel broke"
    verdicts_are torch handler fine=pass raises=error dies=error
    local python=(--python "$(python_of inductor)")
    TAKES=torch WAY=handler script_exits 1 dies.json ./mine.py "${python[@]}"
    has err "my kernel broke"
    TAKES=torch WAY=handler script_exits 0 fine.json ./mine.py "${python[@]}"
}

# Only the last run of split-wrong shows the bug.
test_a_graph_break_is_no_pass_and_hides_no_wrong_result() {
    local verdicts=(fine=pass idle=pass split=unsupported split-wrong=wrong-value breaks=error)
    verdicts_are dynamo '' "${verdicts[@]}"
    has out "a graph break"
    verdicts_are torch '' "${verdicts[@]}"
    pack=4 verdicts_are dynamo '' "${verdicts[@]}"
}

test_a_run_that_is_left_to_eager_is_no_pass() {
    verdicts_are dynamo limit fine=unsupported
    verdicts_are dynamo 'stance aot_eager_then_compile' raises=error fine=unsupported
    verdicts_are dynamo 'another backend' raises=unsupported
    verdicts_are torch 'stance eager_then_compile' fine=unsupported
    verdicts_are torch eager fine=unsupported
    TORCH_COMPILE_DISABLE=1 verdicts_are torch '' fine=unsupported
    TORCHDYNAMO_DISABLE=1 verdicts_are torch '' fine=unsupported
    verdicts_are dynamo 'stance force_eager' fine=internal
    TORCH_COMPILE_OVERRIDE_BACKENDS='>=0:eager' verdict_is fine.json inductor unsupported "another backend"
}

test_a_file_without_dynamo_may_run_the_model() {
    float_case fine 'return -x'
    printf '%s\n' 'TAKES = "torch"' 'def compile(model, inputs): return model' \
        'def run(model, inputs): return model(*inputs)' >plain.py
    ew 0 gate fine.json -b ./plain.py --python "$(python_of inductor)"
}

test_a_file_can_say_that_it_fell_back() {
    float_case right 'return -x'
    float_case wrong 'return x.abs()'
    printf '%s\n' 'from edgewise_workers.hooks import fell_back' 'TAKES = "onnx"' \
        'def compile(model): fell_back("on my slow path")' \
        'def run(compiled, inputs): return -inputs["x0"]' >mine.py
    local python=(--python "$(python_of onnxruntime)")
    ew 1 replay right.json wrong.json -b ./mine.py "${python[@]}" --json
    json '[.results[].verdict] == ["unsupported", "wrong-value"]'
    has out "on my slow path"
    script_exits 1 wrong.json ./mine.py "${python[@]}"
    has err AssertionError
}

test_a_provider_that_runs_nothing_is_refused() {
    ew 2 replay "${sample[0]}" -b onnxruntime:provider=Azure
    has err "would leave every case to the CPU"
}

# This build has no second provider that runs anything, so Azure's is made to seem so.
test_another_provider_is_no_pass() {
    mkdir release
    cat >release/sitecustomize.py <<'PYTHON'
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnx, onnxruntime

class Session(onnxruntime.InferenceSession):
    def __init__(self, data, options, providers, **more):
        self.operators = {node.op_type for node in onnx.load_from_string(data).graph.node}
        if "Abs" not in self.operators:
            options = onnxruntime.SessionOptions()
        super().__init__(data, options, ["CPUExecutionProvider"] if "Exp" in self.operators else providers, **more)

    def run(self, *args):
        if "Floor" in self.operators:
            self.set_providers(["CPUExecutionProvider"])
        return super().run(*args)

onnxruntime.InferenceSession = Session
PYTHON
    local name
    for name in abs exp floor neg; do
        float_case $name "return x.$name()"
    done
    PYTHONPATH=$PWD/release ew 1 replay {abs,exp,floor,neg}.json -b onnxruntime:provider=Azure \
        --python "$(python_of onnxruntime)" --json
    json '[.results[].verdict] == ["unsupported", "error", "error", "pass"]'
    has out "leaves nodes to CPUExecutionProvider" "runs on CPUExecutionProvider, not on Azure"
}

run_tests
