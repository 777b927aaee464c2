# shellcheck shell=bash
# Sourced by each test of an outside compiler. These tests share the user's cache folder, where
# `edgewise setup` has put the compilers.
shared_cache=${XDG_CACHE_HOME:-$HOME/.cache}
source tests/e2e/common.sh

# Usage: python_of BACKEND
python_of() {
    "$edgewise" backends --json | jq -r ".[] | select(.name == \"$1\") | .python"
}

# Usage: verdict_is CASE BACKEND VERDICT [TEXT]
verdict_is() {
    "$edgewise" replay "$1" -b "$2" --json >out 2>err || true
    json ".results[0].verdict == \"$3\""
    has out "${4:-}"
}

# Usage: run_script CASE BACKEND [FLAG]...; exports the case, and runs its script elsewhere. Leaves
# what export said in `out`, the script's errors in `err`, and its exit code in $script_code.
run_script() {
    script_code=0
    rm -rf exported
    ew 0 export "$1" -b "$2" -o exported --json "${@:3}"
    lacks exported/repro.py edgewise
    (cd / && ORT_DISABLE_TELEMETRY=1 "$(jq -r .python "$OLDPWD/out")" -I "$OLDPWD/exported/repro.py") \
        >script.out 2>err || script_code=$?
}

# Usage: script_exits CODE CASE BACKEND [FLAG]...
script_exits() {
    run_script "${@:2}"
    [[ $script_code == "$1" ]] || fail "the script for $2 on $3 exited $script_code, not $1"
}

# After run_script.
script_is_short() {
    (($(wc -l <exported/repro.py) <= 30)) || fail "the script has $(wc -l <exported/repro.py) lines"
}

conformance=$root/corpus/conformance
# Between them: a dynamic size, an empty tensor, a layout, a write, bools and an inexact float.
# shellcheck disable=SC2034 # for the tests
sample=("$conformance"/{add.dynamic,neg.empty,mul.strided,abs.write,logical_not.bool,exp.plain}.json.gz)

# Usage: culprit_is CASE BACKEND NAME; NAME is JSON, so null if the backend should name none.
culprit_is() {
    ew 0 reduce "$1" -b "$2" -o reduced.json --json
    json ".culprit == $3"
}

# Usage: known_bugs_stand BACKEND [FLAG]...; each of its recorded bugs is listed, and ends as listed.
known_bugs_stand() {
    local findings=$root/corpus/findings
    local cases=("$findings/$1".*.json)
    ew 0 gate "${sample[0]}" "${cases[@]}" -b "$1" --known "$findings/$1.known" --json "${@:2}"
    json ".verdicts.unsupported == 0 and (.results | length) == ${#cases[@]} + 1"
    json '[.results[] | select(.known == null)] | length == 1'
}
