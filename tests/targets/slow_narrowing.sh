#!/bin/bash
# Some backends compute 64-bit types in 32 bits. That excuses what it explains, and no more.
source tests/targets/common.sh

findings=$root/corpus/findings

# Usage: beside CASE DTYPE DATA ENDING; writes wide.json, which has one more input, `wide`, and
# ENDING added to what it returns.
beside() {
    jq --arg dtype "$2" --argjson data "$3" --arg ending "$4" '
        {edgewise, inputs: (.inputs + ["wide: \($dtype)[\($data | length)]"]),
         program: (.program | .[-1] += $ending),
         runs: [.runs[] | {inputs: (.inputs + {wide: {shape: [$data | length], data: $data}})}]}
        ' "$1" >wide.json
}

# Usage: still_fails BACKEND CASE VERDICT
still_fails() {
    beside "$2" float64 '[0.1]' ''
    verdict_is wide.json "$1" "$3"
    beside "$2" float64 '[0.1]' ', -wide'
    verdict_is wide.json "$1" "$3"
    beside "$2" int64 '[1099511627776]' ', -wide'
    verdict_is wide.json "$1" "$3"
}

# Usage: is_excused BACKEND
is_excused() {
    write_case plain.json '[1, 2]' 'return x + 1'
    beside plain.json float64 '[0.1, 1e300, "inf"]' ', -wide'
    verdict_is wide.json "$1" unsupported narrows
    write_case literal.json '[1, 2]' 'return x + 1099511627776'
    verdict_is literal.json "$1" unsupported narrows
}

test_openvino() {
    still_fails openvino "$findings/openvino.nan-to-bool.json" wrong-value
    still_fails openvino "$findings/openvino.expand-of-rank-zero.json" wrong-shape
    still_fails openvino "$findings/openvino.where-of-bool.json" error
    is_excused openvino
}

test_coreai() {
    still_fails coreai "$findings/coreai.roll-by-data.json" wrong-value
    still_fails coreai "$findings/coreai.reshape-to-zero.json" error
    is_excused coreai
}

# Few of its operators convert in float64 at all, so only an unused one stands beside the bug.
test_litert() {
    beside "$findings/litert.reciprocal-root-of-zero.json" float64 '[0.1]' ''
    verdict_is wide.json litert wrong-value
    beside "$findings/litert.reciprocal-root-of-zero.json" int64 '[1099511627776]' ', -wide'
    verdict_is wide.json litert wrong-value
    is_excused litert
}

run_tests
