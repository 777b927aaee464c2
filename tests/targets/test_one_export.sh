#!/bin/bash
# One compiled program serves a run whose slice is filled, and then one where it is empty.
source tests/targets/common.sh

empties=$founding/empty-write-at-run-time.json

# Usage: write_plugin TAKES; `compile` comes from standard input, and returns something `faulty`.
write_plugin() {
    cat >mine.py <<PYTHON
TAKES = "$1"


def faulty(program):
    """Writes to the last index if the slice is empty, but only once it has seen it filled."""
    seen = set()

    def call(x, y):
        (result,) = program(x, y)
        is_filled = y.shape[0] < x.shape[1]
        if not is_filled and True in seen:
            result[:, -1] = 1.0
        seen.add(is_filled)
        return [result]

    return call


def run(compiled, inputs):
    return compiled(*(inputs.values() if isinstance(inputs, dict) else inputs))


$(cat)
PYTHON
}

# Usage: is_caught BACKEND; mine.py runs in the Python of that backend.
is_caught() {
    ew 1 replay "$empties" -b ./mine.py --python "$(python_of "$1")" --json
    json '.results[0] | .verdict == "wrong-value" and (.message | startswith("run 2"))'
}

test_an_export_serves_the_filled_run_and_the_empty_one() {
    write_plugin export <<<'def compile(exported): return faulty(exported.module())'
    is_caught inductor
    script_exits 1 "$empties" ./mine.py --python "$(python_of inductor)"
    [[ $(grep -c '^exported = ' exported/repro.py) == 1 ]] || fail "not one export"
    has err AssertionError
}

test_a_guarded_export_does_not() {
    write_plugin export <<<'def compile(exported): return faulty(exported.module())'
    ew 0 replay "$empties" -b ./mine.py:export_sizes=guarded --python "$(python_of inductor)"
}

test_a_module_serves_both() {
    write_plugin torch <<<'def compile(model, example): return faulty(model)'
    is_caught inductor
}

test_a_graph_of_dynamo_serves_both() {
    write_plugin dynamo <<'PYTHON'
import torch


def backend(graph, _):
    """Of y, the graph takes only the size, which comes last."""
    given = []
    call = faulty(lambda x, y: graph(*given))

    def run_graph(*inputs):
        given[:] = inputs
        (x,) = filter(torch.is_tensor, inputs)
        return call(x, torch.empty(inputs[-1]))

    return run_graph


def compile(model):
    return torch.compile(model, backend=backend, fullgraph=True)
PYTHON
    is_caught inductor
}

test_an_onnx_model_serves_both() {
    write_plugin onnx <<'PYTHON'
def compile(model):
    from onnx.reference import ReferenceEvaluator

    evaluator, names = ReferenceEvaluator(model), [each.name for each in model.graph.input]
    return faulty(lambda *inputs: evaluator.run(None, dict(zip(names, inputs))))
PYTHON
    is_caught onnxruntime
}

run_tests
