#!/bin/bash
# The fuzz targets under the engines' own command lines, and with a user's compiler linked in.
# shellcheck source=tests/engines/common.sh
. tests/engines/common.sh

export AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1
export AFL_QUIET=1
unset ASAN_OPTIONS UBSAN_OPTIONS # afl-fuzz refuses any but its own
libraries=(-lcjson -lz -ltcc -ldl -lm)

test_what_libfuzzer_saves_can_be_replayed_and_reduced() {
    mkdir grown saved
    EDGEWISE_INJECT=mask-as-index exits 77 "$built/fuzz-compiler-libfuzzer" -seed=2 -runs=5000 \
        -artifact_prefix=saved/ grown
    has err 'edgewise: error in import on cpu'
    ew 1 replay saved --inject mask-as-index
    ew 0 reduce saved/crash-* --inject mask-as-index -o small.json
    exits 0 "$built/fuzz-compiler-libfuzzer" -seed=2 -runs=300 grown
    ew 0 replay grown
}

test_what_afl_saves_can_be_replayed_and_reduced() {
    mkdir seeds
    write_case seeds/one.json '[1, 2]' 'return x + 1'
    EDGEWISE_INJECT=mask-as-index AFL_CUSTOM_MUTATOR_LIBRARY=$built/afl-mutator.so \
        AFL_BENCH_UNTIL_CRASH=1 AFL_CUSTOM_MUTATOR_ONLY=1 \
        exits 0 afl-fuzz -i seeds -o found -s 1 -t 60000 -E 20000 -- "$built/fuzz-compiler-afl"
    ew 1 replay found/default/crashes --inject mask-as-index
    ew 0 reduce found/default/crashes/id:000000* --inject mask-as-index -o small.json
    ew 0 replay found
}

test_afl_saves_only_cases_when_it_mutates_bytes() {
    mkdir seeds
    write_case seeds/one.json '[1, 2, 3]' 'return x[1:2] + 1'
    exits 0 afl-fuzz -i seeds -o found -s 1 -t 60000 -E 20000 -- "$built/fuzz-compiler-afl"
    touch found/default/queue/.state/redundant_edges/id:000000,time:0,execs:0,orig:one.json
    ew 0 replay found --json
    json '(.results | length) > 1'
}

build_toy() {
    cc -shared -fPIC -I "$root" -o libtoy.so "$root/tests/engines/toy_plugin.c" -lm
    "$1" -g -fsanitize=fuzzer,address -I "$root" -o fuzz-toy "$root/tests/engines/toy_plugin.c" \
        "$built/edgewise-fuzz.o" "${libraries[@]}"
}

toy_flags=(--no-corpus --ops "abs,floor" --dtypes float32 --cases 3000 --stop-at-first -j 1 --json)

test_a_linked_compiler_runs_under_a_plain_command_line() {
    clang -fsanitize=fuzzer,address -I "$root/backends/plugin" -o fuzz-mine \
        "$root/docs/examples/mine.c" "$built/edgewise-fuzz.o" "${libraries[@]}"
    jq -n '{edgewise: 1, inputs: ["x: float32[1]"], program: ["return x.round()"],
            runs: [{inputs: {x: {shape: [1], data: [2.5]}}}]}' >tie.json
    exits 77 ./fuzz-mine tie.json
    has err 'edgewise: wrong-value on linked.so'
    exits 0 ./fuzz-mine -seed=1 -runs=20 -print_coverage=1
    has err 'in compile '
}

test_a_bug_that_only_a_sanitizer_sees_is_a_reduced_finding() {
    for pair in libfuzzer:clang afl:afl-clang-fast; do
        build_toy "${pair#*:}"
        ew 1 fuzz --seed 0 --engine "${pair%:*}:target=fuzz-toy" -b ./libtoy.so:bug=overrun \
            "${toy_flags[@]}" -o "${pair%:*}"
        json '.findings[0] | (.title | test("AddressSanitizer: .* in bug")) and (.flaky | not)'
        has err 'Only the instrumented build'
        json '.finding.reduced' "$(jq -r '.findings[0].case' out)"
    done
}

test_a_library_is_fuzzed_without_linking_and_may_hang() {
    build_toy clang
    ew 0 fuzz --seed 0 --engine libfuzzer -b ./libtoy.so "${toy_flags[@]/3000/300}" -o sound
    json '.verdicts.pass > 0 and .verdicts.unsupported > 0'
    ew 1 fuzz --seed 0 --engine afl -b ./libtoy.so:bug=hang --timeout 0.2s "${toy_flags[@]}" -o hung
    json '.findings[0].verdict == "timeout"'
}

test_the_byte_level_targets_run_clean() {
    "$built/write-seeds" seeds
    cp -r "$root/harness/engines/seeds/." seeds
    for target in case_file language replies known_issues; do
        exits 0 "$built/fuzz-$target" -seed=1 -runs=20000 -max_len=4096 -timeout=60 "seeds/$target"
    done
}

run_tests
