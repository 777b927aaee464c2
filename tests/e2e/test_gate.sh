#!/bin/bash
# The gate with known issues and with fresh cases, and what it writes.
source tests/e2e/gate_common.sh

broken=(--inject mask-as-index)

test_a_known_issue_from_its_first_failure_to_its_fix() {
    two_cases
    ew 1 gate cases "${broken[@]}"
    ew 0 gate cases "${broken[@]}" --known ci/a.known --update-known --json
    json '.passed and .updated == {added: 1, changed: 0, removed: 0} and .results[1].known.reason'
    has ci/a.known 'edgewise-known 1' ' ../cases/mask.json '

    sed -i 's|error .*|crash ../cases/mask.json Masks are hard. https://example.org/7|' ci/a.known
    printf '# Mine\ntvm error ../cases/mask.json\ncpu error ../elsewhere/a.json\n' >>ci/a.known
    sed 's/crash/error/' ci/a.known >wanted
    ew 0 gate cases "${broken[@]}" --known ci/a.known --update-known
    cmp wanted ci/a.known
    ew 0 gate cases "${broken[@]}" --known ci/a.known --json --junit gate.xml --markdown gate.md
    json '.failures == [] and [.results[].standing] == ["passed", "known"] and .results[1].known ==
        {verdict: "error", reason: "Masks are hard.", link: "https://example.org/7"}'
    has err "gate passed: 1 known"
    lacks err mask.json
    has gate.xml 'failures="0" errors="0" skipped="1"' 'known error: Masks are hard. https://example.org/7'
    has gate.md 'gate passed' 'Masks are hard.' '<https://example.org/7>'

    ew 0 gate cases --known ci/a.known --update-known
    has out "No longer listed: cases/mask.json on cpu: Masks are hard."
    grep -v Masks wanted | cmp - ci/a.known
}

test_entries_hold_from_any_folder_and_after_a_move() {
    mkdir project
    cd project || return
    write_case copy.json '[1, 2]' 'return x.clone()'
    write_case 'a "b" #c.json' '[1, 2]' 'return x + 1'
    library mine.so ''
    ew 0 gate . -b ./mine.so --known a.known --update-known
    cd ..
    mv project moved
    ew 0 gate moved -b moved/mine.so --known moved/a.known
    ew 0 gate "$PWD/moved/" -b "$PWD/moved/mine.so" --known "$PWD/moved/a.known"
    has out "1 known"
}

test_a_flaky_case_may_list_several_verdicts() {
    two_cases
    known 'cpu error|pass cases/mask.json'
    ew 0 gate cases --known a.known
    ew 0 gate cases --known a.known "${broken[@]}"
    known 'cpu crash|pass cases/mask.json'
    ew 1 gate cases --known a.known "${broken[@]}"
}

test_the_file_is_never_harmed() {
    two_cases
    known 'cpu error cases/mask.json A reason'
    cp a.known before
    ew 2 gate cases missing.json --known a.known --update-known
    ew 2 gate cases -b cpu -b torch-eager --known a.known --update-known
    ew 2 gate cases --known a.known --junit ./a.known
    cmp before a.known
    echo 'not an entry' | tee -a before >>a.known
    ew 2 gate cases --known a.known --update-known
    cmp before a.known
}

test_what_is_written_during_an_update_stays() {
    write_case copy.json '[1, 2]' 'return x.clone()'
    write_case sum.json '[1, 2]' 'return x.sum()'
    library mine.so 'system("echo tvm crash sum.json Written meanwhile >a.known")'
    known
    ew 0 gate copy.json sum.json -b mine.so --known a.known --update-known
    has a.known 'Written meanwhile' mine.so
}

test_a_case_that_has_moved_keeps_its_reason() {
    two_cases
    known 'cpu error cases/masks/mask.json Masks are hard. https://example.org/7'
    ew 0 gate cases "${broken[@]}" --known a.known --update-known --json
    json '.results[1].known | .reason == "Masks are hard." and .link == "https://example.org/7"'
    lacks a.known cases/masks
}

test_a_report_replaces_neither_a_case_nor_a_log() {
    two_cases
    cp cases/good.json before
    ew 2 gate --junit cases/*.json
    cmp before cases/good.json
    echo earlier >log
    "$edgewise" gate cases --markdown /dev/stdout >>log
    has log earlier '## edgewise gate passed'
    lacks log FAILED
}

fresh=(--fuzz 1h --cases 40 --seed 1 -j 1 --profile masks)

test_of_fresh_cases_only_a_new_divergence_fails() {
    two_cases
    ew 1 gate cases/good.json "${broken[@]}" "${fresh[@]}" --json --junit gate.xml --markdown gate.md
    json '.fuzz.seed == 1 and .fuzz.cases == 40 and .failures == .fuzz.findings'
    local id
    id=$(jq -r '.fuzz.findings[0].id' out)
    has gate.xml "finding $id"
    has gate.md "finding $id" '```python'
    ew 1 replay "gate-findings/$id.json" "${broken[@]}"
    rm -r gate-findings

    known "cpu error finding:$id"
    ew 0 gate cases/good.json "${broken[@]}" "${fresh[@]}" --known a.known --json
    json '[.fuzz.findings[].standing] == ["known"]'
    [[ ! -e gate-findings ]]
}

test_the_bug_of_a_known_case_is_not_new() {
    two_cases
    known 'cpu error cases/mask.json'
    ew 0 gate cases "${broken[@]}" "${fresh[@]}" --known a.known -o kept --json
    json '[.fuzz.findings[].standing] == ["known"]'
    # That the folder has seen the bug is no excuse.
    ew 1 gate cases/good.json "${broken[@]}" "${fresh[@]}" -o kept
}

test_a_known_wrong_result_is_reduced_to_tell_its_bug() {
    local flags=(--inject empty-write-last-index --known a.known)
    ew 0 gate "$founding" "${flags[@]}" --update-known
    ew 0 gate "$founding" "${flags[@]}" --fuzz 1h --cases 50 --seed 1 -j 1 --profile slices --json
    json '.fuzz.findings | length > 0 and all(.standing == "known" and .verdict == "wrong-value")'
}

test_text_stays_text() {
    mkdir cases
    write_case cases/good.json '[1, 2]' 'return x.clone()'
    write_case $'cases/<i>`a`.json' '[1, 2]' 'return x.sum()'
    write_case 'cases/b.json' '[1, 2]' 'return x.sum()'
    library rude.so 'if (strstr(text, "sum")) return host->fail(host, EDGEWISE_ERROR,
        "]]><i>\033[2J\n```\n<i> [a](b)")'
    known $'rude.so error cases/b.json <i> `\033[2J "&" https://example.org/><i>'
    ew 1 gate cases -b rude.so --known a.known --junit gate.xml --markdown gate.md
    lacks out $'\033'
    [[ $(xmllint --xpath 'count(//i) = 0 and count(//testcase) = 3' gate.xml) == true ]]
    cmark-gfm --unsafe -e table gate.md >gate.html
    has gate.html '&lt;i&gt; [a](b)' '<details>'
    lacks gate.html '<i>'
    lacks gate.html '<a '
    ew 0 gate cases -b rude.so --known a.known --update-known
    ew 0 gate cases -b rude.so --known a.known
}

run_tests
