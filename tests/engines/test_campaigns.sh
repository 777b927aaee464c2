#!/bin/bash
# `fuzz --engine` and `distill`.
# shellcheck source=tests/engines/common.sh
. tests/engines/common.sh

# The engines of this test have its cache folder and a hatch in their environment.
engine_is_running() {
    grep -lsaF -- "XDG_CACHE_HOME=$PWD/" /proc/[0-9]*/environ |
        xargs -r grep -lsaF EDGEWISE_CHANNEL= | grep -q .
}

no_engine_is_left() {
    ! engine_is_running
}

test_a_sound_compiler_passes_exactly_the_cases_asked_for() {
    for engine in "${engines[@]}"; do
        ew 0 fuzz --seed 0 --engine "$engine" --no-corpus --cases 150 -j 2 -o "$engine" --json
        json ".cases == 150 and .verdicts.pass == 150 and .findings == [] and .engine == \"$engine\""
        json ".corpus_cases == $(count_files "$engine/corpus") and .corpus_cases > 30"
        [[ ! -e $engine/engine-work ]] || fail "the work folder is left"
    done
}

test_each_engine_finds_and_reduces_the_founding_faults() {
    for engine in "${engines[@]}"; do
        for fault in mask-as-index bool-bit-packed empty-write-crash empty-write-last-index; do
            ew 1 fuzz --seed 0 --engine "$engine" --no-corpus --inject $fault --cases 5000 -j 1 \
                --stop-at-first -o "$engine-$fault" --json
            json "(.findings | length) == 1 and .findings[0].planted == \"$fault\""
            json '.verdicts.pass == .cases - 1'
            found=$(jq -r '.findings[0].case' out)
            json '.program | length <= 4' "$found"
            ew 1 replay "$found" --inject $fault
            ew 0 replay "$found"
        done
    done
}

test_an_engine_goes_on_after_crashes_and_keeps_none_of_them() {
    ew 1 fuzz --seed 0 --inject empty-write-crash --cases 2000 --stop-at-first -j 1 -o random --json
    id=$(jq '.findings[0].id' out)
    for engine in "${engines[@]}"; do
        ew 1 fuzz --seed 0 --engine "$engine" --no-corpus --inject empty-write-crash --cases 400 -j 1 \
            -o "$engine" --json
        json ".cases == 400 and .verdicts.crash >= 2 and [.findings[].id] == [$id]"
        ew 0 replay "$engine/corpus" --inject empty-write-crash
    done
}

test_the_stored_corpus_is_where_an_engine_starts() {
    mkdir -p prefix/{bin,libexec/edgewise,share/edgewise/corpus}
    cp "$edgewise" prefix/bin
    exits 2 prefix/bin/edgewise fuzz --seed 0 --engine afl -o c
    has err 'make engines'
    ln -s "$built"/{fuzz-compiler-libfuzzer,fuzz-compiler-afl,afl-mutator.so} prefix/libexec/edgewise
    for value in 1 2 3 4; do
        write_case prefix/share/edgewise/corpus/$value.json '[1, 2]' "x[:0] = $value" 'return x'
    done
    for engine in "${engines[@]}"; do
        exits 1 prefix/bin/edgewise fuzz --seed 0 --engine "$engine" --inject empty-write-crash --cases 4 \
            -j 1 -o "$engine" --json
        json '.verdicts.crash >= 3'
    done
}

edges_of() {
    "$built/fuzz-compiler-libfuzzer" -runs=0 "$1" 2>&1 | grep -oP 'INITED cov: \K[0-9]+'
}

test_the_corpus_is_kept_for_either_engine_and_can_be_distilled() {
    ew 0 fuzz --seed 0 --engine afl --no-corpus --cases 300 -j 1 -o c
    grown=$(count_files c/corpus)
    # Half of the kept cases show that they come first: none of them is new.
    ew 0 fuzz --seed 0 --engine libfuzzer --no-corpus --cases $((grown / 2)) -j 1 -o c --json
    json ".corpus_cases == $grown"
    cp "$(find c/corpus -type f | head -n 1)" c/corpus/case-0000000000000000
    cp -r c/corpus whole

    ew 0 distill c -o few --json
    kept=$(jq .kept out)
    json ".cases == $grown + 1 and .kept < $grown and .kept == $(count_files few)"
    diff -r whole c/corpus
    ew 0 replay few -b cuda-emu

    ew 0 distill c
    (($(count_files c/corpus) + $(count_files c/corpus-dropped) == grown + 1)) || fail "cases are lost"
    (($(count_files c/corpus) == kept)) || fail "another choice than with -o"
    # The compiler hashes addresses, so a few edges come and go from one process to the next.
    before=$(edges_of whole) after=$(edges_of c/corpus)
    ((after >= before - 5)) || fail "coverage is lost"
}

test_a_campaign_folder_stands_for_its_findings_and_not_its_corpus() {
    ew 1 fuzz --seed 0 --engine libfuzzer --no-corpus --inject mask-as-index --cases 200 -j 1 -o c --json
    findings=$(jq '.findings | length' out)
    ew 0 replay c --json
    json "(.results | length) == $findings"
    ew 0 replay c/corpus --json
    json "(.results | length) == $(count_files c/corpus)"
}

test_mutants_keep_to_the_options() {
    for engine in "${engines[@]}"; do
        ew 0 fuzz --seed 0 --engine "$engine" --no-corpus --inject bool-bit-packed --dtypes float32,int64 \
            --runs 2 --cases 200 -j 1 -o "$engine"
        jq -s . "$engine"/corpus/* >grown
        json 'length > 20 and all(.runs | length <= 2)' grown
    done
}

has_grown() {
    [[ -n $(find c -type f -size +0 \( -path 'c/corpus/*' -o -name '*src:*' \) 2>/dev/null) ]]
}

test_an_interrupt_or_a_kill_leaves_no_process_and_loses_no_case() {
    for engine in "${engines[@]}"; do
        for signal in TERM KILL; do
            rm -rf c
            "$edgewise" fuzz --seed 0 --engine "$engine" --no-corpus -j 1 -o c >out 2>err &
            await has_grown
            engine_is_running || fail "no engine in sight"
            kill -$signal $!
            wait $! || [[ $signal == KILL ]] || fail "exit code $? after $signal"
            await no_engine_is_left
            ew 0 distill c --json
            json '.kept > 0'
        done
    done
}

# Usage: queued WORKER PATTERN; the files of that worker's queue, without the folder.
queued() {
    find "c/engine-work/afl/worker$1/queue" -maxdepth 1 -name "$2" -printf '%f\n' 2>/dev/null
}

# Usage: has_grown_to WORKER COUNT
has_grown_to() {
    (($(queued "$1" 'id:*' | wc -l) >= $2))
}

# Usage: has_taken WORKER FIRST; whether it has an entry of the other's queue, from that number on.
has_taken() {
    queued "$1" '*,sync:*' | grep -oP 'src:\K[0-9]+' | awk -v first="$2" '$1 >= first' | grep -q .
}

# Each looks at the other's queue once at its start in any case, so only later finds count.
test_afl_workers_share_their_finds_within_two_minutes() {
    cc -shared -fPIC -o clock.so "$root/tests/engines/later_clock.c"
    LD_PRELOAD=$PWD/clock.so LATER_CLOCK=$PWD/later \
        "$edgewise" fuzz --seed 0 --engine afl --no-corpus -j 2 -o c >out 2>err &
    trap 'kill $!; wait' EXIT
    await has_grown_to 0 100
    await has_grown_to 1 100
    local seen=("$(queued 0 'id:*' | wc -l)" "$(queued 1 'id:*' | wc -l)")
    await has_grown_to 0 $((seen[0] + 100))
    await has_grown_to 1 $((seen[1] + 100))
    touch later
    await has_taken 0 "${seen[1]}"
    await has_taken 1 "${seen[0]}"
}

test_what_an_engine_cannot_do_is_refused() {
    ew 2 fuzz --engine afl -b reference -o c
    has err 'replay DIR/corpus -b reference'
    ew 2 fuzz --engine afl -b cpu -b cuda-emu -o c
    ew 2 fuzz --engine libfuzzer:target=missing -o c
    ew 2 fuzz --engine libfuzzer:speed=3 -o c
    ew 2 fuzz --engine libfuzzer --no-corpus --ops bitwise_and --dtypes float32 --cases 5 -o c
    ew 2 distill nowhere
    [[ ! -e nowhere ]] || fail "distill made a folder"
    for engine in "${engines[@]}"; do
        ew 2 fuzz --engine "$engine:target=/bin/true" --no-corpus --cases 5 -j 1 -o c
        has err "the engine $engine did not start"
    done
}

run_tests
