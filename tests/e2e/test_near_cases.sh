#!/bin/bash
# Starting from a case of one's own: record without runs, --require-op, --around and --inputs-of.
source tests/e2e/common.sh

# Usage: bare_case FILE DECLARATIONS STATEMENT...
bare_case() {
    jq -n --argjson inputs "$2" '{edgewise: 1, inputs: $inputs, program: $ARGS.positional}' \
        --args "${@:3}" >"$1"
}

# Usage: tail_write FILE T Y; a passing case in which the two inputs have the sizes T and Y.
tail_write() {
    bare_case bare.json "[\"t: float32[$2]\", \"y: float32[$3]\"]" 't[y.shape[0]:] = 1.0' 'return t'
    jq '.runs = [{inputs: {t: {shape: [5], data: [2, 3, 4, 5, 6]}, y: {shape: [2], data: [0, 0]}}}]' \
        bare.json >"$1"
}

test_record_fills_in_runs_at_the_edges() {
    bare_case case.json '["x: float32[n, 3]", "m: bool[n]", "i: int64[k]", "w: float32[3]"]' \
        'y = x[m] * w  # mine' 'return y, x[i]'
    jq '.constants = ["w"] | .mine = 7' case.json >a.json
    jq '.runs = []' a.json >b.json
    ew 2 replay a.json
    has err "edgewise record"
    ew 0 record a.json b.json
    cmp a.json b.json
    json '.mine == 7 and (.program[0] | endswith("# mine")) and all(.runs[]; .outputs)' a.json
    json '.runs[0] | (.inputs.m.data | unique | length) == 2 and .inputs.i.shape[0] > 1' a.json
    json '[.runs[].inputs.x.shape[0]] | contains([0, 1])' a.json
    json 'any(.runs[]; .inputs.x.shape[0] > 0 and .outputs[0].shape[0] == 0)' a.json
    ew 0 gate a.json -b cpu
    cp a.json before.json
    ew 0 record a.json
    cmp a.json before.json
}

test_filled_runs_show_a_fault_at_an_edge() {
    bare_case case.json '["t: float32[n]", "y: float32[m]"]' 't[y.shape[0]:] = 1.0' 'return t'
    ew 0 record case.json
    ew 1 replay case.json --inject empty-write-last-index
}

test_record_finds_sizes_that_the_program_ties_together() {
    bare_case case.json '["x: float32[n]", "y: float32[m]"]' 'return x.view(-1, 4) + y[:, None]'
    ew 0 record case.json
    json '(.runs | length) > 1' case.json
}

test_a_program_that_no_inputs_suit_is_left_as_it_was() {
    bare_case case.json '["x: float32[2]", "y: float32[3]"]' 'return x + y'
    cp case.json before.json
    ew 2 record case.json
    has err "case.json" "no inputs were found" "x + y"
    cmp case.json before.json
}

test_each_case_calls_a_required_operator() {
    local pair file
    for pair in 'cumsum cumsum' 'F.softmax softmax' 'grad autograd.grad' 'as_strided as_strided' \
        'conv2d,sort conv2d|sort'; do
        rm -rf cases
        ew 0 gen --cases 20 --require-op "${pair% *}" -o cases
        for file in cases/*; do
            jq -r '.program[]' "$file" | grep -qE "${pair#* }" || fail "no ${pair% *} in $file"
        done
    done
    ew 1 fuzz --require-op setitem --inject empty-write-last-index --cases 300 --seed 0 -j 1 --stop-at-first
    ew 2 gen --cases 1 --require-op cumsom -o cases
    has err "did you mean 'cumsum'"
    ew 2 gen --cases 1 --require-op cumsum --skip-ops cumsum -o cases
    has err "both name cumsum"
}

test_a_fault_near_a_passing_case_is_found_within_50_cases() {
    local sizes flag seed
    for sizes in '5 2' 'n m' 'n 2'; do
        # shellcheck disable=SC2086
        tail_write case.json $sizes
        ew 0 replay case.json --inject empty-write-last-index
        for flag in --around --inputs-of; do
            for seed in 1 2 3; do
                rm -rf campaign
                ew 1 fuzz "$flag" case.json --inject empty-write-last-index --cases 50 --seed "$seed" \
                    -j 1 --stop-at-first --json
                json '.findings[0].planted == "empty-write-last-index"'
            done
        done
    done
}

test_only_the_inputs_change() {
    tail_write case.json 5 2
    ew 0 gen --inputs-of case.json --cases 60 -o cases
    jq -s . cases/* >all.json
    json 'all(.[]; .program == ["t[y.shape[0]:] = 1.0", "return t"])' all.json
    json 'any(.[]; .layouts) and ([.[].runs[].inputs.t.shape[0]] | contains([0, 1, 5]))' all.json
    json '[.[].runs[].inputs.t | select(.shape == [5]) | .data] | unique | length > 20' all.json
    ew 0 gate cases -b reference -b cpu
    ew 2 fuzz --inputs-of case.json --ops neg
    has err "takes no --ops"
}

test_a_failure_keeps_its_program_also_through_the_queue() {
    bare_case case.json '["t: float32[n]", "y: float32[m]"]' 't[y.shape[0]:] = 1.0' 'return t.neg(), y * 2'
    ew 1 fuzz --inputs-of case.json --inject empty-write-last-index --cases 10 --seed 0 --no-reduce
    ew 1 triage campaign
    jq -s . campaign/findings/*.json >all.json
    json 'all(.[]; .program == ["x0[x1.shape[0]:] = 1.0", "return x0.neg(), x1 * 2"]
        and (.runs | length) <= 2)' all.json
}

test_mutants_keep_the_settings_and_most_of_the_program() {
    bare_case bare.json '["x: float32[4, n]"]' 'y = x.cumsum(1).flip(0)' 'return y.amax(0)'
    jq '.compiler_settings = {inductor: {freezing: "on"}}' bare.json >case.json
    ew 0 gen --around case.json --cases 100 -o cases
    jq -s . cases/* >all.json
    json 'all(.[]; .compiler_settings.inductor.freezing == "on")' all.json
    json 'map(.program | join(" ")) | (unique | length) > 40 and (map(select(test("flip"))) | length) > 60' all.json
    ew 0 gate cases -b reference
}

test_a_case_that_cannot_serve_is_refused() {
    local statements=()
    mapfile -t statements < <(yes 'x = x + 1' | head -n 60)
    bare_case long.json '["x: float32[2]"]' "${statements[@]}" 'return x'
    ew 2 fuzz --around long.json
    has err "too large for --around" "61 inputs and calls"
    ew 0 fuzz --inputs-of long.json --cases 5
    write_case invalid.json '[1]' 'return x[3]'
    ew 2 gen --around invalid.json --cases 1 -o cases
    has err invalid.json
    ew 2 fuzz --around missing.json
    has err missing.json
}

run_tests
