# shellcheck shell=bash
# Sourced by the tests of what excuses a failure. A test lists cases, and then has them judged.
source tests/targets/common.sh

# Usage: expect VERDICT INPUT STATEMENT...; INPUT is such as "x: int8[N]", where N stands for a size
# that no other case has. An input "y: bool[m]" may follow a semicolon; m is 1.
expect() {
    size=$((${size:-9} + 1))
    mkdir -p cases
    jq -n --arg inputs "${2//N/$size}" --argjson size "$size" '($inputs | split("; ")) as $all |
        {edgewise: 1, inputs: $all, program: $ARGS.positional, runs: [{inputs: ($all | map(
            (capture("\\[(?<dims>.*)]").dims | split(", ") |
                map(if . == "m" then 1 elif . == "n" then $size else tonumber end)) as $shape |
            (if test("bool") then true else 1 end) as $one |
            {key: split(":")[0], value: {shape: $shape,
                data: [range(reduce $shape[] as $dim (1; . * $dim)) | $one]}}) | from_entries)}]}' \
        --args "${@:3}" >"cases/$size.json"
    echo "cases/$size.json $1" >>wanted
}

# Usage: planted PLACE ERROR; the compiler raises this for the last case: see faulty-release/.
planted() {
    jq -nc --arg place "$1" --arg error "$2" --argjson size "$size" '$ARGS.named' >>faults
}

# Usage: not_excused PLACE ERROR [STATEMENT]; a plain case fails with the words of a limit.
not_excused() {
    expect error 'x: float32[N]' "${3:-return x + x}"
    planted "$1" "$2"
}

# Usage: judged_by BACKEND
judged_by() {
    touch faults
    FAULTS=$PWD/faults PYTHONPATH=$root/tests/targets/faulty-release PYTHONDONTWRITEBYTECODE=1 \
        "$edgewise" replay cases -b "$1" --python "$(python_of "${1%%:*}")" --pack 1 --json >out 2>err || true
    jq -r '.results[] | "\(.case) \(.verdict)"' out | diff wanted - || fail "other verdicts"
    # An error of the mock itself would be an error too.
    jq -es --slurpfile out out 'all(.[]; . as $fault | any($out[0].results[];
        .case == "cases/\($fault.size).json" and (.message | contains($fault.error | split(":")[0]))))' \
        faults >/dev/null || fail "a planted error is missing"
}

guard="GuardOnDataDependentSymNode: Could not guard on data-dependent expression Eq(u0, 1)"
mutation="RuntimeError: Found an input that received a metadata mutation. This is currently banned"
# shellcheck disable=SC2034 # for the tests
no_kernel="NotImplemented: [ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : Could not find an implementation for"

# Usage: tracing_limits_are_not_of PLACE
tracing_limits_are_not_of() {
    not_excused "$1" "$guard"
    not_excused "$1" "UserError: Could not extract specialized integer from data-dependent expression u0"
    not_excused "$1" "UserError: Constraints violated (n)!"
    not_excused "$1" "$mutation" 'return (x + x).unsqueeze_(0)'
    not_excused "$1" "Unsupported: Getting an inplace view on a graph input is not supported"
}
