#!/bin/bash
# fuzz --baseline.
source tests/e2e/toy.sh

# Usage: against CODE OLD_BUGS NEW_BUGS FLAG...
against() {
    cc -O0 -shared -fPIC -D_GNU_SOURCE -I "$root" -DBUGS="\"$2\"" \
        -o old.so "$root/tests/e2e/toy_compiler.c" -lm
    BUGS=$3 toy_fuzz "$1" --baseline ./old.so --cases 60 "${@:4}"
}

test_only_a_fault_of_the_backend_alone_fails() {
    local does
    for does in add-one garbage crash; do
        rm -rf campaign
        against 0 "Neg any $does" "Neg any $does"
        json '.shared > 0 and .findings == [] and .pending == 0'
        against 1 "" "Neg any $does"
        json '.shared == 0 and (.findings | length) > 0'
    done
    rm -rf campaign
    against 0 "Neg any add-one" ""
}

test_a_new_fault_is_not_reduced_to_a_shared_one() {
    against 1 "Neg any add-one" "Neg any add-one, Abs int32 seven"
    json '.shared > 0 and (.findings | length) > 0 and all(.findings[]; .title | contains("abs"))'
}

test_a_fault_that_has_spread_fails() {
    against 1 "Neg int32 crash" "Neg any crash"
    json '.shared > 0'
    jq -r '.inputs[]' campaign/findings/*.json >inputs
    has inputs float32
}

test_a_baseline_that_fails_otherwise_excuses_nothing() {
    against 1 "Neg any crash" "Neg any add-one"
    json '.shared == 0'
}

test_an_earlier_finding_is_held_against_the_baseline_too() {
    BUGS="Neg any add-one" toy_fuzz 1 --cases 30
    against 0 "Neg any add-one" "Neg any add-one"
    json 'all(.findings[]; .standing == "shared" and .status == "open")'
    against 1 "" "Neg any add-one"
}

test_a_planted_fault_is_not_planted_in_the_baseline() {
    ew 1 fuzz --inject mask-as-index --baseline cpu --cases 200 --seed 0 -j 1 --stop-at-first
}

test_a_baseline_that_cannot_run_is_trouble() {
    echo junk >junk.so
    ew 2 fuzz --baseline ./junk.so --cases 5
    has err --baseline
    ew 2 fuzz --baseline cpu --no-reduce --cases 5
    has err triage
}

run_toy_tests
