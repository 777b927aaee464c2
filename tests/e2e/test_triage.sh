#!/bin/bash
# The queue, the proof of a repeat, and campaigns that must not pass for want of looking.
source tests/e2e/toy.sh

queue_is_empty() {
    [[ -z $(ls -A "$1/pending") ]] || fail "$1 has a queue"
}

test_a_common_bug_hides_no_rare_one() {
    BUGS='Neg float32 add-one, Abs int32 add-one Neg' toy_fuzz 1 --cases 600
    titles "neg returns wrong values" "abs and neg return wrong values on int32"
}

# Every case here fails before its abs can be seen.
test_what_is_left_of_a_repeat_is_run() {
    toy_case both neg
    BUGS='Neg any refuse' toy_fuzz 1 --cases 5 --no-reduce -o night
    local file
    for file in night/pending/*; do
        jq --slurpfile queued "$file" '.pending = $queued[0].pending | .program = ["return (-x).abs()"]' \
            cases/both.json >edited
        mv edited "$file"
    done
    BUGS='Neg any refuse, Abs any add-one' toy 1 triage night
    titles "neg fails in run: bad operand" "abs returns wrong values"
}

test_no_reduce_only_queues_and_triage_works_it_off() {
    export BUGS='Neg any add-one, Abs int32 refuse'
    toy_fuzz 1 --cases 40 --no-reduce -o night
    json '.findings == [] and .pending > 1 and .pending == .verdicts["wrong-value"] + .verdicts.error'
    has err "triage night -b ./toy.so"
    [[ $(find night/pending -type f | sort | head -n 1) == *wrong-value* ]]
    toy 1 replay night
    ew 0 report night --json
    has night/report.html "not yet triaged"
    ew 2 triage night
    has err "only where you name it with -b"
    toy 1 triage night
    json '.pending == 0 and .cases == 0'
    titles "neg returns wrong values" "abs fails in run on int32: bad operand"
    queue_is_empty night
    toy 0 triage night
}

test_triage_takes_its_backend_from_the_queue() {
    ew 1 fuzz --inject mask-as-index --seed 0 --cases 30 --no-reduce -o night
    ew 1 triage night --json
    json '.pending == 0 and (.findings | map(.planted) == ["mask-as-index"])'
    ew 2 triage missing
    [[ ! -e missing ]]
}

test_the_next_run_resumes_the_queue_and_keeps_what_is_fixed_since() {
    ew 1 fuzz --inject mask-as-index --seed 0 --cases 30 --no-reduce -o night
    cp -r night fixed
    ew 1 fuzz --inject mask-as-index --cases 1 --ops add -o night --json
    json '.pending == 0 and (.findings | length == 1 and .[0].count > 1)'
    ew 0 fuzz --cases 1 -o fixed --json
    json '.pending == 0 and .findings == []'
    ew 1 replay fixed/superseded --inject mask-as-index
}

test_a_queued_wrong_result_stays_while_its_case_does_not_run() {
    BUGS='Neg any add-one' toy_fuzz 1 --cases 10 --no-reduce -o night
    local queued bug
    queued=$(jq .pending out)
    for bug in refuse lack; do
        BUGS="Neg any $bug" toy 1 triage night
        json ".pending == $queued"
    done
    BUGS='Neg any add-one' toy 1 triage night
    titles "neg returns wrong values"
}

test_a_failure_is_saved_before_it_is_confirmed() {
    toy_fuzz 0 --cases 5 -o first
    local signal code
    for signal in TERM:1 KILL:137; do
        rm -rf night happened confirming
        BUGS='Neg any crash-then-hang' "$edgewise" fuzz -b ./toy.so "${narrow[@]}" -o night >out 2>err &
        await test -e confirming
        kill -s "${signal%:*}" $!
        code=0
        wait $! || code=$?
        [[ $code == "${signal#*:}" ]] || fail "exited $code"
        BUGS='Neg any crash' toy 1 replay night
    done
}

# Were the time limit to wait for the hang, this would take an hour.
test_a_gate_with_a_failure_in_the_queue_does_not_pass() {
    toy_case fine clone
    BUGS='Neg any crash-then-hang' toy 1 gate cases --fuzz 0.2 "${narrow[@]}" --timeout 1h \
        --known a.known --update-known
    json '.fuzz.pending == 1 and any(.failures[]; .standing == "pending")'
    BUGS='Neg any crash' toy 1 replay gate-findings
}

test_a_hang_that_outlasts_the_campaign_is_queued() {
    BUGS='Neg int32 hang' toy_fuzz 1 --time 0.5 --timeout 1h -o night
    json '.pending == 1'
    has err 'queued for triage: 1 cut off before a verdict'
    toy 0 triage night
    json '.findings == [] and .pending == 0'
}

test_a_merge_carries_the_queue_until_some_copy_has_worked_it_off() {
    local planted=(--inject mask-as-index --seed 0 --cases 30 --no-reduce)
    ew 1 fuzz "${planted[@]}" -o shard --json
    local queued
    queued=$(jq .pending out)
    ew 0 merge shard -o all --json
    json ".pending == $queued"
    cp -r all copy
    ew 1 triage copy
    ew 0 merge copy shard -o all --json
    json ".pending == 0 and .findings[0].total_count == $queued"
    ew 0 merge shard -o all --json
    json '.pending == 0'
}

test_a_damaged_file_in_the_queue_is_trouble() {
    ew 1 fuzz --inject mask-as-index --seed 0 --cases 30 --no-reduce -o night
    truncate -s 9 night/pending/*
    ew 2 fuzz --cases 1 -o night
    has err night/pending/
}

test_a_campaign_in_which_nothing_passes_fails() {
    export BUGS='Neg any lack, Abs any lack'
    toy_fuzz 1 --cases 30
    has err "no case passed"
    toy_case fine clone
    toy 1 gate cases --fuzz 1h --cases 30 "${narrow[@]}"
    json '.failures | map(.standing) == ["no-pass"]'
    ew 1 fuzz -b cpu -b ./toy.so --cases 30 "${narrow[@]}"
}

test_a_finding_whose_case_is_unsupported_is_not_fixed() {
    BUGS='Neg any add-one' toy_fuzz 1 --cases 30
    BUGS='Neg any lack' toy_fuzz 1 --cases 60
    json '.verdicts.pass > 0 and (.findings | map([.status, .standing]) == [["open", "pending"]])'
    toy_fuzz 0 --cases 30
    json '.findings[0].status == "fixed"'
}

test_a_finding_is_rerun_whatever_its_file_or_its_backend_is_called() {
    export BUGS='Neg any add-one'
    toy_fuzz 1 --cases 30 -o night
    local only_abs=(fuzz --ops abs --dtypes int32 --cases 30 -o night)
    gzip night/findings/*
    toy 1 "${only_abs[@]}"
    mv night/findings/* night/findings/my-bug.json.gz
    toy 1 "${only_abs[@]}"
    ew 1 "${only_abs[@]}" -b "$PWD/toy.so" --json
    json '.findings | length == 1'
    mv night/findings night/elsewhere
    ln -s nowhere night/findings
    toy 2 "${only_abs[@]}"
}

test_a_hang_that_never_repeats_is_a_flaky_timeout() {
    BUGS='Neg any hang-once' toy_fuzz 1 --cases 30 --timeout 1s
    json '.verdicts.timeout == 1 and (.findings | map([.verdict, .flaky]) == [["timeout", true]])'
}

test_a_case_has_one_time_limit_however_many_phases_it_reports() {
    toy_case endless neg
    BUGS='Neg any spin' toy 1 replay cases --timeout 200ms
    json '.results[0].verdict == "timeout"'
}

test_a_kill_is_named_and_is_the_compilers_only_if_it_repeats() {
    toy_case neg neg
    BUGS='Neg any killed-once' toy 0 replay cases
    has err "killed from outside or ran out of memory"
    BUGS='Neg any killed' toy 1 replay cases
    json '.results[0] | .verdict == "crash" and (.message | contains("killed from outside"))'
}

test_a_new_folder_gets_a_random_seed_and_keeps_it() {
    ew 0 fuzz --cases 2 -o one --json
    local seed
    seed=$(jq .seed out)
    has err "seed $seed"
    ew 0 fuzz --cases 2 -o one --json
    json ".seed == $seed"
    json ".next == {\"seed $seed shard 0/1\": 4}" one/campaign.state
    ew 0 fuzz --cases 2 -o other --json
    json ".seed != $seed"
}

test_the_summary_says_where_the_time_went() {
    BUGS='Neg any add-one' toy_fuzz 1 --cases 30
    json '.time | has("run") and has("confirm") and has("reduce") and add > 0'
    has err "Time: " "% triage"
}

run_toy_tests
