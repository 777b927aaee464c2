#!/bin/bash
# `triton` and `aoti-triton` at length.
source tests/targets/common.sh
source tests/targets/triton_cases.sh

test_the_corpus_passes() {
    ew 0 gate --corpus \
        -b triton:arch=none
}

test_generated_cases_pass() {
    ew 0 fuzz -b triton --cases 25 --runs 2 --no-steer -j 1 --seed 0 --json
    json '.verdicts.pass == 25'
}

test_the_passes_can_be_switched_off() {
    write_triton_cases
    ew 0 gate cases -b triton:arch=none,disable=simplify+fuse+memory+block
}

test_a_bad_option_is_no_finding() {
    ew 2 replay "$founding" -b triton:arch=new
    has err "compute capability"
    ew 2 replay "$founding" -b triton:disable=nothing
    CUDA_VISIBLE_DEVICES='' ew 2 replay "$founding" -b triton:device=cuda
    has err "no CUDA device"
}

# The script is the kernels and their host, so a wrong kernel can be tried on it.
test_a_script_passes_and_notices_wrong_kernels() {
    local python
    python=$(python_of triton)
    script_exits 0 "$founding/mask-read.json" triton:device=cpu,arch=none
    sed -E 's/(t0 = i[0-9]+ <) 4$/\1 5/' exported/repro.py >stray.py
    exits 1 "$python" stray.py
    has err "a read outside the elements of a buffer"
    sed -E 's/(tl.load\(b0 \+ t[0-9]+, t0, 0\))/\1 + 1/' exported/repro.py >wrong.py
    exits 1 "$python" wrong.py
    has err AssertionError
}

test_aoti_triton_as_far_as_export() {
    write_triton_cases
    ew 0 gate "$founding" cases -b aoti-triton:up-to=export
    script_exits 0 "$conformance/abs.write.json.gz" aoti-triton:up-to=export
    has exported/exported.py triton_kernel_wrapper
}

test_the_copies_that_inductor_makes_of_kernels_compile() {
    local case
    write_triton_cases
    for case in cases/*; do
        "$edgewise" show "$case" --as triton >"${case%.json}.py"
    done
    TRITON_CACHE_DIR=$PWD/cache exits 0 "$(python_of triton)" \
        "$root/tests/targets/compile_as_inductor.py" cases/*.py
}

test_aoti_triton_passes_where_there_is_a_gpu() {
    "$edgewise" backends --json >out
    if jq -e '.[] | select(.name == "aoti-triton") | .available' out; then
        ew 0 gate "${sample[@]}" -b aoti-triton -b triton:device=cuda
    else
        ew 2 gate "${sample[@]}" -b aoti-triton
        has err "no NVIDIA GPU"
    fi
}

run_tests
