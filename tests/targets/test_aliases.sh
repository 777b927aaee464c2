#!/bin/bash
# Inputs that alias in some runs only: who is handed them, and who is blamed.
source tests/targets/common.sh

aliased=$root/corpus/language/aliased-inputs.json
python=(--python "$(python_of torch-eager)")

# It works on copies of its inputs and writes those back, which is right while they are distinct.
write_copier() {
    cat >mine.py <<PYTHON
TAKES = "torch"
ALIASES = $1


def compile(model, example):
    return model


def run(model, inputs):
    copies = [each.clone() for each in inputs]
    outputs = model(*copies)
    for each, copy in zip(inputs, copies):
        each.copy_(copy)
    return outputs
PYTHON
}

test_pytorch_is_handed_the_aliases() {
    verdict_is "$aliased" inductor:backend=aot_eager pass
    script_exits 0 "$aliased" torch-eager
    has exported/repro.py '= x0[...]'
}

test_a_function_that_is_reused_for_other_aliases_is_one_cause() {
    ew 0 reduce "$root/corpus/findings/inductor.alias-after-distinct-inputs.json" -b inductor -o reduced.json --json
    json '.cause == "a compiled function is reused for inputs with other aliases"'
}

test_a_worker_that_does_not_ask_for_aliases_is_not_blamed() {
    write_copier False
    ew 0 replay "$aliased" -b ./mine.py "${python[@]}" --json
    json '.results[0].verdict == "pass"'
    script_exits 0 "$aliased" ./mine.py "${python[@]}"
    lacks exported/case.json '"aliases"'
}

test_one_that_asks_and_ignores_them_is_caught() {
    write_copier True
    ew 0 reduce "$aliased" -b ./mine.py "${python[@]}" -o reduced.json
    json '(.inputs | length) == 2 and [.runs[].aliases] == [{"x1": "x0"}]' reduced.json
    script_exits 1 reduced.json ./mine.py "${python[@]}"
    has err 'AssertionError: Tensor-likes are not close'
    has exported/report.md 'in run 1, x1 is x0'
}

run_tests
