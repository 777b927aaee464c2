#!/bin/bash
# XLA, and the StableHLO that edgewise writes for it.
source tests/targets/common.sh

findings=$root/corpus/findings

# Usage: vector_case FILE DTYPE DATA RESULT; x has six elements.
vector_case() {
    jq -n --arg dtype "$2" --argjson data "$3" --arg result "$4" '{edgewise: 1,
        inputs: ["x: \($dtype)[6]"], program: ["return \($result)"],
        runs: [{inputs: {x: {shape: [6], data: $data}}}]}' >"$1"
}

# The specification's own interpreter shares nothing with XLA, and needs no compile.
test_the_modules_are_right_by_the_specification() {
    ew 0 gate "$conformance"/{conv*,max_pool*,avg_pool*,scatter*,index_put*,sort*,nonzero*}.json.gz \
        "$conformance"/{pow,div,remainder,argmax,cumsum,bitwise_left_shift,sign,roll}.*.json.gz \
        -b "$root/tests/targets/stablehlo_interpreter.py" --python "$(python_of xla)"
}

test_xla_passes_what_it_may_rearrange_and_keeps_its_known_bugs() {
    vector_case shifted.json float32 '[-2, -1.25, -1, 0.5, 3, 7]' 'x + 1 + 0.001, x * 3 * 0.1'
    vector_case huge.json float32 '[1e30, -1e30, 3e30, 200, 1e-20, "nan"]' \
        'x.exp().log(), x / x.flip(0) / x.flip(0), x.maximum(-x)'
    vector_case wide.json int64 '["9007199254740993", 1, 2, 3, 4, 5]' 'x[x > 2] + 1'
    write_case unwritten.json '[1, 2, 3]' 'x[:, None].expand(-1, 2)[:0] = 7' 'return x'
    ew 0 gate "${sample[@]}" shifted.json huge.json wide.json unwritten.json "$findings"/xla.*.json \
        -b xla --known "$findings/xla.known"
}

test_a_script_fails_without_edgewise_and_names_the_pass() {
    script_exits 1 "$findings/xla.nan-taken-for-positive.json" xla
    has err AssertionError
    has exported/report.md "the pass algsimp"
}

test_a_script_has_a_module_for_each_set_of_sizes() {
    jq -n '{edgewise: 1, inputs: ["x: float64[n]"], program: ["x += 1", "return x[x > 2]"], runs: [
        {inputs: {x: {shape: [2], data: [1, 2]}}}, {inputs: {x: {shape: [0], data: []}}}]}' >case.json
    script_exits 0 case.json xla
    has exported/repro.py 'tensor<2xf64>'
    has exported/repro.py 'tensor<0xf64>'
}

run_tests
