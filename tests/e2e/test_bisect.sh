#!/bin/bash
# `bisect --git` under a real `git bisect run`, and what `bisect` refuses.
source tests/e2e/toy.sh

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.invalid}
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
wrong="Neg any add-one"

# Usage: history BUGS...; a commit for each, whose subject is its number. `broken` does not build.
history() {
    local number=0 bugs
    toy_case neg neg
    git init -q
    for bugs in "$@"; do
        echo "$bugs" >bugs
        git add bugs
        git commit -q --allow-empty -m $((++number))
    done
    cat >judge <<SCRIPT
rm -f toy.so
grep -q broken bugs || cp '$toy_folder/toy.so' .
BUGS=\$(cat bugs) exec '$edgewise' bisect --git cases/neg.json -b ./toy.so "\$@"
SCRIPT
}

# Usage: git_bisect FLAG...
git_bisect() {
    git bisect start HEAD "$(git rev-list --max-parents=0 HEAD)"
    git bisect run sh judge "$@" >out 2>err
}

found() {
    has out "is the first bad commit"
    [[ $(git log -1 --format=%s bisect/bad) == "$1" ]]
}

test_git_finds_the_commit_that_broke_it() {
    history "" "Neg any refuse" "Neg any lack" broken "Neg any crash" "" "$wrong" broken "$wrong"
    git_bisect --verdict wrong-value
    found 7
    git bisect log | grep -q '^git bisect skip'
}

test_git_finds_the_commit_that_fixed_it() {
    history "$wrong" "$wrong" broken "$wrong" "" "Neg any refuse" ""
    git_bisect --verdict wrong-value --find-fix
    found 5
}

test_trouble_stops_git() {
    history "" "" "" "$wrong"
    rm cases/neg.json
    ! git_bisect --verdict wrong-value || fail "git went on"
    lacks out "first bad commit"
}

test_only_the_failure_that_is_sought_is_bad() {
    toy_case neg neg
    local step=(bisect --git cases/neg.json)
    toy 0 "${step[@]}" --verdict error
    json '.standing == "passes"'
    BUGS="Neg any refuse" toy 1 "${step[@]}" --verdict error --says "bad operand"
    json '.standing == "fails" and .verdict == "error"'
    local bugs
    for bugs in "Neg any refuse" "Neg any lack" "Neg any crash" "$wrong"; do
        BUGS=$bugs toy 125 "${step[@]}" --verdict error --says "no kernel"
        BUGS=$bugs toy 125 "${step[@]}" --verdict timeout --find-fix
        json '.standing == "skipped"'
    done
    write_case undefined.json '[0]' 'return x // x'
    ew 125 bisect --git undefined.json -b cpu --verdict crash
    has out inconclusive
    ew 125 bisect --git cases/neg.json -b onnxruntime --python /bin/false --verdict crash
}

test_a_misuse_is_no_verdict_on_a_commit() {
    toy_case neg neg
    local flags
    for flags in '-b cpu' '--verdict crash' '-b cpuu --verdict crash' '-b cpu --verdict pass' \
        '-b cpu --verdict timeout --says x' '-b cpu --verdict crash --from 1' \
        '-b cpu --verdict crash --timeout x' '-b onnxruntime --verdict crash'; do
        # shellcheck disable=SC2086 # several words
        ew 128 bisect --git cases/neg.json $flags --json
        json '.error | length > 0'
    done
    jq '.runs[0].outputs = [{dtype: "float32", shape: [3], data: [0, 0, 0]}]' cases/neg.json >stale.json
    ew 128 bisect --git --misspelt
    ew 128 bisect --git stale.json -b cpu --verdict wrong-value
    has err "would fail on every build"
}

test_a_search_of_releases_needs_an_outside_compiler() {
    ew 2 bisect "$founding/mask-read.json" -b cpu
    has err "no releases"
    ew 2 bisect "$founding/mask-read.json" -b tvm
    has err "edgewise setup tvm"
    ew 2 bisect "$founding/mask-read.json" -b onnxruntime --find-fix
    has err "needs --git"
}

run_toy_tests
