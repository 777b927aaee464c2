#!/bin/bash
# The script and the report that `export` writes, and the script that a campaign keeps.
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

# A long model, a crash, a second run, the sign of a zero, and an integer that no float holds.
test_scripts_of_recorded_bugs_are_short_and_fail_for_their_bugs() {
    local findings=$root/corpus/findings/onnxruntime name
    for name in attention-scaled-by-zero:1 cast-before-matmul:139 reshape-of-empty-batch:1 \
        where-loses-sign-of-zero:1 integer-sum-through-double:1; do
        script_exits "${name#*:}" "$findings.${name%:*}.json" onnxruntime
        json .script_fails
        script_is_short
        (($(wc -L <exported/repro.py) <= 100)) || fail "a long line for $name"
        [[ $(grep -c 'np\.testing\.' exported/repro.py) == 1 ]] || fail "not one assertion for $name"
    done
}

test_the_same_script_passes_without_the_optimizer_that_is_wrong() {
    script_exits 1 "$root/corpus/findings/onnxruntime.rms-norm-lookalike.json" onnxruntime
    sed 's/providers=/disabled_optimizers=["SimplifiedLayerNormFusion"], &/' exported/repro.py >fixed.py
    ORT_DISABLE_TELEMETRY=1 exits 0 "$(python_of onnxruntime)" fixed.py
    has exported/report.md "optimizer SimplifiedLayerNormFusion" 'File "repro.py"' "- Processor: "
    lacks exported/report.md "$HOME/"
    [[ $(grep '^###' exported/report.md | head -n 3 | tr -d '#\n') == \
        " Describe the issue To reproduce Platform" ]] || fail "not ONNX Runtime's template"
}

test_only_the_runs_and_settings_that_a_bug_needs_are_exported() {
    cat >second.py <<'END'
TAKES = "onnx"
OPTIONS = {"fast": ("off", "on"), "noise": ("off", "on")}
def compile(model, fast, noise): return fast, []
def run(compiled, inputs):
    fast, seen = compiled
    seen.append(len(inputs["x0"]))
    return -inputs["x0"] + (fast == "on" and 2 in seen and seen[-1] == 4)
END
    jq -n '{edgewise: 1, inputs: ["x: float32[n]"], program: ["return -x"],
        compiler_settings: {"second.py": {fast: "on", noise: "on"}},
        runs: [range(1; 6) | {inputs: {x: {shape: [.], data: [range(.)]}}}]}' >case.json
    script_exits 1 case.json ./second.py --python "$(python_of onnxruntime)"
    has err AssertionError
    json '[.runs[].inputs.x0.shape[0]] == [2, 4] and .compiler_settings == {"second.py": {fast: "on"}}' \
        exported/case.json
}

test_a_script_ends_a_hang() {
    printf '%s\n' 'import time' 'TAKES = "onnx"' 'def compile(model): time.sleep(1000)' \
        'def run(compiled, inputs): pass' >hangs.py
    script_exits 1 "${sample[1]}" ./hangs.py --python "$(python_of onnxruntime)" --timeout 2
    has err "Timeout (" "in compile"
    json .script_fails
}

test_export_says_so_if_its_script_does_not_fail() {
    printf '%s\n' 'TAKES = "onnx"' 'def compile(model): pass' \
        'def run(compiled, inputs): return -inputs["x0"] + (__name__ != "__main__")' >inside.py
    write_case case.json '[1]' 'return -x'
    script_exits 0 case.json ./inside.py --python "$(python_of onnxruntime)"
    json '.verdict == "wrong-value" and .script_fails == false'
    has exported/report.md "did not fail in this way"
}

run_tests
