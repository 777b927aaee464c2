#!/bin/bash
# The Triton dialect in Triton's interpreter and compiler, which need no GPU.
source tests/targets/common.sh
source tests/targets/triton_cases.sh

test_cases_pass_and_are_compiled_to_ptx() {
    local python
    python=$(python_of triton)
    write_triton_cases
    XDG_CACHE_HOME=$PWD/cache ew 0 gate "$founding" "${sample[@]}" cases -b triton:device=cpu \
        --python "$python"
    grep -rqE 'atom[._a-z]*[.]cas' --include='*.ptx' cache || fail "no PTX has a swap"
}

test_planted_faults_show() {
    ew 1 replay "$founding/mask-read.json" -b triton:device=cpu,arch=none \
        --inject bool-bit-packed --json
    json '.results[0].verdict | startswith("wrong-")'
    ew 2 export "$founding/mask-read.json" -b triton:device=cpu,arch=none -o exported \
        --inject bool-bit-packed
    has err "leave out --inject"
}

test_aoti_triton_as_far_as_export() {
    ew 0 gate "$founding/mask-read.json" "$conformance/abs.write.json.gz" -b aoti-triton:up-to=export
}

# The exported graph copies its buffers, and a copy of bools keeps only 0 and 1.
test_aoti_triton_keeps_other_bytes_out_of_bool_buffers() {
    jq -n '{edgewise: 1, inputs: ["m: bool[3]", "x: int8[3]"], layouts: {m: {steps: [2]}},
        program: ["a = (m & (x > 0)).cumsum(0).flip(0) > 1", "b = a.cumsum(0).to(torch.int8) * x",
                  "return b.cumsum(0, dtype=torch.int8)"],
        runs: [{inputs: {m: {shape: [3], data: [true, false, true]}, x: {shape: [3], data: [5, 6, 7]}}}]}' >a.json
    ew 0 gate a.json -b aoti-triton:up-to=export,disable=fuse
}

run_tests
