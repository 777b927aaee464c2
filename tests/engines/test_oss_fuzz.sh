#!/bin/bash
# .clusterfuzzlite/build.sh, with the variables that OSS-Fuzz sets.
# shellcheck source=tests/engines/common.sh
. tests/engines/common.sh

test_the_build_script_keeps_the_contract() {
    local flags='-O0 -fsanitize=address -fsanitize=fuzzer-no-link' here=$PWD
    mkdir made work
    (
        cd "$root"
        unset MAKEFLAGS
        CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags LIB_FUZZING_ENGINE=-fsanitize=fuzzer \
            OUT=$here/made WORK=$here/work .clusterfuzzlite/build.sh
    ) >out 2>err || fail "the script failed"
    mv made moved
    for target in compiler case_file language replies known_issues; do
        unzip -qd $target moved/fuzz_${target}_seed_corpus.zip
        exits 0 moved/fuzz_$target -seed=1 -runs=$(($(count_files $target) + 100)) $target
        has err DONE
    done
    ldd moved/fuzz_compiler >out
    has out "$PWD/moved/lib/libcjson"
}

run_tests
