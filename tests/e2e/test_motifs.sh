#!/bin/bash
# --motifs, and the profiles that go with it.
source tests/e2e/common.sh

# Usage: origins FOLDER; writes those of its cases to origins.txt.
origins() {
    jq -r '.origin // "none"' "$1"/*.json >origins.txt
}

write_motif() {
    printf 'def %s(x: float[m, n]):\n    return (x.t() * 2).erf()\n' "$1"
}

test_the_example_in_the_docs_is_grafted_and_passes() {
    sed -n '/^def gated_residual/,/return/p' "$root/docs/motifs.md" >mine.motifs
    ew 0 gen --motifs mine.motifs --profile exact-motifs --cases 10 -o plain
    origins plain
    [[ $(sort -u origins.txt) == 'motifs: gated_residual' ]]
    ew 0 fuzz --motifs mine.motifs --profile motifs --cases 100 --seed 0 --no-steer --json
    json '.verdicts.pass == 100'
}

test_files_folders_and_cases_add_up() {
    mkdir -p folder/inner
    write_motif first >first.motifs
    write_motif second >folder/inner/second.motifs
    echo 'not a motif' >folder/README.md
    echo '{"edgewise": 1, "inputs": ["a: int32[n, 3]"], "program": ["return a.cumsum(1)"]}' \
        >folder/third.json
    ew 0 gen --motifs first.motifs --motifs folder --motifs "$root/corpus/founding/mask-read.json" \
        --profile exact-motifs --cases 4 -o cases
    origins cases
    has origins.txt first second third.json mask-read.json
    ew 0 gate cases
}

test_a_motif_may_ask_for_strides() {
    printf 'def strided(x: float[6]):\n    return x.as_strided((2, 2), (1, 2)) + 1\n' >mine.motifs
    ew 0 gen --motifs mine.motifs --profile exact-motifs --cases 1 -o cases
    has cases/seed0-000000.json as_strided
}

test_a_file_reads_the_same_however_it_was_saved() {
    write_motif mine >clean.motifs
    { printf '\xef\xbb\xbf# r\xc3\xa9sum\xc3\xa9\n' && cat clean.motifs; } |
        sed 's/    /\t/; s/$/\r/' >windows.motifs
    iconv -t UTF-16 clean.motifs >wide.motifs
    for name in clean windows wide; do
        ew 0 gen --motifs $name.motifs --profile motifs --cases 5 -o $name
        diff -r clean $name
    done
}

test_a_motif_that_would_never_come_up_is_an_error() {
    printf '\ndef bad(x: float[n]):\n    y = -x\n    return y.sum(2)\n' >bad.motifs
    ew 2 gen --motifs bad.motifs --cases 1 -o cases
    has err 'bad.motifs:2: motif bad' 'y.sum(2)'
    write_motif mine >mine.motifs
    ew 2 fuzz --motifs mine.motifs --skip-ops erf --cases 1
    has err 'ruled out'
    ew 2 gen --motifs missing.motifs --cases 1 -o cases
    has err missing.motifs
    mkdir empty
    ew 2 gen --motifs empty --cases 1 -o cases
    has err 'holds no'
    [[ ! -e cases ]]
}

test_gen_has_motifs_unless_it_is_asked_for_primitives() {
    ew 0 gen --cases 20 -o full
    origins full
    has origins.txt 'motifs: ' none
    ew 0 gen --cases 20 --profile primitives -o lean
    origins lean
    lacks origins.txt motifs
}

run_tests
