#!/bin/bash
# Campaigns from no corpus find the founding bugs.
source tests/e2e/common.sh

# Usage: finds FAULT VERDICT
finds() {
    ew 1 fuzz --seed 0 --inject "$1" --cases 5000 --stop-at-first -j 1 -o "$1" --json
    json ".cases < 5000 and (.findings | length == 1 and
        all(.verdict == \"$2\" and .backend == \"cpu\" and .planted == \"$1\" and .new))"
    has err PLANTED
    local file id
    file=$(jq -r '.findings[0].case' out) id=$(jq -r '.findings[0].id' out)
    json "(.program | length <= 4) and .finding.id == \"$id\" and .finding.planted == \"$1\"" "$file"
    exits 1 bash -c "$(sed -n 's/^Replay: //p' err) --json"
    json ".results[0].verdict == \"$2\""
    ew 0 gate "$1" -b cpu -b reference
}

test_mask_as_index() {
    finds mask-as-index error
}

test_bool_bit_packed() {
    finds bool-bit-packed wrong-value
}

test_empty_write_crash() {
    finds empty-write-crash crash
    json '.finding.signature == "2|cpu|planted|crash in import: killed by SIGSEGV"' ./*/findings/*
}

test_empty_write_last_index() {
    finds empty-write-last-index wrong-value
}

test_a_common_bug_is_one_finding() {
    ew 1 fuzz --seed 0 --inject bool-bit-packed --cases 200 -j 1 --json
    json '.cases == 200 and (.findings | length == 1) and .findings[0].count > 10 and
        .findings[0].count == .cases - .verdicts.pass'
}

test_two_faults_at_once_are_two_findings() {
    ew 1 fuzz --seed 0 --inject full-slice-loses-step,dynamic-end-unclamped --cases 600 -j 1 --json
    json '.findings | map(.title) | sort == ["[simplify] indexing returns the wrong shape", "indexing returns the wrong shape"]'
}

# Further on, the wrong size shows as wrong values and as crashes.
test_the_consequences_of_a_bug_are_traced_to_it() {
    ew 1 fuzz --seed 0 --inject full-slice-loses-step --cases 1000 --no-steer -j 1 --json
    json '.verdicts["wrong-value"] > 0 and (.findings | map(.title) == ["[simplify] indexing returns the wrong shape"])'
}

run_tests
