#!/bin/bash
# `fuzz`: its limits, its folder, and how it ends.
source tests/e2e/common.sh

# Starts a campaign without a limit, and waits for its first finding.
start_campaign() {
    "$edgewise" fuzz --seed 0 -j 2 --inject mask-as-index -o "$PWD/night" --json >night.out 2>night.err &
    campaign=$!
    trap 'kill -9 $campaign 2>/dev/null || true' EXIT
    await grep -q '^found' night.err
}

# Every process of a campaign has the command line of the first. The brackets keep grep's own out.
none_left() {
    ! grep -qsa "$PWD/[n]ight" /proc/[0-9]*/cmdline
}

test_a_clean_campaign_runs_exactly_its_cases() {
    for jobs in 1 3; do
        ew 0 fuzz --seed 0 --cases 101 -j $jobs -b cpu -b reference --engine random -o "j$jobs" --json
        json '.cases == 101 and .verdicts.pass == 202 and .findings == [] and .seconds > 0'
    done
    ew 0 fuzz --seed 0 --cases 5 --profile bool --dtypes bool,int8
    has out "5 cases" "0 divergences"
    lacks err $'\r'
    [[ -e campaign/campaign.state ]]
}

test_time_ends_a_campaign() {
    ew 0 fuzz --seed 0 --time 200ms --json
    json ".cases > 0 and .seconds >= 0.2 and .jobs == $(env -u OMP_NUM_THREADS nproc)"
}

test_shards_and_resumed_runs_make_up_the_whole() {
    local flags=(--inject mask-as-index --seed 3 --no-steer --json)
    local sum='[(map(.cases) | add), (map(.verdicts.error) | add), ([.[].findings[].id] | unique)]'
    ew 1 fuzz "${flags[@]}" --cases 91 -j 1 -o whole
    jq -s "$sum" out >expected
    for shard in 0 1; do
        ew 1 fuzz "${flags[@]}" --cases 91 --shard $shard/2 -o "shard$shard"
        cat out >>shards
    done
    jq -s "$sum" shards | diff - expected

    ew 1 fuzz "${flags[@]}" --cases 40 -o resumed
    cp out runs
    sha256sum resumed/findings/* >sums
    ew 1 fuzz "${flags[@]}" --cases 51 -o resumed
    json '.total_cases == 91 and (.findings[0] | (.new | not) and .total_count > .count)'
    jq -s "$sum" runs out | diff - expected
    sha256sum --check sums

    ew 0 fuzz --seed 0 --cases 5 -o resumed --json
    json '.findings | length > 0 and all(.count == 0)'
    ew 1 replay resumed --inject mask-as-index
}

test_a_finding_whose_case_no_longer_fails_gets_a_new_one() {
    ew 1 fuzz --seed 0 --inject mask-as-index --stop-at-first -j 1 --json
    local file
    file=$(jq -r '.findings[0].case' out)
    jq --slurpfile old "$file" '.finding = $old[0].finding' "$founding/empty-read.json" >stale
    cp stale "$file"
    ew 1 fuzz --seed 0 --inject mask-as-index --stop-at-first -j 1 --json
    json '.findings[0].status == "open"'
    ew 1 replay "$file" --inject mask-as-index
    cmp stale campaign/superseded/*
}

test_only_its_own_folder_is_used() {
    mkdir mine
    touch mine/thesis.txt
    ew 2 fuzz --cases 1 -o mine
    has err "not a campaign folder"
    [[ $(ls -A mine) == thesis.txt ]]
    ew 2 fuzz --cases 1 -o mine/thesis.txt

    ew 0 fuzz --seed 0 --cases 1
    json '.edgewise_campaign == 2' campaign/campaign.state
    echo '{"edgewise_campaign": 3}' >campaign/campaign.state
    ew 2 fuzz --cases 1
    has err "format version 3"
    json '. == {edgewise_campaign: 3}' campaign/campaign.state
    echo '{"edgewise_camp' >campaign/campaign.state
    ew 2 fuzz --cases 1
    has err damaged
}

test_a_backend_that_cannot_start_yields_no_finding() {
    ew 2 fuzz --cases 5 -b torch-eager:python=/bin/false --json
    json '(.error | contains("torch-eager")) and (.findings // []) == []'
}

test_an_interrupt_ends_with_the_summary() {
    start_campaign
    ew 2 fuzz --cases 1 -o night
    has err "in use"
    kill -INT "$campaign"
    exits 1 wait "$campaign"
    json '.interrupted and .cases > 0 and (.findings | length > 0)' night.out
    none_left
}

test_kill_9_loses_nothing_and_leaves_nobody() {
    start_campaign
    exits 1 none_left
    kill -9 "$campaign"
    exits 137 wait "$campaign"
    await none_left
    ew 1 replay "night/findings/$(awk '/^found/ { print $2; exit }' night.err).json" \
        --inject mask-as-index
    ew 0 fuzz --seed 0 --cases 5 -o night
}

test_a_terminal_gets_a_live_line_and_no_unwanted_colour() {
    local command
    command="$(printf %q "$edgewise") fuzz --seed 0 --time 0.3"
    exits 0 env SHELL=/bin/bash TERM=xterm NO_COLOR= script -qec "$command" /dev/null
    has out $'\r0:00 of 0:01 | ' $'\033[32m0 divergences'
    exits 0 env SHELL=/bin/bash TERM=xterm NO_COLOR=1 script -qec "$command" /dev/null
    lacks out $'\033[32m'
}

test_the_status_tells_backends_apart_and_fits_the_terminal() {
    local command
    command="$(printf %q "$edgewise") fuzz --seed 0 -b cpu -b reference --inject mask-as-index --no-steer"
    exits 1 env SHELL=/bin/bash TERM=xterm script -qec "$command --cases 30 --time 1h" /dev/null
    has out " left | " "  cpu        30 cases, " " | 1 finding | " "  reference  30 cases, " \
        " | 0 findings | 30 pass"
    exits 1 env SHELL=/bin/bash TERM=xterm script -qec "stty cols 30; $command --cases 30" /dev/null
    # Each live line ends in one of two sequences that erase what is left of the last frame.
    tr '\r' '\n' <out | sed -n 's/\x1b\[[KJ].*//p' >live
    [[ -s live ]]
    exits 1 grep '.\{30\}' live
}

run_tests
