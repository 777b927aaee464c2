#!/bin/bash
# The passes and lowerings that TVM reports, in each of its pipelines.
source tests/targets/rewrites.sh

test_only_what_changes_a_module_is_reported() {
    matrix_case lone.json 'return x.exp()'
    matrix_case product.json 'return (x @ y.t()).relu() + x'
    reach_of tvm:pipeline=fusing lone.json product.json
    only_by product.json pass FuseTransposeMatmul
    only_by product.json pass FuseOps
    only_by lone.json lowering exp
    is_gap pass FoldConstant
}

test_a_script_has_the_settings() {
    matrix_case rows.json 'return x.softmax(-1)'
    script_exits 0 rows.json tvm:pipeline=scheduled,layout=NHWC,cpu=host
    has exported/repro.py dlight.ApplyDefaultSchedule '"NHWC"' '"mcpu"'
    lacks exported/repro.py PassContext
}

run_tests
