#!/bin/bash
# tests/gpu/check.py, on a small corpus and with no GPU.
source tests/e2e/common.sh

# Usage: install_with SHELL; that runs before each call of edgewise, and may change its arguments.
install_with() {
    mkdir -p prefix/{bin,share/edgewise/corpus/findings}
    cp -R "$founding" "$root/corpus/regressions" prefix/share/edgewise/corpus
    cat >prefix/bin/edgewise <<SCRIPT
#!/bin/bash
[[ \$1 != fuzz ]] || set -- "\$@" --cases 20 --seed 0
$1
exec "$edgewise" "\$@"
SCRIPT
    chmod +x prefix/bin/edgewise
}

# Usage: check CODE FLAG...
check() {
    exits "$1" python3 -B "$root/tests/gpu/check.py" prefix results "${@:2}"
    cp results/results.json out
}

test_a_rehearsal_passes_and_says_what_it_is() {
    install_with ''
    check 0 --rehearsal --only cuda
    json '.passed and .rehearsal and all(.steps[]; .status == "passed" and .cases > 0)'
    json '.steps[1].cases == .steps[1].of'
    has results/results.md "No GPU ran any of it" "| cuda-emu | bool-buffer | passed | 1 of 1 |"
    tar -tf results/details.tar.gz | grep -q campaign.state || fail "the campaign was not kept"
    exits 2 python3 -B "$root/tests/gpu/check.py" prefix results
    has err "holds earlier results"
}

test_without_a_gpu_nothing_passes() {
    install_with ''
    CUDA_VISIBLE_DEVICES='' check 1 --only cuda aoti-triton opencl
    json '[.steps[].status] == [range(6) | "FAILED"] + [range(3) | "absent"]'
    has results/results.md "# GPU check: NOT PASSED" "no NVIDIA"
    rm -r results
    CUDA_VISIBLE_DEVICES='' check 1 --only opencl
}

test_a_step_that_fails_does_not_stop_the_others() {
    # shellcheck disable=SC2016 # for the script
    install_with '[[ $1 != gate ]] || set -- "$@" --inject bool-bit-packed'
    check 1 --rehearsal --only cuda
    json '[.steps[].status] == ["FAILED", "FAILED", "passed"]'
    has results/results.md "founding/bool-buffer.json: wrong-value"
}

# The emulator stands in for the GPU, and a planted fault for a bug of the GPU.
test_a_known_failure_of_a_gpu_excuses_no_emulator() {
    local case=prefix/share/edgewise/corpus/founding/bool-buffer.json
    local known=prefix/share/edgewise/corpus/gpu/gpu.known
    # shellcheck disable=SC2016 # for the script
    install_with 'for word; do shift; [[ $word != cuda* || $word == cuda-emu ]] || word=cuda-emu
        [[ $word != *.known ]] || sed -i "s/^cuda[^ ]*/cuda-emu/" "$word"; set -- "$@" "$word"; done
        [[ $1 != gate ]] || set -- "$@" --inject bool-bit-packed'
    ew 1 gate "$case" -b cuda-emu --inject bool-bit-packed --known own.known --update-known
    mkdir "$(dirname $known)"
    sed 's/^cuda-emu/cuda/; s,[^ ]*/corpus/,@corpus/,' own.known >$known
    check 1 --only cuda
    json '.steps[0].verdicts == {known: 1}'
    rm -r results
    check 1 --rehearsal --only cuda
    json '.steps[0].verdicts == {"wrong-value": 1}'
}

test_a_dead_program_and_a_finding_are_failures() {
    # shellcheck disable=SC2016 # for the script
    install_with '[[ $1 != gate ]] || kill -KILL $$
        [[ $1 != fuzz ]] || set -- "$@" --inject bool-bit-packed --ops where'
    check 1 --rehearsal --only cuda
    json 'all(.steps[]; .status == "FAILED")'
    has results/results.md "gave no answer" "Finding "
}

# The stand-in answers as a gate does that is stopped after its first $ENDED cases.
test_part_of_the_corpus_passes_only_with_the_founding_cases() {
    local core
    core=$(python3 -c "import os; print(min(os.sched_getaffinity(0)))")
    # shellcheck disable=SC2016 # for the script
    install_with '[[ $1 != gate ]] || { '"$edgewise"' "$@" |
        jq ".results |= .[:$ENDED] | .error = \"interrupted\""; exit 2; }'
    ENDED=9 exits 0 taskset -c "$core" python3 -B "$root/tests/gpu/check.py" prefix results --rehearsal --only cuda
    has results/results.md "| corpus | passed in part | 9 of " "It was stopped during regressions/"
    ENDED=7 exits 1 taskset -c "$core" python3 -B "$root/tests/gpu/check.py" prefix few --rehearsal --only cuda
    has few/results.md "| corpus | OUT OF TIME | 7 of "
}

test_a_backend_that_is_stopped_as_it_starts_is_out_of_time() {
    install_with 'jq -n "{error: \"backend cuda-emu cannot start: interrupted\"}"; exit 2'
    check 1 --rehearsal --only cuda
    json 'all(.steps[]; .status == "OUT OF TIME")'
}

test_a_step_with_no_time_is_no_pass() {
    install_with ''
    check 1 --rehearsal --only cuda --seconds 0
    json 'all(.steps[]; .status == "NOT RUN")'
}

run_tests
