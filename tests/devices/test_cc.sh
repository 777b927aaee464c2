#!/bin/bash
# Backend cpu-cc, with both compilers.
source tests/e2e/common.sh
source tests/e2e/programs.sh

test_the_corpus_passes_with_gcc() {
    ew 0 gate "$root/corpus" -b cpu-cc:cc=gcc --pack 32
}

test_generated_cases_pass_with_clang() {
    ew 0 fuzz --seed 0 -b 'cpu-cc:cc=clang,flags=-O2 -ffp-contract=fast' --cases 64 -j 1 --json
    json '.verdicts.pass == 64'
}

test_a_wrong_result_and_a_stray_access_show() {
    write_program a.json 'return i // 2'
    ew 1 replay a.json -b cpu-cc --inject floor-divide-truncates
    has out wrong-value
    write_program a.json 'return x[-4:2]'
    ew 1 replay a.json -b cpu-cc --inject address-unclamped
    has out crash
}

test_a_toolchain_that_does_not_work_is_no_finding() {
    ew 2 replay "$founding" -b cpu-cc:cc=no-such-compiler
    has err 'install gcc or clang'
    ew 2 replay "$founding" -b cpu-cc:flags=--no-such-flag
    has err 'cannot build a library'
}

test_what_a_compiler_says_does_not_depend_on_the_locale() {
    echo 'int value = missing;' >broken.c
    cat >compiler <<'END'
#!/bin/sh
# Builds the library that tries the toolchain, and then only broken.c.
for word; do
    case $word in *.c) grep -q 'run0(void)' "$word" || exec gcc -fsyntax-only broken.c ;; esac
done
exec gcc "$@"
END
    chmod +x compiler
    write_program a.json 'return i // 2'
    LC_ALL=C.UTF-8 ew 1 gate a.json -b "cpu-cc:cc=$PWD/compiler" --known known --update-known
    has known missing
    LC_ALL=C LANGUAGE=de ew 1 gate a.json -b "cpu-cc:cc=$PWD/compiler" --known known --json
    json '.results[0].standing == "known"'
}

run_tests
