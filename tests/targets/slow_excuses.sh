#!/bin/bash
# As test_excuses.sh, for the compilers that `make test-targets` leaves out.
source tests/targets/excuses.sh

test_aoti() {
    expect unsupported 'x: float32[N, 2]' 'return x.t_()'
    tracing_limits_are_not_of aoti
    not_excused aoti "$guard" 'return x[x > 0]'
    judged_by aoti
}

test_coreai() {
    local lacks="ValueError: The exported program contains unsupported ATen ops:"
    local write='return x.index_put((x.long().cumsum(0) - 1,), x'
    expect unsupported 'x: float32[N]' 'return x.argmin()'
    not_excused coreai "$lacks aten.argmin.default. Use register_torch_lowering()"
    not_excused coreai "ValueError: Unsupported ATen op: eq. Use register_torch_lowering()"
    expect unsupported 'x: float32[N]' 'return torch.ops.prims.rev(x, (0,))'
    not_excused coreai "ValueError: unable to handle call function op: target: rev.default, namespace: prims"
    expect unsupported 'x: float32[N]' "$write, True)"
    not_excused coreai "ValueError: index_put with accumulate=True is not supported. The coreai dialect does not support" "$write)"
    expect unsupported 'x: float32[2, n]' 'return x.index_put((x[:, 0].long().cumsum(0) - 1,), x)'
    not_excused coreai "ValueError: index_put currently only supports dynamic batch dimension" "$write)"
    expect unsupported 'x: bool[N]' 'return x + x'
    not_excused coreai.run 'RuntimeError: KernelError(kernelName: "coreai.add", kind: unsupportedType(bool))'
    judged_by coreai
}

test_executorch() {
    expect unsupported 'x: float32[N]' 'return x.lgamma()'
    not_excused executorch "SpecViolationError: Operator torch._ops.aten.add.Tensor is not in Core ATen opset"
    not_excused executorch.emit "RuntimeError: Missing out variants: {'aten::lgamma'}"
    expect unsupported 'x: int8[N, 1]' 'a, b = torch.where(x)' 'a.bitwise_left_shift_(2)' 'return a, b'
    expect unsupported 'x: int64[N]' 'return torch.ones(x[0].item())'
    not_excused executorch.emit "RuntimeError: Cannot evaluate a finite upper bound" 'return x.nonzero()'
    expect unsupported 'x: float32[N]' 'return x.sort().values'
    not_excused executorch.run "RuntimeError: [op_add.cpp:1] Unhandled dtype Half for add.out"
    not_excused executorch.run "RuntimeError: Expect input tensor to be 3-D or 4-D, but got, 5."
    judged_by executorch
}

test_litert() {
    expect unsupported 'x: float32[N]' 'return x.lgamma()'
    not_excused litert "RuntimeError: Lowering not found: aten.add.Tensor"
    expect unsupported 'x: float32[N]' 'return x.nonzero()'
    expect unsupported 'x: float32[N]' 'return torch.ones(x.isfinite().sum().item()) @ x'
    not_excused litert "ConcretizationTypeError: Abstract tracer value encountered"
    expect unsupported 'x: float32[N]' 'return x[x > 0]'
    not_excused litert "NonConcreteBooleanIndexError: Array boolean indices must be concrete" 'return x[x.long()]'
    expect unsupported 'x: int8[N]' 'return x.clamp(max=0)'
    not_excused litert "ValueError: error: failed to legalize operation 'tfl.add' that is illegal : (tensor<2xi8>) -> tensor<2xi8>"
    not_excused litert "ValueError: error: failed to legalize operation 'tfl.add' that is illegal : (tensor<1x1x1x1x2xi8>) -> tensor<2xi8>" 'return x.char()'
    expect unsupported 'x: float16[N, 2]' 'return F.linear(x, x)'
    judged_by litert
}

test_torch_onnx() {
    local masked="NotImplementedError: Boolean index_put"
    expect unsupported 'x: float32[N]' 'return x.masked_select(x > 0)'
    not_excused torch.onnx "DispatchError: No ONNX function found for <OpOverload(op='aten.sort', overload='stable')>. Failure message: No decompositions registered"
    # The exporter has a translation, and itself turns the operator into one for which it has none.
    expect error 'x: bool[N]' 'return x // -3'
    expect unsupported 'x: float32[N, 2]' 'x[:, x[0] > 0] = 1.0' 'return x'
    expect unsupported 'x: float32[N, 2]' 'x[x[:, 0] > 0, x[:1, 0].long()] = 1.0' 'return x'
    not_excused torch.onnx "$masked with multiple indices does not support None indices."
    not_excused torch.onnx "$masked with multiple indices supports only 1-D boolean masks."
    not_excused torch.onnx "$masked expects a boolean mask as the first index."
    expect unsupported 'x: bfloat16[N]' 'return x + x'
    expect unsupported 'x: float64[N]' 'return torch.column_stack((x, x)).atan()'
    # A program with a size from data cannot be converted twice, as a search for evidence might.
    expect unsupported 'x: bfloat16[N]; y: bool[3]' 'return x + x, y.nonzero()'
    not_excused ort "$no_kernel Add(14) node"
    judged_by torch-onnx
}

test_tvm_onnx() {
    expect unsupported 'x: float32[N]' 'return x.view(torch.int32)'
    not_excused tvm.onnx "OpNotImplemented: The following operators are not supported for frontend ONNX: BitCast"
    expect unsupported 'x: float32[N]' 'return F.pad(x, (x[0].long().item(), 0))'
    not_excused tvm.onnx "ValueError: Dynamic pads are not supported yet." 'return F.pad(x, (1, 0))'
    expect unsupported 'x: bfloat16[N]' 'return x.isnan()'
    not_excused tvm "InternalError: Data type T.bfloat16 not supported for isnan op." 'return x.isnan()'
    expect unsupported 'x: float32[n]; y: float32[m]' 'return x + y'
    not_excused tvm "AssertionError: emit_te now only supports Tensor that has ShapeExpr shape"
    judged_by tvm-onnx
}

test_iree() {
    local left="CompilerToolError: error: failed to legalize operation 'torch.operator'"
    local mismatch="RuntimeError: Error invoking function: mismatched size for broadcast"
    expect unsupported 'x: float32[N]' 'return x.view(torch.int32)'
    expect unsupported 'x: float32[N]' 'return x.cumprod(0)'
    not_excused iree "$left <{name = \"onnx.BitCast\"}>"
    not_excused iree "$left <{name = \"onnx.Add\"}>"
    # It has a conversion of Cast, which fails for this type.
    expect error 'x: float32[N]' 'return x.to(torch.int16)'
    expect unsupported 'x: float32[N]; y: float32[m]' 'return x + y, -x'
    not_excused iree.run "$mismatch"
    # The check fails with the broadcast or without it.
    expect error 'x: float32[N]; y: float32[m]' 'return x + y, -x'
    planted iree.run "$mismatch"
    judged_by iree
}

test_openvino() {
    local summary=$'RuntimeError: Model was not converted.\nSummary:\n-- No conversion rule found for operations: BitCast-26'
    expect unsupported 'x: float32[N]' 'return x.view(torch.int32)'
    expect unsupported 'x: float32[N]' 'return x.view(torch.int32).argmax()'
    not_excused openvino "$summary"
    not_excused openvino "$summary"$'\n-- Conversion is failed for: Neg-26' 'return x.view(torch.int32), -x'
    judged_by openvino
}

test_openvino_on_another_device() {
    mkdir release
    printf '%s\n' 'import sys; sys.modules["openvino_telemetry"] = None' 'import openvino' \
        'openvino.Core.available_devices = ["CPU", "GPU"]' 'real = openvino.Core.compile_model' \
        'openvino.Core.compile_model = lambda core, model, _, config: real(core, model, "CPU", config)' \
        >release/sitecustomize.py
    PYTHONPATH=$PWD/release ew 2 replay "${sample[0]}" -b openvino:device=GPU --python "$(python_of openvino)"
    has err "runs on CPU, not on GPU"
}

run_tests
