#!/bin/bash
# A case whose intervals are too wide is judged by stochastic arithmetic. If that is too wide as
# well, the case never passes, but can still fail.
source tests/e2e/common.sh
source tests/support/deep_models.sh

# Usage: write_residual FILE DEPTH DTYPE ENDING; the ending is a list of strings for jq.
write_residual() {
    write_model "$1" "repeated($2; \"x = x + (x @ a).relu() @ b\"; $4) | case(\"$3\"; 0)"
}

test_an_encoder_passes_and_its_stored_output_binds() {
    local change
    write_model encoder.json 'encoder(12) | case("float32"; 0)'
    ew 0 record encoder.json -b cpu
    has out '1 judged by stochastic arithmetic'
    ew 0 gate encoder.json -b reference -b cpu --json
    json '[.results[] | .verdict, .oracle] == ["pass", "stochastic", "pass", "stochastic"]'
    for change in 'map(. * 1.01)' 'map(0)' '.[100] += 0.001' '.[:32] + .[:32] + .[64:]'; do
        store_changed encoder.json "$change"
        ew 1 replay changed.json -b reference --json
        json '.results[0] | .verdict == "wrong-value" and .oracle == "stochastic"'
        has err 'disagrees with the stored outputs' 'differ, by stochastic arithmetic'
    done
}

test_a_small_output_is_judged_as_sharply() {
    write_residual deep.json 10 float32 '"return x * 1e-12"'
    ew 0 record deep.json
    store_changed deep.json 'map(. * 1.01)'
    ew 1 replay changed.json --json
    json '.results[0].verdict == "wrong-value"'
}

test_the_intervals_decide_what_they_can() {
    write_residual shallow.json 1 float32 '"return x * 1e-12, x.tanh() - x.tanh()"'
    ew 0 gate shallow.json -b reference -b cpu --json
    json '[.results[].oracle] == ["intervals", "intervals"]'
    write_residual deep.json 10 float32 '"return x, (a[0] * 0 + 120).to(torch.int8).cumsum(0)"'
    ew 1 replay deep.json --inject cumsum-stays-narrow --json
    json '.results[0] | .verdict == "wrong-value" and .oracle == "intervals"'
    has err 'output 2'
}

test_too_few_digits_are_inconclusive_and_not_recorded() {
    write_residual deep.json 4 bfloat16 '"return x"'
    ew 1 gate deep.json -b reference -b cpu --json
    json '[.results[] | .verdict, .oracle] == ["inconclusive", null, "inconclusive", null]'
    has out 'run 1, output 1: the intervals are too wide' 'even by stochastic arithmetic'
    cp deep.json before.json
    ew 2 record deep.json
    cmp deep.json before.json
    jq '.runs[0].outputs = [{dtype: "bfloat16", shape: [8, 32], data: [range(256) | 1e30]}]' \
        deep.json >stored.json
    ew 1 replay stored.json --json
    json '.results[0].verdict == "wrong-value"'
}

test_a_failure_reduces_to_a_case_for_the_intervals() {
    write_residual deep.json 10 float32 '"x[:, 32:] = 1.0", "return x"'
    ew 1 replay deep.json --inject empty-write-crash --json
    json '.results[0].verdict == "crash"'
    ew 0 reduce deep.json --inject empty-write-crash -o small.json
    ew 0 gate small.json --json
    json '.results[0].oracle == "intervals"'
}

test_a_wrong_value_that_only_the_second_oracle_sees_is_reduced_and_pinned() {
    write_residual deep.json 10 float32 \
        '"y = (a[0, :32] * 0 + 120).to(torch.int8).cumsum(0)", "return x + y * 0.001"'
    ew 1 replay deep.json --inject cumsum-stays-narrow --json
    json '.results[0] | .verdict == "wrong-value" and .oracle == "stochastic"'
    ew 0 gate deep.json "$founding" --inject cumsum-stays-narrow --known a.known --update-known
    ew 0 gate deep.json "$founding" --inject cumsum-stays-narrow --known a.known
    ew 0 reduce deep.json --inject cumsum-stays-narrow -o small.json --json
    json '.statements <= 2'
}

run_tests
