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

# Usage: write_sweep NAME DATA EXPRESSION; DATA is a jq filter. It writes a case for each float type.
write_sweep() {
    local dtype
    for dtype in float32 float64; do
        jq -n --arg dtype $dtype --arg expression "$3" "[$2]"' | {edgewise: 1,
            inputs: ["x: \($dtype)[n]"], program: ["return \($expression)"],
            runs: [{inputs: {x: {shape: [length], data: .}}}]}' >"sweeps/$1.$dtype.json"
    done
}

test_functions_keep_their_bounds_on_the_least_accurate_device() {
    local side special='0, 1, -1, "inf", "-inf", "nan"'
    mkdir sweeps
    write_sweep pow "range(-96; 96) / 32, $special" 'x ** 1.75, x ** 3, x ** 0, 0.75 ** x, x ** x'
    write_sweep lgamma "range(-320; 320) / 8, 1e-30, -1e-30, 1e6, 1e30, -1000.5, $special" 'x.lgamma()'
    write_sweep erfinv "range(-128; 128) / 128, 1e-20, 0.999999, $special" 'x.erfinv()'
    write_sweep others "range(-144; 144) / 8, 1.5704, 0.0004, $special" \
        'x.digamma(), x.sigmoid(), x.erf(), x.erfc(), x.sin(), x.cos(), x.expm1()'
    write_sweep quotients "range(-96; 96) * 41, $special" \
        'x // 41, torch.div(x, 41, rounding_mode="trunc"), 1230 // x'
    for side in 1 -1; do
        OCLGRIND_BUILD_OPTIONS="-DSIDE=$side -include $root/tests/devices/least_accurate.cl" \
            ew 0 gate sweeps -b opencl:device=oclgrind
    done
    ew 0 gate sweeps -b opencl:device=portable -b cpu
    # The stand-in does take effect.
    OCLGRIND_BUILD_OPTIONS="-DSIDE=100 -include $root/tests/devices/least_accurate.cl" \
        ew 1 gate sweeps/pow.* -b opencl:device=oclgrind
}

test_an_unknown_device_lists_the_known() {
    ew 2 replay "$founding" -b opencl:device=no-such-device
    has err 'there are:' 'Portable'
}

run_tests
