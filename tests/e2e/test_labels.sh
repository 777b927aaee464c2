#!/bin/bash
# The labels of the kept findings, and the check that guards them.
source tests/e2e/common.sh

check=$root/scripts/check-labels
link=https://github.com/owner/project/issues/1
good="b|silent|yes|fusion|reported|$link $link|-"

# Usage: label ROW...; writes the labels of toy.a and of what follows it, with | for a tab.
label() {
    printf '%s\n' 'name|kind|minor|optimization|upstream|links|reason' 'a|crash|no|-|-|-|-' "$@" |
        tr '|' '\t' >toy.labels.tsv
    touch toy.{a,b}.json
}

# Usage: refuses COMPLAINT ROW...
refuses() {
    label "${@:2}"
    exits 1 "$check" .
    has err "$1"
}

# Usage: stray_reports FOLDER; prints each report whose finding is not both silent and not found.
stray_reports() {
    local report name
    for report in "$1"/reports/*; do
        name=$(basename "$report" .md)
        awk -F '\t' -v name="${name#*.}" '$1 == name && $2 == "silent" && $5 == "not-found" { found = 1 }
            END { exit !found }' "$1/${name%%.*}.labels.tsv" || echo "$name"
    done
}

test_every_kept_finding_has_a_valid_label() {
    exits 0 "$check"
}

test_labels_and_findings_must_match() {
    label "$good"
    exits 0 "$check" .
    refuses "toy.b.json: it has no label"
    refuses "toy.labels.tsv:4: there is no toy.c.json" "$good" 'c|crash|no|-|-|-|-'
    refuses "b is repeated" "$good" "$good"
    rm toy.labels.tsv
    exits 1 "$check" .
    has err "toy.a.json: it has no label"
}

test_only_the_allowed_values_pass() {
    refuses 'kind is "loud"' 'b|loud|no|-|-|-|-'
    refuses 'minor is "-"' 'b|crash|-|-|-|-|-'
    refuses 'upstream is "-"' 'b|silent|no|-|-|-|-'
    refuses "names no optimization" 'b|crash|no|fusion|-|-|-'
    refuses "fixed needs a link" 'b|silent|no|-|fixed|-|-'
    refuses "links are GitHub URLs" "b|silent|no|-|fixed|$link)|-"
    refuses "a limit needs a reason" 'b|limit|no|-|-|-|-'
    refuses "7 fields" 'b|crash|no|-|-|-'
    refuses "7 fields" 'b|crash|no||-|-|-'
    label "$good"
    sed -i 1s/kind/sort/ toy.labels.tsv
    exits 1 "$check" .
    has err "the header is wrong"
}

test_a_duplicate_names_a_finding_that_counts() {
    local name
    for name in a toy.a; do
        label "b|crash|no|-|-|-|Same bug as $name."
        exits 0 "$check" .
    done
    refuses "toy.c is no finding" 'b|crash|no|-|-|-|Same bug as c.'
    refuses "a duplicate itself" 'b|crash|no|-|-|-|Same bug as b.'
    refuses "a duplicate is marked as" 'b|crash|no|-|-|-|Same bug as a'
}

test_every_report_is_of_a_silent_finding_that_was_not_found() {
    exits 0 stray_reports "$root/corpus/findings"
    [[ ! -s out ]] || fail "these findings should have no report:"
    label "$good" 'c|silent|no|-|not-found|-|-' 'd|crash|no|-|not-found|-|-'
    mkdir reports
    touch reports/{toy.{b,c,d,e},other.c}.md
    exits 0 stray_reports .
    [[ $(xargs <out) == "other.c toy.b toy.d toy.e" ]] || fail "the wrong reports were named:"
}

run_tests
