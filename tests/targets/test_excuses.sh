#!/bin/bash
# A documented limit excuses a failure only where the case shows that the limit was met.
source tests/targets/excuses.sh

test_onnxruntime() {
    local failed="Fail: [ONNXRuntimeError] : 1 : FAIL :"
    expect unsupported 'x: bfloat16[N]' 'return x + x'
    expect unsupported 'x: float16[N]' 'return x.scatter_add(0, x.long(), x)'
    not_excused ort "$no_kernel Add(14) node"
    not_excused ort "$no_kernel FusedMatMul(1) node"
    expect error 'x: bfloat16[N]' 'return x + x'
    planted ort "$no_kernel FusedMatMul(1) node"
    not_excused ort.run "NotImplemented: [ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : bad broadcast"
    not_excused ort.run "$failed MLFloat16 data type is not supported with ScatterElements opset 16 when reduction is 'add'." \
        'return x.scatter_add(0, x.long(), x)'
    expect unsupported 'x: float32[N]' 'return x + x'
    planted ort "$failed Opset 20 is under development. Support for ai.onnx is till opset 19."
    not_excused ort "$failed Opset 30 is under development. Support for ai.onnx is till opset 26."
    expect unsupported 'x: float32[N]' 'return x + x'
    planted ort "$failed Unsupported model IR version: 9, max supported IR version: 8"
    not_excused ort "$failed Unsupported model IR version: 99, max supported IR version: 13"
    judged_by onnxruntime
}

test_inductor() {
    expect unsupported 'x: float32[N]' 'return x[x > 0].roll(1)'
    expect unsupported 'x: float32[N]' 'return x.unsqueeze_(0)'
    tracing_limits_are_not_of inductor
    # The tracer copes with this size, so the compiler has to.
    not_excused inductor "$guard" 'return x[x > 0]'
    judged_by inductor
}

test_export_and_tvm() {
    expect unsupported 'x: float32[N]' 'return x[x > 0].roll(1)'
    tracing_limits_are_not_of export
    tracing_limits_are_not_of tvm.torch
    not_excused tvm.torch "$guard" 'return x.masked_select(x > 0)'
    expect unsupported 'x: float32[N]' 'return x.amax()'
    not_excused tvm.torch "AssertionError: Unsupported function types ['amax.default']"
    expect unsupported 'x: bool[N]' 'return x.isnan()'
    not_excused tvm "InternalError: Data type T.bool not supported for isnan op." 'return x.isnan()'
    not_excused tvm $'InternalError: CodeGenVM cannot emit this Relax operator directly.\nOffending call:\nR.add(x, x)'
    judged_by tvm
    verdict_is "$conformance/logical_and.special.json.gz" tvm unsupported CodeGenVM
    # PyTorch's own decompositions fail, though TVM calls them.
    verdict_is "$root/corpus/findings/inductor.select-from-slice-by-data.json" tvm unsupported "Could not guard"
}

test_a_pattern_that_matches_everything_is_refused() {
    local list
    for list in 'UNSUPPORTED = ["no kernel|"]' 'UNSUPPORTED = ["("]' 'CRASHES = "died"'; do
        printf '%s\n' 'TAKES = "onnx"' 'compile = run = len' "$list" >mine.py
        ew 2 replay "${sample[0]}" -b ./mine.py --python "$(python_of onnxruntime)"
        has err "${list%% *} must be a list of patterns"
    done
}

run_tests
