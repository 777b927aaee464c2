#!/bin/bash
# The outside compilers that `make test-targets` leaves out, and the bugs known in them.
source tests/targets/common.sh

live=$root/corpus/live

# Usage: works BACKEND; passes alone and packed, and its script passes too.
works() {
    ew 0 gate "${sample[0]}" -b "$1"
    ew 0 gate "${sample[@]}" -b "$1" --pack 6
    script_exits 0 "$conformance/abs.write.json.gz" "$1"
}

test_aoti() {
    works aoti
    known_bugs_stand aoti
    verdict_is "$live/aoti.write-fixes-dynamic-size.json" aoti error "expected: 8, but got: 33"
    script_exits 1 "$live/aoti.write-fixes-dynamic-size.json" aoti
    has err "expected: 8, but got: 33"
}

test_inductor() {
    known_bugs_stand inductor
}

test_coreai() {
    works coreai
    known_bugs_stand coreai
    verdict_is "$founding/empty-write.json" coreai crash SIGSEGV
    script_exits 139 "$founding/empty-write.json" coreai
    write_case wide.json '["9007199254740993"]' 'return x + 1'
    verdict_is wide.json coreai unsupported "64-bit"
}

test_executorch() {
    local findings=$root/corpus/findings
    works executorch
    known_bugs_stand executorch
    culprit_is "$findings/executorch.remainder-of-negative.json" executorch '"aten.remainder (integer)"'
    # The view needs the layout, so the program is exported for channels-last, and must get that.
    jq -n '{edgewise: 1, inputs: ["x: float32[1, 2, 1, 3]"],
        layouts: {x: {order: [0, 2, 3, 1], steps: [1, 1, 1, 1], offset: 0}},
        program: ["return x.permute(0, 2, 3, 1).view(-1) + 1"],
        runs: [{inputs: {x: {shape: [1, 2, 1, 3], data: [1, 2, 3, 4, 5, 6]}}}]}' >channels.json
    verdict_is channels.json executorch:delegate=xnnpack pass
}

test_litert() {
    local findings=$root/corpus/findings
    works litert
    known_bugs_stand litert
    culprit_is "$findings/litert.reciprocal-root-of-zero.json" litert '"aten.rsqrt"'
    ew 0 gate "${sample[0]}" -b litert:kernels=reference
    # JAX gets MLIR's mark for a dynamic size as if it were a size.
    verdict_is "${sample[0]}" litert:export_dims=ranges error 9223372036854775808
}

test_torch_onnx() {
    works torch-onnx
    known_bugs_stand torch-onnx
}

test_tvm_onnx() {
    works tvm-onnx
    known_bugs_stand tvm-onnx
}

# A model that is cut after Shape returns no tensor.
test_tvm_onnx_blames_the_node_that_reads_a_shape() {
    jq -n '{edgewise: 1, inputs: ["x: float32[n]", "y: float32[m]"], program: ["return y.expand_as(x)"],
        runs: [[2, 1], [3, 3]] | map(map({shape: [.], data: [range(1; . + 1)]}) |
            {inputs: {x: .[0], y: .[1]}})}' >expand.json
    ew 0 reduce expand.json -b tvm-onnx -o reduced.json
    has out "the culprit is Expand"
}

test_iree() {
    works iree
    known_bugs_stand iree
    # A limit that IREE has declared; the same program with sizes that match is no problem.
    jq -n '{edgewise: 1, inputs: ["x: float32[2]", "y: float32[n]"], program: ["return x + y"],
        runs: [{inputs: {x: {shape: [2], data: [1, 2]}, y: {shape: [1], data: [3]}}}]}' >stretched.json
    verdict_is stretched.json iree unsupported "dynamic size of 1"
    jq '.runs[0].inputs.y = .runs[0].inputs.x' stretched.json >matched.json
    verdict_is matched.json iree pass
}

test_openvino() {
    works openvino
    known_bugs_stand openvino
    culprit_is "$conformance/select.empty.json.gz" openvino '"Gather (empty)"'
}

# Usage: cause_on_openvino DTYPE NUMBER PROGRAM CAUSE
cause_on_openvino() {
    write_case dynamic.json "[$2]" "$3"
    jq ".inputs = [\"x: $1[1]\"]" dynamic.json >case.json
    ew 0 reduce case.json -b openvino -o reduced.json --json
    json ".cause == $4"
}

test_openvino_has_one_cause_for_a_fault_that_many_operators_show() {
    local unwrapped='"int16 does not wrap between operators"'
    cause_on_openvino int64 65536 'return x.short().float()' "$unwrapped"
    cause_on_openvino int16 2048 'return (x << 5) // 3' "$unwrapped"
    cause_on_openvino float32 0 'return (x + 1).clamp(max=x.reciprocal())' '"IsNaN spoils a value"'
    cause_on_openvino int32 2147483647 'return x % -3' '"the compiler computes integers in floats"'
    cause_on_openvino float32 2 'return (x + 1).masked_fill((x + 1).isneginf(), 0.0) * 2' '"IsNaN spoils a value"'
    cause_on_openvino float32 1.007 'return x.bfloat16()' '"bfloat16 is rounded toward zero"'
    cause_on_openvino float32 1 'return x.expand(0)[None].expand(1, 0) + x.expand(1, 0)' '"an expansion to the size 0 is lost"'
    cause_on_openvino float32 1 'return torch.arange(4).to(torch.uint8) // 2' null
}

test_xla() {
    local findings=$root/corpus/findings
    works xla
    ew 0 gate --corpus -b xla --known "$findings/xla.known"
    culprit_is "$findings/xla.large-maximum-loses-nan.json" xla '"the pass dot-library-rewriter"'
    culprit_is "$findings/xla.log1p-of-doubles.json" xla '"stablehlo.log_plus_one"'
}

# Both are fixed in the pinned release, so this also tries an environment of the user's own.
test_the_bugs_of_onnxruntime_1_26() {
    local pinned old=$PWD/old/bin/python
    pinned=$(python_of torch-onnx)
    "$pinned" -m venv old
    "$pinned" -c 'import sys; print("\n".join(p for p in sys.path if p.endswith("site-packages")))' \
        >"$(echo old/lib/python*/site-packages)/pinned.pth"
    "$old" -m pip install --quiet --disable-pip-version-check --no-deps --ignore-installed \
        onnxruntime==1.26.0
    ew 0 gate "$live/onnxruntime.empty-sum-negative-axis.json" -b onnxruntime
    script_exits 1 "$live/onnxruntime.empty-sum-negative-axis.json" onnxruntime --python "$old"
    json '.verdict == "wrong-shape"'
    has err AssertionError
    script_exits 1 "$live/torch-onnx.all-of-nothing.json" torch-onnx --python "$old"
    json '.verdict == "wrong-value"'
    has err "AssertionError"
}

run_tests
