#!/bin/bash
# The ONNX emitter, ONNX Runtime, and a compiler of one's own in Python.
source tests/targets/common.sh

# Usage: own FILE COMPILE-BODY [LINE]; a target that takes ONNX.
own() {
    printf '%s\n' 'import os, signal, time' 'TAKES = "onnx"' "${3:-}" 'def run(compiled, inputs): 0' \
        'def compile(model):' "    $2" >"$1"
}

test_every_model_passes_the_checker() {
    own checked.py 'raise EOFError' 'UNSUPPORTED = ["EOFError"]'
    ew 0 gen --cases 5000 -o cases
    ew 0 replay cases "$root/corpus" -b ./checked.py --python "$(python_of onnxruntime)" --json
    json '.verdicts.unsupported == (.results | length) and .verdicts.unsupported > 5800'
}

# The emitter's meaning is held against the outputs that PyTorch recorded.
test_the_stored_cases_give_no_wrong_result() {
    "$edgewise" replay "$root"/corpus/{founding,language,live,reports,regressions,conformance} \
        -b onnxruntime:level=disable --json >out 2>err || true
    json '.verdicts.pass > 800 and .errors == [] and
        all(.results[]; .verdict == "pass" or .verdict == "unsupported" or
            (.message | contains("not defined for empty set with bool")) or
            (.case | test("/sum[.]")))'
}

test_whole_calls_give_no_wrong_result() {
    local ops=layer_norm,gelu,conv2d,conv_transpose1d,linear,addmm,topk,batch_norm,avg_pool2d,prelu
    ew 0 fuzz -b onnxruntime:level=disable --ops "$ops,elu,split,interpolate,cross_entropy" \
        --dtypes float32 --cases 500 --seed 1 -j 1 --json
    json '.verdicts.pass > 450'
}

# The optimizer trips only over a Cast that changes nothing, and that stands before the Div.
test_the_optimizer_sees_the_program_as_written() {
    jq -n '{edgewise: 1, inputs: ["x: float32[1]", "one: float32[]"], constants: ["one"],
        program: ["return x.float() * (one / one) + 0.0"],
        runs: [{inputs: {x: {shape: [1], data: [2]}, one: {shape: [], data: [1]}}}]}' >case.json
    verdict_is case.json onnxruntime error '"layer":"onnxruntime"'
}

# A pack that fails is split in silence, so the compiles are counted.
test_a_pack_is_one_model() {
    own counted.py 'print(file=open("compiles", "a")); return ort.compile(model, "", "all", "cpu")' \
        'import edgewise_workers.compilers.target_onnxruntime as ort'
    echo 'run = ort.run' >>counted.py
    ew 0 replay "${sample[@]}" -b ./counted.py --python "$(python_of onnxruntime)" --pack 6 --json
    json '.verdicts.pass == 6'
    [[ $(wc -l <compiles) == 1 ]] || fail "$(wc -l <compiles) compiles"
}

test_a_bug_of_the_optimizer_is_found_named_and_exported() {
    write_case case.json '[1]' 'x[:] = 1' 'return x.expand(0) + 1'
    jq '.inputs = ["x: int64[1]"]' case.json >bug.json
    verdict_is bug.json onnxruntime wrong-shape '"layer":"onnxruntime"'
    script_exits 1 bug.json onnxruntime
    has err "assert_equal(y0.shape, (0,))" AssertionError
    has exported/report.md "the wrong shape" "onnxruntime 1." ExpandElimination Traceback
    "$(python_of onnxruntime)" -c 'import onnx
onnx.checker.check_model("exported/model.onnx", full_check=True)
assert onnx.load_tensor("exported/test_data_set_0/output_0.pb").dims == [0]'
    script_exits 0 bug.json onnxruntime:level=disable
}

test_a_write_through_an_expansion_reaches_only_its_own_elements() {
    write_case case.json '[1, 2, 3]' 'x[:, None].expand(-1, 2)[:0] = 7' 'return x'
    verdict_is case.json onnxruntime pass
    write_case case.json '[1, 2, 3]' 'x[:, None].expand(1, -1, 1)[0, 1:] = 7' 'return x'
    verdict_is case.json onnxruntime pass
}

test_a_result_that_is_never_written_does_not_pass_for_zeros() {
    cat >unwritten.py <<'END'
import numpy as np
TAKES = "onnx"
def compile(model): return model
def run(compiled, inputs): return np.empty(40_000, "int64")
END
    write_case case.json '[1]' 'return x.new_zeros(40000)'
    local flags=(-b unwritten.py --python "$(python_of onnxruntime)")
    ew 1 replay case.json "${flags[@]}"
    has out "40000 of 40000 elements differ" "got $((0x5a5a5a5a5a5a5a5a))"
    ew 0 export case.json "${flags[@]}" -o exported --json
    json .script_fails
}

test_the_culprit_is_an_optimizer_or_a_node() {
    write_case case.json '[1]' 'return (x + 1).expand(0) + 1'
    culprit_is case.json onnxruntime '"the optimizer ExpandElimination"'
    write_case case.json '[0]' 'return F.max_pool2d(x.float().clamp(max=-math.inf).reshape(1, 1, 1, 1), 1)'
    culprit_is case.json onnxruntime '"MaxPool"'
    culprit_is "$conformance/all.empty.json.gz" onnxruntime '"ReduceMax or ReduceMin (empty)"'
    culprit_is "$root/corpus/findings/onnxruntime.tiny-addend-dropped.json" onnxruntime \
        '"the optimizer NoopElimination"'
}

test_two_kernels_that_compute_integers_in_floats_are_two_causes() {
    local kept=$root/corpus/findings/onnxruntime
    ew 0 reduce "$kept.integer-power-through-double.json" -b onnxruntime -o reduced.json --json
    json '.cause == "Pow computes integers in floats"'
    ew 0 reduce "$kept.integer-sum-through-double.json" -b onnxruntime -o reduced.json --json
    json '.cause == "a reduction computes integers in floats"'
}

test_a_check_of_a_kernel_has_one_cause_in_either_phase() {
    local cause
    write_case case.json '[]' 'return x % x.shape[0]'
    ew 0 reduce case.json -b onnxruntime -o reduced.json --json
    json '.phase == "run" and (.cause | test("modulo by zero"))'
    cause=$(jq .cause out)
    write_case case.json '[]' 'return x % 0'
    ew 0 reduce case.json -b onnxruntime -o reduced.json --json
    json ".phase == \"compile\" and (.cause | gsub(\"[0-9]\"; \"\")) == ($cause | gsub(\"[0-9]\"; \"\"))"
}

test_a_shape_that_an_optimizer_has_changed_is_one_cause_at_any_node() {
    local program
    for program in 'split(0, 1)[0]' 'matmul(x.float()[:0, None])'; do
        write_case dynamic.json '[1]' "return x.float()[None].expand(1, 0).$program"
        jq '.inputs = ["x: int32[1]"]' dynamic.json >case.json
        ew 0 reduce case.json -b onnxruntime -o reduced.json --json
        json '.culprit == "the optimizer ExpandElimination" and .cause == "a shape is changed"'
    done
}

test_a_lost_sign_of_zero_is_blamed_on_the_node_that_lost_it() {
    culprit_is "$root/corpus/findings/onnxruntime.where-loses-sign-of-zero.json" onnxruntime '"Where"'
    write_case case.json '[-1]' 'return (x / 2).trunc().view(torch.int32)'
    culprit_is case.json onnxruntime '"Where"'
    write_case case.json '[-1]' 'return x.float().copysign((x / 2).trunc())'
    culprit_is case.json onnxruntime '"Where"'
}

# `any` and `all` have one culprit, but fail with different messages.
test_the_gate_knows_a_fresh_failure_by_its_stored_case() {
    local gate=(gate "${sample[0]}" "$conformance/all.empty.json.gz" -b onnxruntime --known a.known)
    local fresh=(--fuzz 5m --cases 300 --seed 1 -j 1 --ops any --dtypes bool --json)
    ew 0 "${gate[@]}" --update-known
    ew 1 "${gate[@]}" "${fresh[@]}"
    has out "ReduceMax or ReduceMin (empty)"
    ew 0 "${gate[@]}" "$conformance/any.empty.json.gz" --update-known
    ew 0 "${gate[@]}" "$conformance/any.empty.json.gz" "${fresh[@]}"
}

test_what_a_case_wakes_is_reported() {
    write_case case.json '[1]' 'y = x.float()[None]' 'return (y @ y + y[0]).relu()'
    ew 0 reach case.json -b onnxruntime --json
    # shellcheck disable=SC2016 # jq's variable
    json '[.reach[0].kinds[].reached[].name | sub("^[a-z]+ "; "")] as $woken |
        ["MatMulAddFusion", "GemmActivationFusion", "FusedGemm", "MatMul"] - $woken == [] and
        ($woken | index("GeluFusionL1") == null)'
    ! grep GraphTransformer err || fail "the log is printed"
}

test_the_motifs_reach_the_optimizer() {
    ew 0 gen --cases 2000 -o cases
    "$edgewise" reach cases -b onnxruntime --json >out 2>err || fail "$(tail -n 1 err)"
    json '.reach[0].kinds | map({(.kind): (.reached | length)}) | add |
        .transformer >= 22 and .operator >= 120'
}

test_the_options_of_a_session_keep_the_results() {
    ew 0 replay "${sample[@]}" -b onnxruntime:threads=4,execution=parallel,prepack=0 --json
    json '.verdicts.pass == 6'
}

# A bfloat16 product has no kernel, whatever it is fused into.
test_a_missing_kernel_is_no_bug_of_an_optimizer() {
    write_case case.json '[1]' 'y = x.bfloat16()[None]' 'return y @ y + y'
    ew 0 replay case.json -b onnxruntime --json
    json '.verdicts.unsupported == 1'
}

test_the_recorded_bugs() {
    known_bugs_stand onnxruntime
}

test_scripts_pass_where_the_backend_is_right() {
    local case
    for case in "${sample[@]}"; do
        script_exits 0 "$case" onnxruntime
    done
}

test_no_text_of_a_case_reaches_a_script() {
    jq -n '{edgewise: 1, note: "marker", inputs: ["marker: float32[marker2]"],
        program: ["marker3 = -marker # marker", "return marker3"],
        runs: [{inputs: {marker: {shape: [1], data: [1]}}}]}' >case.json
    script_exits 0 case.json onnxruntime
    ! grep -r marker exported
}

test_a_bad_option_is_no_finding() {
    ew 2 fuzz -b onnxruntime:provider=Quantum --cases 5
    has err CPUExecutionProvider QuantumExecutionProvider
    ew 2 replay "$founding" -b onnxruntime:level=most
    has err "all, extended, basic, disable"
    ew 2 replay "$founding" -b onnxruntime --python python3
    has err "No module named" "edgewise setup onnxruntime"
}

test_the_example_is_fuzzed_and_its_bug_found() {
    local mine=(-b "$root/docs/examples/mine.py" --python "$(python_of onnxruntime)")
    ew 1 fuzz "${mine[@]}" --ops add,mul,neg,round --dtypes float32 --cases 300 --seed 0 --json
    json '.verdicts.pass > 100 and any(.findings[]; .title == "round returns wrong values")'
    script_exits 1 "$(jq -r '.findings[0].case' out)" "${mine[@]:1}"
    has err AssertionError
}

test_a_worker_that_dies_or_hangs_in_mid_case() {
    local python=(--python "$(python_of onnxruntime)") case=${sample[0]}
    own killed.py 'os.kill(os.getpid(), signal.SIGKILL)'
    ew 1 replay "$case" "$case" -b ./killed.py "${python[@]}" --json
    json 'all(.results[]; .verdict == "crash" and .phase == "compile")'
    own segfault.py 'import ctypes; ctypes.CDLL("libz.so.1").adler32(1, 8, 64)'
    ew 1 replay "$case" -b ./segfault.py "${python[@]}"
    has out "killed by SIGSEGV in adler32"
    # With a second thread, malloc holds its lock as it aborts, and the report of the crash waits for it.
    own frees_twice.py 'free_twice()' 'import ctypes, threading
def free_twice():
    threading.Thread().start()
    libc = ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p
    blocks = [ctypes.c_void_p(libc.malloc(50000)) for _ in range(20)]
    libc.free(blocks[10]), libc.free(blocks[10])'
    ew 1 replay "$case" -b ./frees_twice.py "${python[@]}" --timeout 60 --json
    json '.results[0] | .verdict == "crash" and (.message | contains("SIGABRT"))'
    own hangs.py 'time.sleep(1000)'
    ew 1 replay "$case" -b ./hangs.py "${python[@]}" --timeout 2 --json
    json '.results[0].verdict == "timeout"'
}

test_a_file_that_is_no_target_is_refused() {
    local python=(--python "$(python_of onnxruntime)")
    echo 'import no_such_package' >imports.py
    echo 'TAKES = "onnx"' >incomplete.py
    own excuses.py pass 'UNSUPPORTED = "anything"'
    for pair in 'absent|No such file' 'imports|--python PATH' 'incomplete|function compile' \
        'excuses|list of patterns'; do
        ew 2 fuzz -b "./${pair%|*}.py" "${python[@]}" --cases 5
        has err "${pair#*|}"
    done
}

test_a_worker_that_fills_its_folder_is_replaced() {
    own grows.py 'open(f"{os.environ[TMP]}/big", "w").truncate(1 << 30); note(); raise EOFError' \
        'UNSUPPORTED, TMP = ["EOFError"], "TMPDIR"
import edgewise_workers.runtime.workspace as workspace
workspace.SECONDS_BETWEEN_LOOKS, workspace.time = 0, type("Late", (), {"monotonic": lambda: 1e99})
def note(): print(os.getpid(), file=open("workers", "a"))'
    local python
    python=$(python_of onnxruntime)
    XDG_CACHE_HOME=$PWD/cache ew 0 replay "${sample[@]}" -b ./grows.py --python "$python"
    [[ $(sort -u workers | wc -l) == 3 ]] || fail "workers: $(cat workers)"
}

test_every_worker_orders_a_set_alike() {
    own sets.py 'raise ValueError(set("abcdefghijklmnop"))'
    local seed
    for seed in 1 2; do
        PYTHONHASHSEED=$seed ew 1 replay "${sample[0]}" -b ./sets.py --python "$(python_of onnxruntime)" --json
        jq -r '.results[0].message' out >"message$seed"
    done
    has message1 "'p'"
    cmp message1 message2
}

test_a_pinned_compiler_ignores_the_settings_of_python() {
    mkdir modules
    echo 'raise ImportError("shadowed")' >modules/onnxruntime.py
    cp modules/onnxruntime.py .
    PYTHONPATH=$PWD/modules PYTHONHOME=$PWD/absent ew 0 gate "${sample[0]}" -b onnxruntime
}

# Release 0.5.0 gave this id to `all` of nothing, and another to `any` of nothing.
test_a_narrow_id_of_an_earlier_release_is_still_known() {
    jq '.program = ["return x0.all()"] | .runs[0] |= {inputs}' \
        "$root/corpus/findings/onnxruntime.any-of-nothing.json" >all.json
    printf '%s\n' 'edgewise-known 1' 'onnxruntime error finding:acd92ffb687f' >known
    "$edgewise" fuzz -b onnxruntime --inputs-of all.json --cases 4 --seed 1 -j 1 --known known \
        >out 2>err || true
    has out '1 listed in known, 0 not'
    [[ ! -e campaign/findings/acd92ffb687f.json ]]
}

run_tests
