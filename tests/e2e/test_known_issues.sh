#!/bin/bash
# A known issue excuses that bug and no other.
source tests/e2e/toy.sh

stored=(gate cases --known a.known)
fresh=("${stored[@]}" --fuzz 1h --cases 60 "${narrow[@]}")

# Usage: both CODE; the gate and `fuzz --known` give one answer. Leaves the gate's in `out`.
both() {
    rm -rf night
    toy_fuzz "$1" --cases 60 --known a.known -o night
    jq '[.findings[] | [.id, .standing]]' out >answer
    toy "$1" "${fresh[@]}"
    jq '[.fuzz.findings[] | [.id, .standing]]' out | diff answer -
}

# Usage: list_finding BUGS
list_finding() {
    toy_case fine clone
    export BUGS=$1
    toy 0 "${fresh[@]}" --update-known
    has a.known finding:
    both 0
}

# Usage: list_case BUGS [DATA]; its operator is neg.
list_case() {
    toy_case fine clone
    toy_case listed neg float32 "${2:-}"
    export BUGS=$1
    toy 0 "${stored[@]}" --update-known
    toy 0 "${stored[@]}"
}

test_a_listed_case_that_is_wrong_in_another_way_has_changed() {
    list_case 'Neg any lose-nan' '[1, "nan", 3]'
    sed -i '$s/ *run 1.*/  Loses NaN https:\/\/example.org\/1/' a.known
    BUGS='Neg any seven' toy 1 "${stored[@]}"
    json '.failures | map(.standing) == ["changed"]'
    has err "wrong in another way"
    BUGS='Neg any seven' toy 0 "${stored[@]}" --update-known
    has a.known "Loses NaN https://example.org/1"
    BUGS='Neg any seven' toy 0 "${stored[@]}"
    toy 1 "${stored[@]}"
}

test_a_later_output_or_run_of_a_listed_case_counts_too() {
    toy_case fine clone
    toy_case listed neg
    jq '.program = ["return -x, x.abs()"] | .runs += [{inputs: {x: {shape: [3], data: [1, "nan", 3]}}}]' \
        cases/listed.json >edited
    mv edited cases/listed.json
    BUGS='Neg any seven' toy 0 "${stored[@]}" --update-known
    BUGS='Neg any seven, Abs any add-one' toy 1 "${stored[@]}"
    BUGS='Neg any seven, Abs any lose-nan' toy 1 "${stored[@]}"
}

test_garbage_needs_the_word_for_any() {
    list_case 'Neg any seven'
    export BUGS='Neg any garbage'
    toy 1 "${stored[@]}"
    has err "only got=any accepts"
    toy 0 "${stored[@]}" --update-known
    has err "listed with got=any"
    has a.known got=any
    toy 0 "${stored[@]}"
    BUGS='Neg any refuse' toy 1 "${stored[@]}"
}

test_a_listed_finding_that_is_wrong_in_another_way_has_changed() {
    list_finding 'Neg float32 add-one'
    export BUGS='Neg float32 seven'
    both 1
    json '.failures | map(.standing) == ["changed"]'
    toy_fuzz 0 --cases 60 --known a.known --update-known
    both 0
}

test_an_entry_that_is_not_pinned_excuses_no_wrong_result() {
    list_finding 'Neg float32 add-one'
    sed -i 's/ got=.*/ Written long ago/' a.known
    both 1
    has err "--update-known pins that"
    toy 0 "${fresh[@]}" --update-known
    has a.known "Written long ago"
    both 0
}

test_a_listed_case_excuses_its_own_bug_in_fresh_cases() {
    list_case 'Neg any add-one'
    both 0
    json '.fuzz.findings | map(.standing) == ["known"]'
    BUGS='Neg any add-one, Abs any add-one' both 1
    json '.failures | map(.title) == ["abs returns wrong values"]'
}

test_a_bug_that_spreads_to_another_dtype_is_not_excused() {
    list_finding 'Neg float32 add-one'
    BUGS='Neg any add-one' both 1
    has err "now fails with int32 too"
    rm a.known
    list_case 'Neg float32 add-one'
    BUGS='Neg any add-one' both 1
}

test_another_bug_in_the_same_operator_is_not_excused() {
    list_finding 'Neg any add-one'
    BUGS='Neg float32 add-one, Neg int32 seven' both 1
    json '.failures | map([.title, .standing]) | sort ==
        [["neg returns wrong values", "changed"], ["neg returns wrong values on int32", "new"]]'
}

# Both give 1 for the reduced case, which negates 1.
test_a_wrong_result_that_differs_only_beyond_the_reduced_case_has_changed() {
    list_finding 'Neg any absolute'
    BUGS='Neg any one' both 1
    json '.failures | map(.standing) == ["changed"]'
}

test_a_known_error_or_crash_that_spreads_has_changed() {
    list_finding 'Neg int32 refuse'
    BUGS='Neg any refuse' both 1
    BUGS='Neg int32 refuse, Abs int32 refuse' both 1
    has err "now fails with abs() too"
    rm a.known
    list_finding 'Neg int32 crash'
    BUGS='Neg any crash' both 1
}

test_a_known_wrong_result_excuses_no_crash_or_error() {
    list_finding 'Neg float32 add-one'
    BUGS='Neg float32 add-one, Neg float32 crash-if-large' both 1
    json 'any(.failures[]; .verdict == "crash")'
    BUGS='Neg float32 add-one, Neg int32 refuse' both 1
    json 'any(.failures[]; .verdict == "error")'
}

test_a_known_flaky_failure_excuses_none_without_its_operator() {
    local flaky=(--cases 30 --seed 1 -j 1 --dtypes int32 --timeout 1s --known a.known)
    BUGS='Neg any hang-once' toy 0 fuzz --ops neg "${flaky[@]}" -o first --update-known
    rm happened
    BUGS='Neg any hang-once' toy 0 fuzz --ops neg "${flaky[@]}" -o second
    rm happened
    BUGS='Abs any hang-once' toy 1 fuzz --ops abs "${flaky[@]}" -o third
    has err "in a case without neg"
}

test_a_known_error_excuses_no_wrong_result() {
    list_finding 'Neg int32 refuse'
    BUGS='Neg int32 refuse, Neg float32 add-one' both 1
    json '.failures | map(.verdict) == ["wrong-value"]'
}

test_a_known_crash_excuses_none_in_another_operator() {
    list_finding 'Neg int32 crash'
    BUGS='Neg int32 crash, Abs int32 crash' both 1
    json '.failures | map(.title) == ["abs crashes in run on int32: killed by SIGSEGV"]'
}

run_toy_tests
