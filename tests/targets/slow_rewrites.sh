#!/bin/bash
# The rewrites and the settings of the compilers that `make test-targets` leaves out.
source tests/targets/rewrites.sh

test_openvino() {
    matrix_case lone.json 'return x + y'
    matrix_case swish.json 'return x * x.sigmoid()'
    matrix_case product.json 'return x @ y.t()'
    reach_of openvino lone.json swish.json product.json
    only_by swish.json pass CommonFusions
    only_by swish.json fusion Swish
    only_by product.json pass TransposeMatMul
    only_by product.json node MatMul
    is_gap pass RMSFusion
    script_exits 0 product.json openvino:threads=4
    has exported/repro.py '"INFERENCE_NUM_THREADS": 4'
    lacks exported/repro.py PROFILE
}

test_tvm_onnx() {
    matrix_case lone.json 'return x + y'
    matrix_case rows.json 'return x.softmax(-1)'
    reach_of tvm-onnx:pipeline=scheduled lone.json rows.json
    only_by rows.json pass ApplyDefaultSchedule
    only_by rows.json pass VectorizeLoop
    reach_of tvm-onnx rows.json
    is_gap pass FuseOps
}

test_iree() {
    matrix_case lone.json 'return x + y'
    matrix_case product.json 'return x @ y'
    local tuned=iree:level=O3,data_tiling=on,driver=local-task
    reach_of "$tuned" lone.json product.json
    only_by product.json pass dispatch-creation-set-encoding
    script_exits 0 product.json "$tuned"
    has exported/repro.py --iree-opt-data-tiling
    has exported/repro.py local-task
    lacks exported/repro.py print-ir
}

test_iree_keeps_its_checks_of_sizes_at_every_level() {
    jq -n '{edgewise: 1, inputs: ["x: float32[2]", "y: float32[n]"], program: ["return x + y"],
        runs: [{inputs: {x: {shape: [2], data: [1, 2]}, y: {shape: [1], data: [3]}}}]}' >case.json
    verdict_is case.json iree:level=O3 unsupported "dynamic size of 1"
}

test_coreai() {
    matrix_case lone.json 'return x + y'
    matrix_case product.json 'return x @ y'
    reach_of coreai lone.json product.json
    only_by product.json lowering mm.default
    is_gap lowering exp.default
}

test_executorch() {
    matrix_case lone.json 'return x + y'
    matrix_case product.json 'return x @ y'
    reach_of executorch lone.json product.json
    only_by product.json kernel aten::mm.out
    is_gap kernel aten::exp.out
    matrix_case sigmoid.json 'return x.sigmoid()'
    reach_of executorch:delegate=xnnpack lone.json sigmoid.json
    only_by sigmoid.json xnnpack sigmoid.default
}

test_litert() {
    matrix_case lone.json 'return x + y'
    matrix_case fused.json 'return (x + y).relu()'
    reach_of litert lone.json fused.json
    only_by fused.json activation RELU
    is_gap operator EXP
}

test_xla() {
    matrix_case lone.json 'return x + y'
    matrix_case swish.json 'return x * x.sigmoid()'
    local tuned=xla:emitters=off,excess_precision=off,level=0,threads=4,vector_width=512
    reach_of "$tuned" lone.json swish.json
    only_by swish.json pass logistic-expander
    is_gap pass scatter_expander
    script_exits 0 swish.json "$tuned"
    has exported/repro.py xla_cpu_use_fusion_emitters
    lacks exported/repro.py xla_dump
}

run_tests
