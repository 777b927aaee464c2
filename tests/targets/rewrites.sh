# shellcheck shell=bash
# Sourced by the tests of what a compiler reports of its rewrites.
source tests/targets/common.sh

# Usage: matrix_case FILE STATEMENT...; the inputs x and y are float32[4, 4].
matrix_case() {
    jq -n '{shape: [4, 4], data: [range(16) | . / 4 - 2]} as $matrix | {edgewise: 1,
        inputs: ["x: float32[4, 4]", "y: float32[4, 4]"], program: $ARGS.positional,
        runs: [{inputs: {x: $matrix, y: $matrix}}]}' --args "${@:2}" >"$1"
}

# Usage: reach_of BACKEND CASE...; the cases must pass. Leaves the answer in `out`.
reach_of() {
    ew 0 reach "${@:2}" -b "$1" --pack 1 --json
    json ".reach[0].verdicts.pass == $(($# - 1))"
}

# Usage: only_by CASE KIND NAME; of those cases, this one alone woke it.
only_by() {
    json "[.reach[0].kinds[] | select(.kind == \"$2\") | .reached[] | select(.name == \"$3\")] |
        length == 1 and .[0].cases == 1 and (.[0].example | endswith(\"$1\"))"
}

# Usage: is_gap KIND NAME
is_gap() {
    json "any(.reach[0].kinds[]; .kind == \"$1\" and (.gaps | index(\"$2\")))"
}
