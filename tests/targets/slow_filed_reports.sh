#!/bin/bash
# Usage: slow_filed_reports.sh [REPORT.md]...
# The script in each report of corpus/findings/reports/, or in the given ones, fails at its own
# assertion in its backend's Python.
source tests/targets/common.sh

# Usage: script_fails_at_its_assertion REPORT
script_fails_at_its_assertion() {
    local name=${1##*/} python lines
    [[ $(grep -c '^```python$' "$1") == 1 ]] || fail "$name does not have exactly one script"
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$1" >repro.py
    lacks repro.py edgewise
    lines=$(wc -l <repro.py)
    ((lines <= 30)) || fail "the script of $name has $lines lines"
    [[ $(tail -n 1 repro.py) == "assert "* ]] || fail "the script of $name ends in no assertion"
    python=$(python_of "${name%%.*}")
    [[ -x $python ]] || fail "no Python is set up for the backend ${name%%.*}"
    ORT_DISABLE_TELEMETRY=1 exits 1 "$python" -I repro.py
    has out expected: actual:
    # An assertion inside the compiler, or an error in the comparison, is not the reported bug.
    grep -qx AssertionError err || fail "the script of $name raised no AssertionError"
    [[ $(grep '^  File "' err | tail -n 1) == *"/repro.py\", line $lines, in <module>" ]] ||
        fail "the script of $name did not fail at its last line"
}

(($#)) || set -- corpus/findings/reports/*.md
for report in "$@"; do
    name=$(basename -- "$report" .md)
    path=$(realpath -m -- "$report")
    eval "test_${name//[^a-zA-Z0-9]/_}() { script_fails_at_its_assertion ${path@Q}; }"
done

run_tests
