#!/bin/bash
# A case whose intervals are too wide to mean anything never passes, but can still fail.
source tests/e2e/common.sh

# Usage: write_model FILE DEPTH ENDING...; residual blocks on x, then those lines.
write_model() {
    jq -n --argjson depth "$2" '
        def matrix($rows; $columns; $scale): {shape: [$rows, $columns],
            data: [range($rows * $columns) | (. * . + $rows | sin) * $scale]};
        {edgewise: 1, inputs: ["x: float32[2, 16]", "a: float32[16, 32]", "b: float32[32, 16]"],
         program: ([range($depth) | "x = x + (x @ a).relu() @ b"] + $ARGS.positional),
         runs: [{inputs: {x: matrix(2; 16; 1.4), a: matrix(16; 32; 0.35), b: matrix(32; 16; 0.25)}}]}
        ' --args "${@:3}" >"$1"
}

# Usage: store FILE VALUE; every element of its one output.
store() {
    jq --argjson value "$2" \
        '.runs[0].outputs = [{dtype: "float32", shape: [2, 16], data: [range(32) | $value]}]' \
        "$1" >stored.json
}

test_zeros_do_not_pass_for_a_deep_model() {
    local ending
    for ending in 'return x' 'return x * 1e-12'; do
        write_model deep.json 10 "$ending"
        store deep.json 0
        ew 1 gate stored.json -b reference -b cpu --json
        json '[.results[].verdict] == ["inconclusive", "inconclusive"]'
        has out 'run 1, output 1: the intervals are too wide' 'a width of'
    done
}

test_a_shallow_model_and_a_cancellation_pass() {
    write_model shallow.json 2 'return x * 1e-12, x.tanh() - x.tanh()'
    ew 0 gate shallow.json -b reference -b cpu
}

test_record_leaves_it_alone() {
    write_model deep.json 10 'return x'
    cp deep.json before.json
    ew 2 record deep.json
    has out inconclusive
    cmp deep.json before.json
}

test_a_value_outside_a_wide_interval_is_wrong() {
    write_model deep.json 10 'return x'
    store deep.json 1e30
    ew 1 replay stored.json --json
    json '.results[0].verdict == "wrong-value"'
}

test_a_backend_still_fails_it_and_it_reduces_to_a_sharp_case() {
    write_model deep.json 10 'x[:, 16:] = 1.0' 'return x'
    ew 1 gate deep.json --json
    json '.results[0].verdict == "inconclusive"'
    ew 1 replay deep.json --inject empty-write-crash --json
    json '.results[0].verdict == "crash"'
    ew 0 reduce deep.json --inject empty-write-crash -o small.json
    ew 0 gate small.json
}

test_another_output_of_the_run_is_still_checked() {
    write_model deep.json 10 'return x, (a[0] * 0 + 120).to(torch.int8).cumsum(0)'
    ew 1 replay deep.json --inject cumsum-stays-narrow --json
    json '.results[0] | .verdict == "wrong-value" and (.message | contains("output 2"))'
}

run_tests
