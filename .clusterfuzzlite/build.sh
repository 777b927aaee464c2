#!/bin/bash
# Builds the fuzz targets as OSS-Fuzz and ClusterFuzzLite ask. Run it in the repository's root, with
# CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE and OUT set.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE?}" "${OUT:?}"
out=$(realpath "$OUT")
work=$(mktemp -d "${WORK:-${TMPDIR:-/tmp}}/edgewise.XXXXXX")
trap 'rm -rf "$work"' EXIT

targets=(compiler case_file language replies known_issues)
entry=$work/harness/engines/entry
objects=("${targets[@]/#/$entry/}")
make -s -j"$(nproc)" BUILD="$work" CC="$CC" CFLAGS="${CFLAGS:-}" "${objects[@]/%/.o}" "$work/write-seeds"
"$work/write-seeds" "$work/seeds"
cp -r harness/engines/seeds/. "$work/seeds"
cp corpus/founding/* corpus/regressions/* "$work/seeds/compiler"

# The targets run in an image that has no cJSON, and Debian has no static one.
mkdir -p "$out/lib"
cp -L "$($CC -print-file-name=libcjson.so.1)" "$out/lib"

for target in "${targets[@]}"; do
    # shellcheck disable=SC2086,SC2016 # the flags are lists of words, and $ORIGIN is the loader's
    $CXX ${CXXFLAGS:-} -o "$out/fuzz_$target" "$entry/$target.o" "$work/libedgewise.a" \
        $LIB_FUZZING_ENGINE -Wl,-rpath,'$ORIGIN/lib' -lcjson -lz -ltcc -ldl -lm -pthread
    rm -f "$out/fuzz_${target}_seed_corpus.zip"
    zip -qj "$out/fuzz_${target}_seed_corpus.zip" "$work/seeds/$target"/*
done
printf '[libfuzzer]\nmax_len = 65536\n' >"$out/fuzz_compiler.options"
