# shellcheck shell=bash
# Sourced by each end-to-end test. A test is a function named test_*; it runs in an empty folder of
# its own, and fails at the first command that fails. End the file with `run_tests`.

root=$PWD
edgewise=$(realpath "${EDGEWISE:-build/edgewise}")
# shellcheck disable=SC2034 # for the tests
founding=$root/corpus/founding
# A sanitizer's own exit code is 1, which would pass for a divergence.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
export LC_ALL=C

fail() {
    echo "$*"
    tail -n 30 out err 2>/dev/null
    exit 1
}

# Usage: exits CODE COMMAND...; leaves what it printed in the files `out` and `err`.
exits() {
    local wanted=$1 code=0
    shift
    "$@" >out 2>err || code=$?
    [[ $code == "$wanted" ]] || fail "$* exited $code, not $wanted"
}

# Usage: ew CODE ARGUMENT...
ew() {
    exits "$1" "$edgewise" "${@:2}"
}

# Usage: has FILE TEXT...
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || fail "no '$text' in $1"
    done
}

lacks() {
    ! grep -qF -- "$2" "$1" || fail "'$2' in $1"
}

# Usage: json CONDITION [FILE]; the file, `out` by default, must be one JSON document in UTF-8.
json() {
    local file=${2:-out}
    iconv -f UTF-8 -t UTF-8 "$file" >/dev/null || fail "$file is not UTF-8"
    jq -es "length == 1 and (.[0] | $1)" "$file" >/dev/null || fail "not so in $file: $1"
}

# Usage: await COMMAND...; gives it a minute to succeed.
await() {
    local tries
    for ((tries = 0; tries < 3000; tries++)); do
        "$@" && return
        sleep 0.02
    done
    fail "never came true: $*"
}

# Usage: write_case FILE DATA STATEMENT...; its one input is x, of int64, and it stores no outputs.
write_case() {
    jq -n --argjson data "$2" '{edgewise: 1, inputs: ["x: int64[n]"], program: $ARGS.positional,
        runs: [{inputs: {x: {shape: [$data | length], data: $data}}}]}' --args "${@:3}" >"$1"
}

run_tests() {
    local names name number=0 status=0 work
    names=$(compgen -A function test_)
    work=$(mktemp -d)
    echo "1..$(wc -w <<<"$names")"
    for name in $names; do
        number=$((number + 1))
        mkdir "$work/$name"
        # Not inside an `if`, where bash would ignore -e.
        (
            set -eu
            cd "$work/$name"
            export XDG_CACHE_HOME=${shared_cache:-$PWD/cache}
            "$name"
        ) >"$work/log" 2>&1
        # shellcheck disable=SC2181
        if (($? == 0)); then
            echo "ok $number - $name"
        else
            echo "not ok $number - $name"
            sed 's/^/# /' "$work/log"
            status=1
        fi
    done
    rm -rf "$work"
    return $status
}
