#!/bin/bash
# Other people's text gives no command to a CI system that reads the log.
source tests/e2e/gate_common.sh

tags='##[error]legacy ##vso[task.complete]azure ##teamcity[buildProblem]'
message=$'in std::vector\n::error::first\n \t::add-mask::second\r::warning::third\n\xe3\x80\x80::notice::fourth\n'
message+=$'\e[0Ksection_start:1:a\r'$tags

# Usage: no_commands FILE...
no_commands() {
    local line
    line=$(cat "$@" | tr '\r' '\n' | grep -aP -m 1 '^[\s\x80-\xff]*::|##[a-zA-Z]*\[|\x1b') || return 0
    fail "a command: $line"
}

# Usage: quiet CODE TEXT ARGUMENT...; edgewise prints the text, and no command.
quiet() {
    ew "$1" "${@:3}"
    cat out err >log
    has log "$2"
    no_commands log
}

# Usage: saying LIBRARY STATEMENT; the C statement sees $message as `said`.
saying() {
    export MESSAGE=$message
    library "$1" "const char *said = getenv(\"MESSAGE\"); $2"
    write_case case.json '[1]' 'return x.clone()'
}

test_an_error_stays_text() {
    saying error.so 'return host->fail(host, EDGEWISE_ERROR, said)'
    quiet 1 'in std::vector' replay case.json -b ./error.so
    has log '\x3a:error::first' 'notice::fourth' '\x23#vso[task.complete]'
    quiet 1 '```text' gate case.json -b ./error.so --markdown /dev/stdout
    quiet 1 '&#58;:error::first' gate case.json -b ./error.so --junit /dev/stdout
    quiet 1 legacy gate case.json -b ./error.so --markdown gate.md --junit gate.xml
    no_commands gate.md gate.xml
    quiet 1 legacy replay case.json -b ./error.so --json
    json '.results[0].message == env.MESSAGE'
}

test_last_words_stay_text() {
    saying crash.so 'fprintf(stderr, "%s\n", said); abort()'
    quiet 1 legacy replay case.json -b ./crash.so
    quiet 1 crash fuzz -b ./crash.so --cases 1 -j 1 --ops neg --json
    has out legacy
    no_commands campaign/findings/*.json
    quiet 0 crash merge campaign -o merged --json
}

test_names_and_comments_of_cases_stay_text() {
    local name="::error::$tags.json"
    write_case "$name" '[1]' "# $tags" 'return x[x > 0]'
    quiet 1 legacy replay "$name" --inject mask-as-index
    quiet 1 legacy gate "$name" --inject mask-as-index --markdown /dev/stdout --junit /dev/stderr
    quiet 0 legacy show "$name"
    quiet 0 legacy show "$name" --json
    quiet 2 legacy replay $'absent\n'"$name"
    ew 0 record "$name"
    no_commands "$name"
    json ".program[0] == \"# $tags\"" "$name"
}

test_a_printed_command_still_replays_an_odd_name() {
    quiet 1 Replay fuzz --inject mask-as-index --stop-at-first --seed 1 -j 1 -o 'a##[b]'
    exits 1 bash -c "$(sed -n 's/^ *Replay: //p' out)"
}

test_reasons_and_links_stay_text() {
    two_cases
    known "cpu error cases/mask.json ::error::$tags https://example.org/##[error]a"
    quiet 0 legacy gate cases --known a.known --inject mask-as-index --markdown /dev/stdout \
        --junit /dev/stderr
    quiet 1 legacy gate cases --known a.known
    quiet 0 legacy gate cases --known a.known --update-known
}

test_what_setup_runs_stays_text() {
    mkdir bin
    # shellcheck disable=SC2016 # for the script
    printf '%s\n' '#!/bin/sh' 'echo "$MESSAGE"; echo "$MESSAGE" >&2; exit 1' >bin/python3
    chmod +x bin/python3
    MESSAGE=$message PATH=$PWD/bin:$PATH quiet 2 'in std::vector' setup torch-eager
    [[ $(grep -c legacy err) == 2 && $(tail -n 1 err) == *"cannot set up"* ]]
}

run_tests
