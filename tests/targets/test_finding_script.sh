#!/bin/bash
# The script that a campaign keeps with a finding, for the report.
source tests/targets/common.sh

test_a_finding_keeps_the_script_that_export_writes() {
    local mine=(-b "$root/docs/examples/mine.py" --python "$(python_of onnxruntime)") file
    ew 1 fuzz "${mine[@]}" --ops add,round --dtypes float32 --stop-at-first -j 1 --seed 0 --json
    file=$(jq -r '.findings[0].case' out)
    script_exits 1 "$file" "${mine[@]:1}"
    jq -j .finding.script "$file" | diff - exported/repro.py
    ew 0 report campaign
    has campaign/report.html "Script that runs without edgewise" " export $file"
}

test_a_script_accepts_a_flushed_subnormal_as_edgewise_does() {
    cat >flushing.py <<'END'
TAKES = "onnx"
def compile(model): return None
def run(compiled, inputs): return [each * (abs(each) > 1e-30) for each in inputs.values()]
END
    local flushing=(./flushing.py --python "$(python_of onnxruntime)") value
    for value in 1e-40:0 1e-35:1; do
        jq -n "{edgewise: 1, inputs: [\"x: float32[1]\"], program: [\"return x.clone()\"],
            runs: [{inputs: {x: {shape: [1], data: [${value%:*}]}}}]}" >tiny.json
        ew "${value#*:}" replay tiny.json -b "${flushing[@]}"
        script_exits "${value#*:}" tiny.json "${flushing[@]}"
    done
}

run_tests
