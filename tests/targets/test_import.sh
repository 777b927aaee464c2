#!/bin/bash
# Scripts, exported programs and ONNX models become cases that check something.
source tests/targets/common.sh

imports=$root/tests/imports

# Usage: checks_something CASE...; each passes, and fails once its first output is 2% off.
checks_something() {
    local file
    for file; do
        ew 0 gate "$file" -b reference
        jq '.runs[0].outputs[0].data |= map(. * 1.02)' "$file" >changed.json
        verdict_is changed.json reference wrong-value
    done
}

test_a_script_keeps_its_weights_sizes_and_writes() {
    ew 0 import "$imports/padded_encoder.py" -o case.json --json
    json '.runs == 2 and (.notes | length) == 1 and (.notes[0] | test("line 25: AssertionError"))'
    json '.inputs[:3] == ["tokens: int64[n, n_1]", "padding: bool[n, n_1]", "seen: int64[]"]' case.json
    json '(.constants | length) == 13 and [.runs[].mutated.seen.data[0]] == [2, 5]' case.json
    json '.compiler_settings == {inductor: {grad: "no_grad"}}' case.json
    checks_something case.json
    # Sizes stayed expressions, so the program takes others too.
    ew 0 gen --inputs-of case.json --cases 8 -o others
    jq -es '[.[].runs[].inputs.tokens.shape] | unique | length > 2' others/*.json >/dev/null
    ew 0 gate case.json -b torch-eager
}

test_each_program_of_a_script_can_be_picked() {
    ew 0 import "$imports/several_programs.py" -o gradient.json
    has out 'runs 4 programs' 'with its gradients' 'kept on the CPU'
    json '(.runs | length) == 2 and (.runs[0].outputs | length) == 2' gradient.json
    json '.layouts.x.order == [1, 0] and [.runs[].inputs.number.data[0]] == [2, 0.25]' gradient.json
    ew 0 import "$imports/several_programs.py" --pick 3 -o recurrent.json
    checks_something gradient.json recurrent.json
    ew 2 import "$imports/several_programs.py" --pick 4 -o complex.json
    has err 'line 19 of several_programs.py' 'aten._fft_r2c'
    [[ ! -e complex.json ]]
}

test_nothing_that_a_call_computes_is_folded_or_lost() {
    ew 0 import "$imports/stateful.py" -o case.json
    json '.inputs == ["x: float32[n, 2]", "weight: float32[2, 2]"]' case.json
    json '[.runs[1].outputs[].dtype] == ["float32", "float16", "float32"]' case.json
    has case.json '0.5 * x.shape[0]' ', cos"'
}

test_an_export_and_its_file_keep_their_dynamic_size() {
    ew 0 import "$imports/exported.py" -o script.json
    json '.inputs[:2] == ["batch_keep: bool[count]", "batch_rows: float32[count, 3]"]
        or .inputs[:2] == ["batch_rows: float32[count, 3]", "batch_keep: bool[count]"]' script.json
    json '[.runs[].inputs.batch_keep.shape[0]] == [4, 6]' script.json
    ew 0 import scorer.pt2 -o file.json
    json '(.inputs[0] | test("\\[s[0-9]+")) and (.constants | length) == 2' file.json
    has file.json '.shape[0]) ** (-0.5)'
    checks_something script.json file.json
}

test_onnx_models_import_or_name_what_is_lacking() {
    local name
    "$(python_of onnxruntime)" "$imports/write_models.py"
    for name in attention convolutions functions sizes; do
        ew 0 import $name.onnx -o $name.json
        checks_something $name.json
    done
    json '.inputs[0] == "ids: int64[batch, length]" and (.program | join(" ") | test("item") | not)' \
        attention.json
    has sizes.json '(x.shape[0] * x.shape[1])' 'x > zero'
    ew 0 gate attention.json convolutions.json functions.json -b onnxruntime
    ew 2 import determinant.onnx -o none.json
    has err 'lacks the operator Det'
    echo 'not a model' >text.onnx
    ew 2 import text.onnx -o none.json
    [[ ! -e none.json ]]
}

test_a_script_that_gives_no_program_leaves_the_old_case_alone() {
    echo old >case.json
    printf 'import torch\nimport absent_package\n' >early.py
    ew 2 import early.py -o case.json
    has err 'line 2' absent_package --python
    [[ $(<case.json) == old ]]
}

run_tests
