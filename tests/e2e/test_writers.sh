#!/bin/bash
# `gen`, `record`, `reduce` and `show`.
source tests/e2e/common.sh

test_gen_is_reproducible_and_its_cases_pass() {
    ew 0 gen --cases 30 --seed 7 -o a/b --json
    json '.cases == 30'
    ew 0 gen --cases 30 --seed 7 -o same
    diff -r a/b same
    ew 0 gen --cases 1 --seed 8 -o other
    exits 1 cmp other/*0.json same/*00.json
    json '.runs | all(.outputs | length > 0)' other/*0.json
    ew 0 gate a --json
    json '.results | length == 30'
    ew 2 gen -o unbounded
}

test_gen_can_be_narrowed() {
    ew 0 gen --cases 60 -o all
    ew 0 gen --cases 60 -o narrow --dtypes int32,int64,bool --skip-ops cat --profile masks
    cat all/* >all.txt
    cat narrow/* >narrow.txt
    has all.txt float32 'cat('
    lacks narrow.txt ': float32['
    lacks narrow.txt 'cat('
    ew 0 gen --cases 10 -o one --ops cumsum
    cat one/* >one.txt
    has one.txt cumsum
}

test_record_keeps_what_the_author_wrote() {
    mkdir cases
    write_case plain.json '[1, 2]' '# doubles' 'x *= 2  # in place' 'return x + 1'
    jq '.note = "mine"' plain.json | gzip >cases/a.json.gz
    cp plain.json cases/b.json
    ew 0 record cases -b cpu --json
    json '.recorded == 2'
    gunzip cases/a.json.gz
    json '.note == "mine" and .program[:2] == ["# doubles", "x *= 2  # in place"] and
        (.recorded_by | endswith("cpu")) and .runs[0].outputs[0].data == [3, 5] and
        .runs[0].mutated.x.data == [2, 4]' cases/a.json
}

test_record_replaces_wrong_outputs() {
    jq '.runs[0].outputs[0].data[0] = 9' "$founding/mask-read.json" >case.json
    ew 0 record case.json
    json '.recorded_by | endswith("reference")' case.json
    ew 0 gate case.json
}

test_record_stores_only_what_passes() {
    write_case unsure.json '[0]' 'return 1 // x'
    cp "$founding/bool-buffer.json" "$founding/empty-write.json" .
    sha256sum ./*.json >sums
    ew 2 record unsure.json
    has out inconclusive
    ew 1 record bool-buffer.json -b cpu --inject bool-bit-packed
    ew 1 record empty-write.json -b cpu --inject empty-write-crash
    ew 2 record bool-buffer.json -b cpu -b reference
    sha256sum --check sums
}

test_reduce_keeps_the_failure_and_its_command_replays() {
    write_case case.json '[1, 2, 3, 4]' 'a = x * 2' 'b = a.flip(0) + x' 'b[:0] = 1' \
        'c = b.cumsum(0)' 'return c, a'
    local small="it's \$(small).json"
    ew 0 reduce case.json --inject empty-write-crash -o "$small"
    has out "planted fault empty-write-crash"
    json '.program | length <= 3' "$small"
    exits 1 bash -c "$(sed -n 's/^Replay: //p' out) --json"
    json '.results[0].verdict == "crash"'
    ew 0 gate "$small"
    ew 0 reduce case.json -b cpu --inject empty-write-crash -o again.json --json
    json '.case == "again.json" and .verdict == "crash"'
    cmp "$small" again.json
}

test_reduce_says_why_there_is_nothing_to_reduce() {
    ew 2 reduce "$founding/mask-read.json" -o small.json
    has err "does not fail on cpu"
    jq '.runs[0].outputs[0].data[0] = 9' "$founding/mask-read.json" >altered.json
    ew 2 reduce altered.json -o small.json
    has err "stored outputs"
    ew 2 reduce "$founding/mask-read.json" --inject mask-as-index
    has err "-o FILE"
    [[ ! -e small.json ]]
}

test_show_prints_each_form() {
    write_case case.json '[1]' '# a comment' 'return x + 41'
    ew 0 show case.json
    has out "x: int64[n]" "# a comment" "return x + 41"
    ew 0 show case.json --as torch
    has out "def " "x0 + 41"
    ew 0 show case.json --as ir
    has out add
    ew 0 show case.json --as c --json
    json '.text | contains("for (")'
    write_case invalid.json '[1]' 'return x[3]'
    ew 2 show invalid.json --as c
}

run_tests
