#!/bin/bash
# Settings and screening on their way through triage, with a toy compiler.
source tests/targets/common.sh

# Usage: write_toy CONDITION; its Neg is wrong where that holds.
write_toy() {
    cat >toy.py <<PYTHON
import numpy as np
import onnx

TAKES = "onnx"
OPTIONS = {"fast": ("off", "on"), "level": ("1", "2"), "noise": ("off", "on")}
VARIED_OPTIONS = [("fast", "on", 60), ("level", "2", 60), ("noise", "on", 60)]


def compile(model, fast, level, noise):
    return model.graph, $1


def run(compiled, inputs):
    graph, is_wrong = compiled
    kernels = {"Neg": np.copy if is_wrong else np.negative, "Abs": np.abs, "Identity": np.copy}
    values = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer} | inputs
    for node in graph.node:
        values[node.output[0]] = kernels[node.op_type](values[node.input[0]])
    return [values[each.name] for each in graph.output]
PYTHON
}

# Usage: toy CODE COMMAND ARGUMENT...
toy() {
    ew "$@" -b "./toy.py${options:-}" --python "$(python_of onnxruntime)" --json
}

toy_fuzz() {
    toy "$1" fuzz --ops neg,abs --dtypes float32 --cases 60 --seed 1 -j 1 "${@:2}"
}

test_a_finding_keeps_just_the_settings_that_it_needs() {
    write_toy 'fast == "on" and level == "2"'
    toy_fuzz 1 -o campaign
    json '[.findings[].title] == ["neg returns wrong values, with fast=on, level=2"]'
    cp campaign/findings/*.json found.json
    json '.compiler_settings == {"toy.py": {fast: "on", level: "2"}}' found.json
    toy 1 replay found.json
    options=:fast=off toy 0 replay found.json
    ew 0 replay found.json -b cpu
    script_exits 1 found.json ./toy.py --python "$(python_of onnxruntime)"
    has exported/repro.py "fast='on', level='2', noise='off'"
    has exported/report.md "toy.py is run with fast=on"
    jq -j .finding.script found.json | cmp - exported/repro.py
    toy_fuzz 0 -o plain --no-settings
    options=:level=1 toy_fuzz 0 -o chosen
}

test_a_bug_that_needs_no_setting_is_one_finding() {
    write_toy True
    toy_fuzz 1 -o campaign
    json '[.findings[].title] == ["neg returns wrong values"]'
    json 'has("compiler_settings") | not' campaign/findings/*.json
}

test_a_setting_that_the_backend_lacks_is_an_error() {
    write_toy False
    write_case plain.json '[1]' 'return -x'
    jq '.compiler_settings = {"toy.py": {fast: "yes"}}' plain.json >case.json
    toy 2 replay case.json
    has out "fast is one of off, on; not 'yes'"
}

test_what_only_a_shortcut_gets_wrong_is_no_finding() {
    write_toy 'screens()'
    cat >>toy.py <<'PYTHON'


def screens():
    from edgewise_workers.hooks import LISTENER, efforts_at_hand

    efforts_at_hand()[0].screened = LISTENER.may_screen
    open("screened" if LISTENER.may_screen else "confirmed", "w").close()
    return LISTENER.may_screen
PYTHON
    toy_fuzz 0 -o campaign --no-settings
    json '.findings == [] and .verdicts.pass == 60'
    [[ -e screened && -e confirmed ]]
}

run_tests
