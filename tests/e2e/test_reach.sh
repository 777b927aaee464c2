#!/bin/bash
# `reach`, and a folder's record of rewrites, as far as that needs no outside compiler.
source tests/e2e/common.sh
source tests/e2e/hostile.sh

# Usage: make_shard DIR RUN; a campaign in which 3 of 10 cases have woken a rewrite.
make_shard() {
    ew 0 fuzz --cases 5 -j 1 -o "$1"
    jq -n --arg run "$2" --arg name "pattern $hostile"$'\e[2J' '{edgewise_reach: 1, runs: [{
        backend: "other", run: $run, started: 1, cases: 10, compiled: 10, compiles: 15,
        reached: {($name): 3}, listed: {($name): "", "pattern gap": "", "pattern gpu": $name}}]}' \
        >"$1/campaign.reach"
}

test_a_backend_without_rewrites_says_so() {
    ew 0 reach "$founding" -b cpu
    has out "on cpu: it reports no rewrites"
    ew 0 fuzz --cases 20 -j 1 --json
    json '.reach == []'
    [[ ! -e campaign/campaign.reach && ! -e campaign/campaign.feedback ]]
}

test_reach_judges_nothing_but_refuses_what_it_cannot_run() {
    ew 2 reach "$founding"
    has err "reach needs -b"
    echo '{' >broken.json
    ew 2 reach "$founding" broken.json -b cpu --json
    has err broken.json
    json '.reach[0].cases > 0'
}

test_merged_rewrites_count_once_and_stay_text() {
    make_shard a one
    make_shard b two
    for _ in first again; do
        ew 0 merge a b -o all --json
        json '.reach[0] | .cases == 20 and .compiles_per_case == 1.5 and
            (.kinds[0] | .reached[0].cases == 6 and .gaps == ["gap"] and .total == 3)'
    done
    has err "at 1.50 compiles or exports a case" "1 of 3 reached, 1 out of scope, 1 gap: gap"
    ew 0 report all
    has all/report.html "1 of 3 reached" "&lt;img src=x"
    lacks all/report.html "<img src=x"
    lacks all/report.html $'\e'
}

test_a_damaged_file_is_named_and_loses_no_finding() {
    ew 1 fuzz --inject mask-as-index --seed 0 --stop-at-first -j 1 -o night
    json '.backends[0].wasted > 0' night/campaign.feedback
    echo '{"edgewise_re' >night/campaign.reach
    echo '[]' >night/campaign.feedback
    ew 2 merge night -o all --json
    has err "night/campaign.reach is damaged" "night/campaign.feedback is damaged"
    json '.findings | length == 1'
    ew 2 report night
    has night/report.html "campaign.reach is damaged"
    ew 1 fuzz --inject mask-as-index --cases 5 -j 1 -o night --json
    has err "night/campaign.reach is damaged" "night/campaign.feedback is damaged"
    json '.findings | length == 1'
    rm -f night/campaign.{reach,feedback}
    ew 0 merge night -o all
}

run_tests
