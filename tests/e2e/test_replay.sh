#!/bin/bash
# `replay` and `gate`.
source tests/e2e/common.sh

test_the_whole_corpus_passes() {
    local count
    count=$(find "$root/corpus" -name '*.json' -o -name '*.json.gz' | wc -l)
    ew 0 gate --corpus -b reference -b cpu --json
    json ".passed and (.results | length == 2 * $count and all(.verdict == \"pass\"))"
}

test_everyday_spellings_pass() {
    ew 0 gate "$root/tests/fixtures/everyday" -b reference -b cpu
}

# Usage: fails_with FAULT CASE VERDICT
fails_with() {
    ew 1 replay "$founding/$2.json" -b reference -b cpu --inject "$1" --json
    json "[.results[] | [.backend, .verdict, .planted, .flaky]] ==
        [[\"reference\", \"pass\", null, null], [\"cpu\", \"$3\", \"$1\", null]]"
    has err "planted fault $1"
}

test_each_founding_fault_fails_its_case() {
    fails_with mask-as-index mask-read error
    fails_with bool-bit-packed bool-buffer wrong-value
    fails_with empty-write-last-index empty-write-at-run-time wrong-value
    fails_with empty-write-crash empty-write crash
    json '.results[1] | .phase == "import" and (.message | startswith("killed by SIGSEGV"))'
}

test_a_crash_ends_nothing_and_dumps_no_core() {
    ulimit -c "$(ulimit -Hc)"
    ew 1 replay "$founding" --inject empty-write-crash --json
    json '.verdicts.crash > 0 and (.results[-1] | (.case | endswith("mask-read.json")) and
        .verdict == "pass")'
    [[ $(ls) == $'err\nout' ]]
}

test_altered_stored_results_fail_on_every_backend() {
    write_case good.json '[1, 2]' 'x[0] = 5' 'return x + 1'
    ew 0 record good.json
    ew 0 gate good.json
    while read -r verdict change; do
        jq ".runs[0] |= ($change)" good.json >bad.json
        for command in replay gate; do
            ew 1 $command bad.json -b reference -b cpu --json
            json ".results | length == 2 and
                all(.verdict == \"$verdict\" and (.message | contains(\"reference interpreter disagrees\")))"
        done
    done <<'CHANGES'
wrong-value .outputs[0].data[1] = 4
wrong-shape .outputs[0].shape = [1, 2]
wrong-dtype .outputs[0].dtype = "int32"
wrong-value .mutated.x.data[0] = 1
wrong-value del(.mutated)
CHANGES
}

test_an_unreadable_case_hides_no_other() {
    mkdir cases
    printf '{\n  "edgewise": 1,\n  "inputs": [,\n' >cases/a.json
    write_case cases/b.json '[1]' 'return x[3]'
    cp "$founding/mask-read.json" cases/c.json
    for command in replay gate; do
        ew 2 $command cases missing.json --inject mask-as-index --json
        json '[.results[] | [.case, .verdict]] == [["cases/c.json", "error"]]'
        json '[.errors[].case] == ["cases/a.json", "cases/b.json", "missing.json"]'
        json '.errors[0].message | contains("cases/a.json") and contains("line 3")'
        json '.errors[1].message | contains("cases/b.json") and contains("x[3]") and contains("run")'
        has err "missing.json: cannot read"
    done
}

test_inconclusive_passes_replay_but_not_the_gate() {
    write_case case.json '[0]' 'return 1 // x'
    ew 0 replay case.json
    has out inconclusive zero
    ew 1 gate case.json "$founding" --junit reports/gate.xml
    has reports/gate.xml 'failures="1" errors="0"' '<failure type="inconclusive"'
}

test_a_masked_position_must_be_inside_only_where_the_mask_holds() {
    local pick='return torch.ops.aten._unsafe_masked_index(x[None], x != 9, [None, x], 7)'
    write_case hidden.json '[2, 9, 0]' "$pick"
    write_case negative.json '[2, -1, 0]' "$pick"
    write_case past.json '[2, 3, 0]' "$pick"
    ew 0 replay hidden.json negative.json past.json --json
    json '[.results[].verdict] == ["pass", "inconclusive", "inconclusive"]'
}

# Usage: in_half FILE CALL INPUT RESULT; the result is the first element of the call's.
in_half() {
    jq -n --arg call "$2" --argjson x "$3" --argjson result "$4" '($x | length) as $n |
        {edgewise: 1, inputs: ["x: float16[\($n)]"], program: ["return \($call).flatten()[0]"],
         runs: [{inputs: {x: {shape: [$n], data: $x}},
                 outputs: [{dtype: "float16", shape: [], data: [$result]}]}]}' >"$1"
}

test_a_composite_in_a_half_type_may_be_off_by_its_last_digit() {
    in_half near.json 'x.var()' '[1, 1, 0]' 0.33349609375
    in_half far.json 'x.var()' '[1, 1, 0]' 0.334716796875
    ew 1 replay near.json far.json --json
    json '[.results[].verdict] == ["pass", "wrong-value"]'
}

# The first of each pair is what the steps give in float16. The right values are -0.25193 and -0.0455.
test_a_composite_may_take_its_steps_in_a_half_type() {
    in_half 1.json 'x.log_softmax(0)' '[2.25, 1]' -0.25244140625
    in_half 2.json 'x.log_softmax(0)' '[2.25, 1]' -0.25390625
    in_half 3.json 'F.gelu(x)' '[-2]' -0.0458984375
    in_half 4.json 'F.gelu(x)' '[-2]' -0.0478515625
    ew 1 replay [1-4].json --json
    json '[.results[].verdict] == ["pass", "wrong-value", "pass", "wrong-value"]'
}

# Usage: sampled_at_border FILE COORDINATE RESULT; the right one is 14.
sampled_at_border() {
    jq -n --argjson at "$2" --argjson result "$3" '{edgewise: 1,
        inputs: ["x: float32[1, 1, 1, 2]", "grid: float32[1, 1, 1, 2]"],
        program: ["return F.grid_sample(x, grid, padding_mode=\"border\")"],
        runs: [{inputs: {x: {shape: [1, 1, 1, 2], data: [14, 1]}, grid: {shape: [1, 1, 1, 2], data: [$at, 0]}},
            outputs: [{dtype: "float32", shape: [1, 1, 1, 1], data: [$result]}]}]}' >"$1"
}

test_a_kernel_may_interpolate_between_a_border_element_and_itself() {
    sampled_at_border 1.json -0.9 14.000002
    sampled_at_border 2.json -0.9 14.0001
    sampled_at_border 3.json -0.75 14.000002
    ew 1 replay [1-3].json --json
    json '[.results[].verdict] == ["pass", "wrong-value", "wrong-value"]'
}

# The near results are those of PyTorch on a GPU, and of TVM.
test_norms_and_log_softmax_may_keep_their_half_type() {
    local affine='(x * 0 + torch.tensor([4, 3, 2.5]).half())'
    local group='F.group_norm(x[None], 1)[0]' layer="F.layer_norm(x, (3,), $affine, $affine).flip(0)"
    in_half 1.json "$group" '[1, 1, 0]' 0.70751953125
    in_half 2.json "$group" '[1, 1, 0]' 0.7099609375
    in_half 3.json "$layer" '[1.5, 0, -0.5]' 0.048828125
    in_half 4.json "$layer" '[1.5, 0, -0.5]' 0.0546875
    in_half 5.json 'x.log_softmax(0).flip(0)' '[0, 1, 2]' -0.407958984375
    in_half 6.json 'x.log_softmax(0).flip(0)' '[0, 1, 2]' -0.41015625
    # The weight and the bias are float32, and the normalized value rounds to -1.
    layer='F.layer_norm(x, (2,), torch.full((2,), 8.0), torch.full((2,), 8.0))'
    in_half 7.json "$layer" '[0, 1]' 0
    in_half 8.json "$layer" '[0, 1]' 0.015625
    ew 1 replay [1-8].json --json
    json '[.results[].verdict] == [range(4) | "pass", "wrong-value"]'
}

# Usage: step_down FILE FROM RESULT
step_down() {
    jq -n --argjson from "$2" --argjson result "$3" '{edgewise: 1, inputs: ["x: float32[]"],
        program: ["return x.nextafter(x - 1)"],
        runs: [{inputs: {x: {shape: [], data: [$from]}},
            outputs: [{dtype: "float32", shape: [], data: [$result]}]}]}' >"$1"
}

test_the_step_from_zero_may_skip_the_subnormals() {
    step_down a.json 0 -1.1754944e-38
    step_down b.json 0 1.1754944e-38
    step_down c.json 0 -2.4e-38
    step_down d.json 1 1
    ew 1 replay {a,b,c,d}.json --json
    json '[.results[].verdict] == ["pass", "wrong-value", "wrong-value", "wrong-value"]'
}

test_a_folder_without_cases_is_trouble() {
    mkdir empty
    ew 2 replay empty
    ew 2 replay
    has err "give --corpus"
}

test_folders_are_searched_in_order_and_once() {
    mkdir -p cases/b
    cp "$founding/mask-read.json" cases/c.json
    cp "$founding/mask-read.json" cases/a.json
    gzip <"$founding/mask-read.json" >cases/b/z.json.gz
    cp "$founding/mask-read.json" cases/b/case.txt
    ln -s .. cases/b/loop
    ew 0 replay cases/ cases/b/case.txt --json
    json '[.results[].case] == ["cases/a.json", "cases/b/z.json.gz", "cases/c.json",
        "cases/b/case.txt"] and .skipped == 1'
}

test_odd_paths_stay_text() {
    mkdir cases
    cp "$founding/mask-read.json" "cases/é <b>"$'\033[2J\xff'.json
    ew 1 gate cases --inject mask-as-index --junit gate.xml --json
    json '.results[0].case == "cases/é <b>\u001b[2J\ufffd.json"'
    lacks err $'\033'
    lacks gate.xml $'\033'
    has gate.xml 'é &lt;b&gt;'
}

test_a_phase_past_its_limit_is_a_timeout() {
    write_case slow.json '[1]' 'a = torch.ones(300, 300)' 'return (a @ a).sum()'
    ew 1 replay slow.json --timeout 0.01 --json
    json '.results[0].verdict == "timeout"'
}

run_tests
