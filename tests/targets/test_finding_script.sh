#!/bin/bash
# The script that a campaign keeps with a finding, for the report.
source tests/targets/common.sh

test_a_finding_keeps_the_script_that_export_writes() {
    local mine=(-b "$root/docs/examples/mine.py" --python "$(python_of onnxruntime)") file
    ew 1 fuzz "${mine[@]}" --ops add,round --dtypes float32 --stop-at-first -j 1 --json
    file=$(jq -r '.findings[0].case' out)
    script_exits 1 "$file" "${mine[@]:1}"
    jq -j .finding.script "$file" | diff - exported/repro.py
    ew 0 report campaign
    has campaign/report.html "Script that runs without edgewise" " export $file"
}

run_tests
