#!/bin/bash
# Nothing in a folder of cases is passed over that may have been a case.
source tests/e2e/gate_common.sh

# Usage: all_refuse TEXT...; each command runs the two sound cases, and exits 2.
all_refuse() {
    local command
    for command in replay gate record; do
        ew 2 "$command" cases --json
        json '.verdicts.pass == 2'
        has err "$@"
    done
}

test_a_link_that_leads_nowhere_is_trouble_whatever_its_name() {
    two_cases
    mkdir cases/deep
    local name target
    for name in more notes.txt '.#good.json' deep/more; do
        for target in ../unmounted "${name##*/}" /dev/null/below; do
            ln -s "$target" "cases/$name"
            all_refuse "cases/$name: cannot follow the link to $target"
            rm "cases/$name"
        done
    done
}

test_a_dead_link_keeps_the_known_issues_as_they_are() {
    two_cases
    known 'cpu error cases/more/a.json A reason'
    cp a.known before
    ln -s ../unmounted cases/more
    ew 2 gate cases --known a.known --update-known
    cmp a.known before
}

test_a_git_lfs_pointer_is_named() {
    two_cases
    printf '%s\n' 'version https://git-lfs.github.com/spec/v1' 'oid sha256:00' 'size 1' >cases/big.json.gz
    all_refuse "cases/big.json.gz" "git lfs pull"
}

test_a_suffix_in_capitals_counts_and_stays_true() {
    two_cases
    gzip -S .GZ cases/good.json
    ew 0 record cases --json
    json '.verdicts.pass == 2'
    gunzip <cases/good.json.GZ >recorded
    json '.runs[0].outputs[0].data == [2, 3]' recorded
}

run_tests
