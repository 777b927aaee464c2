#!/bin/bash
# Backend opencl, on PoCL and in Oclgrind.
source tests/e2e/common.sh
source tests/e2e/programs.sh

test_a_sample_of_the_corpus_passes_on_pocl() {
    local sample
    mapfile -t sample < <(find "$root/corpus/conformance" -name '*.json*' | sort | awk 'NR % 25 == 0')
    ew 0 gate "$founding" "${sample[@]}" -b opencl:device=portable
}

test_the_corpus_is_clean_in_oclgrind() {
    ew 0 gate "$root"/corpus/{founding,language,reports} -b opencl:device=oclgrind
}

test_oclgrind_reports_become_verdicts() {
    write_program a.json 'return x[-4:2]'
    ew 1 replay a.json -b opencl:device=oclgrind --inject address-unclamped --json
    json '.results[0] | .verdict == "crash" and (.message | contains("Invalid read"))'
    write_program a.json 'return x.slice_scatter(x[:-1], 0, 1)'
    ew 1 replay a.json -b opencl:device=oclgrind --inject update-overlaps-source --json
    json '.results[0] | .verdict == "wrong-value" and (.message | contains("data race"))'
}

test_an_unknown_device_lists_the_known() {
    ew 2 replay "$founding" -b opencl:device=no-such-device
    has err 'there are:' 'Portable'
}

run_tests
