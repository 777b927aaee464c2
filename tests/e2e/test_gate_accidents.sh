#!/bin/bash
# One test for each way in which the gate might pass by accident.
source tests/e2e/gate_common.sh

# Usage: refused CODE TEXT ARGUMENT...; every form of output says that the gate failed, and why.
refused() {
    echo 'gate passed' | tee gate.md >gate.xml
    ew "$1" gate "${@:3}" --json --junit gate.xml --markdown gate.md
    json '.passed == false and (.failures | length > 0)'
    has err "gate FAILED" "$2"
    has gate.md "gate FAILED" "$2"
    has gate.xml "$2"
    lacks gate.xml 'failures="0" errors="0"'
}

test_no_cases() {
    two_cases
    mkdir empty
    touch empty/notes.txt
    refused 2 "no cases" empty
    refused 2 "no cases" cases empty
    refused 2 "no cases"
    refused 2 "no cases" empty --fuzz 0.1
    refused 2 "No such file" cases missing
}

test_an_unreadable_case() {
    two_cases
    known 'cpu error cases/bad.json'
    head -c 50 cases/good.json >cases/bad.json
    refused 2 bad.json cases --known a.known
    : >cases/bad.json
    refused 2 "is empty" cases
    jq '.runs = []' cases/good.json >cases/bad.json
    refused 2 runs cases
    ln -sf nowhere cases/bad.json
    refused 2 "No such file" cases
}

test_a_missing_backend() {
    two_cases
    refused 2 "edgewise setup torch-eager" cases -b cpu -b torch-eager
    refused 2 "unknown backend" cases -b cpu -b cpuu
    refused 2 absent.so cases -b cpu -b ./absent.so
}

test_a_worker_that_will_not_start() {
    two_cases
    refused 2 torch-eager cases -b cpu -b torch-eager:python=/bin/false
    refused 2 torch-eager cases -b cpu -b torch-eager --python /bin/true
}

test_a_failure_of_edgewise_itself() {
    write_case copy.json '[1, 2]' 'return x.clone()'
    write_case sum.json '[1, 2]' 'return x.sum()'
    # A crash in this phase is put down to our own emitter.
    library odd.so 'if (strstr(text, "sum")) { host->phase(host, "emit"); abort(); }'
    known 'odd.so crash sum.json'
    refused 2 SIGABRT copy.json sum.json -b odd.so --known a.known
    refused 2 "left as it was" copy.json sum.json -b odd.so --known a.known --update-known
    refused 2 "edgewise itself" copy.json -b odd.so --fuzz 1h --cases 2 --seed 1 -j 1 --ops sum
}

test_not_one_pass() {
    two_cases
    library refusing.so 'return host->fail(host, EDGEWISE_UNSUPPORTED, "no device")'
    known 'refusing.so unsupported cases/good.json' 'refusing.so unsupported cases/mask.json'
    refused 1 "not one passes" cases -b refusing.so --known a.known
    refused 1 "not one passes" cases -b cpu -b refusing.so --known a.known
    json '.failures | map([.standing, .backend]) == [["no-pass", "refusing.so"]]'
    refused 1 "not one passes" cases -b refusing.so --known b.known --update-known
}

test_unlisted_unsupported_or_inconclusive() {
    write_case copy.json '[1, 2]' 'return x.clone()'
    write_case sum.json '[1, 2]' 'return x.sum()'
    write_case zero.json '[0]' 'return 1 // x'
    library picky.so 'if (strstr(text, "sum")) return host->fail(host, EDGEWISE_UNSUPPORTED, "no")'
    known 'picky.so unsupported sum.json'
    refused 1 inconclusive copy.json sum.json zero.json -b picky.so --known a.known
    known 'picky.so inconclusive zero.json'
    refused 1 unsupported copy.json sum.json zero.json -b picky.so --known a.known
    echo 'picky.so unsupported sum.json' >>a.known
    ew 0 gate copy.json sum.json zero.json -b picky.so --known a.known
}

test_a_known_case_that_passes_changes_or_is_gone() {
    two_cases
    known 'cpu crash cases/mask.json'
    refused 1 "pass, but listed as crash" cases --known a.known
    refused 1 "error, but listed as crash" cases --known a.known --inject mask-as-index
    rm cases/mask.json
    refused 1 "no such case" cases --known a.known
}

test_a_known_case_that_fails_for_another_cause() {
    write_case copy.json '[1, 2]' 'return x.clone()'
    write_case sum.json '[1, 2]' 'return x.sum()'
    library mine.so 'if (strstr(text, "sum")) return host->fail(host, EDGEWISE_ERROR, getenv("WHY"))'
    local flags=(copy.json sum.json -b mine.so --known a.known)
    WHY='no "sum" of [2] at 0x10' ew 0 gate "${flags[@]}" --update-known
    sed -i '$s|$| Hard. https://example.org/1|' a.known
    WHY='no "sum" of [3, 4] at 0x28' ew 0 gate "${flags[@]}"
    export WHY='out of registers'
    refused 1 "error, but listed as saying" "${flags[@]}"
    ew 0 gate "${flags[@]}" --update-known --json
    json '.updated.changed == 1 and (.results[1].known | .says == env.WHY and .reason == "Hard." and .link)'
    ew 0 gate "${flags[@]}"
}

test_an_entry_for_another_backend_or_case() {
    two_cases
    mkdir other
    cp cases/mask.json other
    known 'cpu:disable=fuse error cases/mask.json' 'cpu error other/mask.json' 'cpu error mask.json'
    refused 1 cases/mask.json cases --known a.known --inject mask-as-index
}

test_a_missing_or_damaged_known_issues_file() {
    two_cases
    refused 2 "no such file" cases --known a.known
    known 'cpu eror cases/mask.json'
    refused 2 "a.known: line 2" cases --known a.known
    known 'cpu internal cases/mask.json'
    refused 2 "cannot be accepted" cases --known a.known
    echo 'edgewise-known 2' >a.known
    refused 2 "format 2" cases --known a.known
}

test_an_interrupt_or_a_kill() {
    write_case a.json '[1, 2]' 'return x.clone()'
    write_case b.json '[1, 2]' 'return x.sum()'
    library hanging.so 'if (strstr(text, "sum")) { fclose(fopen("hangs", "w")); pause(); }'
    local pair code
    for pair in TERM:2 KILL:137; do
        ew 0 gate a.json -b hanging.so --junit gate.xml --markdown gate.md
        rm -f hangs
        "$edgewise" gate a.json b.json -b hanging.so --junit gate.xml --markdown gate.md >out 2>err &
        await test -e hangs
        kill -s "${pair%:*}" $!
        code=0
        wait $! || code=$?
        [[ $code == "${pair#*:}" ]] || fail "exited $code"
        has gate.xml 'errors="1"'
        has gate.md "gate FAILED"
    done
}

test_fresh_cases_that_are_cut_short() {
    two_cases
    "$edgewise" gate cases --fuzz 1h -j 1 -o fresh >out 2>err &
    await test -e fresh/campaign.state
    kill $!
    local code=0
    wait $! || code=$?
    [[ $code == 2 ]] || fail "exited $code"
    has err interrupted
}

test_a_finding_that_the_campaign_folder_has_already() {
    two_cases
    ew 1 fuzz --seed 0 --inject mask-as-index --profile masks --cases 40 -j 1 -o nightly
    local flags=(cases/good.json --inject mask-as-index --fuzz 1h --cases 1 --profile static --ops neg)
    ew 0 gate "${flags[@]}" --seed 1 -j 1
    refused 1 "fails in import" "${flags[@]}" --seed 1 -j 1 -o nightly
    truncate -s 9 nightly/findings/*.json
    refused 2 nightly/findings "${flags[@]}" --seed 1 -j 1 -o nightly
}

test_a_report_that_cannot_be_written() {
    two_cases
    ew 2 gate cases --junit cases --json
    json '.passed == false'
    ew 2 gate cases --markdown /dev/full --junit gate.xml --json
    json '.passed == false'
    has gate.xml 'errors="1"'
}

test_a_flag_that_would_do_nothing() {
    two_cases
    refused 2 "needs --fuzz" cases --seed 3
    refused 2 "needs --known" cases --update-known
}

run_tests
