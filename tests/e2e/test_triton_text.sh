#!/bin/bash
# What `triton` and `aoti-triton` do without Triton. tests/targets runs the kernels.
source tests/e2e/common.sh

test_a_mask_is_a_pointer_to_bools() {
    ew 0 show "$founding/mask-read.json" --as triton
    has out "@triton.jit" '"*i1 *i64"' "def program(host):"
}

test_faults_and_options_reach_the_text() {
    "$edgewise" show "$founding/mask-read.json" --as triton >plain
    ew 0 show "$founding/mask-read.json" --as triton --inject bool-bit-packed
    has out "tl.pointer_type(tl.uint8)"
    lacks plain "tl.pointer_type(tl.uint8)"
    write_case case.json '[1]' 'return (x + 1) * 2'
    ew 0 show case.json --as triton -b triton
    [[ $(grep -c host.launch out) == 1 ]] || fail "not fused"
    ew 0 show case.json --as triton -b triton:disable=fuse
    [[ $(grep -c host.launch out) == 2 ]] || fail "fused"
}

test_no_text_of_a_case_reaches_python() {
    jq -n '{edgewise: 1, note: "marker", inputs: ["marker: float32[marker2]"],
        program: ["marker3 = -marker # marker", "return marker3"],
        runs: [{inputs: {marker: {shape: [1], data: [1]}}}]}' >case.json
    ew 0 show case.json --as triton
    lacks out marker
}

test_each_says_what_it_lacks() {
    ew 2 replay "$founding" -b triton
    has err "edgewise setup triton"
    CUDA_VISIBLE_DEVICES='' ew 2 replay "$founding" -b aoti-triton
    has err "no NVIDIA GPU" "-b triton"
}

run_tests
