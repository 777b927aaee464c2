#!/bin/bash
# What the first release wrote, or was given, still opens and works.
source tests/e2e/common.sh

released=$root/tests/fixtures/release-1
wrong=a3f5e5c698d4 error=7047b01f062a fixed=baf556965d2f

# Usage: keeps_findings VIEW; `out` lists each finding under its id or an alias, and VIEW of it is as
# that release reported it.
keeps_findings() {
    jq -e --slurpfile old "$released/campaign.json" "def view: $1;"'
        (.findings | map({(.id, .aliases[]): view}) | add) as $now |
        (.findings | length) == 3 and all($old[0].findings[]; view == $now[.id])' out >/dev/null ||
        fail "the findings differ in $1"
}

whole='[.backend, .verdict, .message, .total_count, .first_seen, .last_seen, .fixed, .status == "fixed"]'

test_the_findings_replay() {
    cp -r "$released/campaign" .
    ew 0 replay campaign --json
    json '.verdicts.pass == 3'
    ew 1 replay "campaign/findings/$wrong.json" --inject floor-divide-truncates --json
    json '.results[0].verdict == "wrong-value"'
    ew 1 replay "campaign/findings/$error.json" --inject mask-as-index --json
    json '.results[0].verdict == "error"'
}

test_the_campaign_is_reported_and_left_as_it_is() {
    cp -r "$released/campaign" .
    ew 0 report campaign --json
    keeps_findings "$whole + [.status]"
    json '.cases == 80 and .verdicts.pass == 56'
    has campaign/report.html "38 failing cases" "$wrong" "$error" "$fixed"
    diff -r -x report.html "$released/campaign" campaign
}

test_the_campaign_merges_once_and_is_left_as_it_is() {
    cp -r "$released/campaign" .
    ew 0 merge campaign campaign -o joined
    ew 0 merge campaign -o joined --json
    keeps_findings "$whole"
    json '.cases == 80'
    diff -r "$released/campaign" campaign
}

test_the_campaign_resumes() {
    cp -r "$released/campaign" .
    local flags=(--ops neg --dtypes int64 --seed 1 --cases 10 -j 1 -o campaign --json)
    local statuses='.findings | map({(.id, .aliases[]): .status}) | add'
    ew 1 fuzz "${flags[@]}" --inject floor-divide-truncates
    keeps_findings '[.backend, .verdict, .total_count, .first_seen, .fixed]'
    json ".total_cases == 90 and ($statuses |
        [.[\"$wrong\", \"$error\", \"$fixed\"]] == [\"open\", \"open\", \"fixed\"])"
    ew 1 fuzz "${flags[@]}" --inject mask-as-index
    keeps_findings '[.backend, .verdict, .total_count, .first_seen]'
    json "$statuses | [.[\"$wrong\", \"$error\", \"$fixed\"]] == [\"fixed\", \"open\", \"come-back\"]"
}

test_the_cases_pass() {
    ew 0 gate "$released"/{cases,failing} -b cpu -b reference --json
    json '.verdicts.pass == 12'
}

test_known_errors_are_still_known() {
    cp -r "$released"/{cases,failing,issues.known} .
    ew 0 gate cases failing/mask-as-index.json --known issues.known --inject mask-as-index --json
    json '.results[-1] | .standing == "known" and (.known | .reason == "Masks are refused" and
        .link == "https://example.org/issues/1" and (.says | startswith("index: takes")))'
    ew 0 gate cases --known issues.known -b cpu:disable=fuse --inject mask-as-index --fuzz 60s \
        --ops getitem --dtypes int64,bool --seed 1 --cases 40 -j 1 --json
    json '.fuzz.findings | map(.standing) == ["known"]'
}

test_an_update_keeps_the_comment_the_reasons_and_the_links() {
    cp -r "$released"/{cases,failing,issues.known} .
    cp failing/cast-pair-cancelled.json failing/new.json
    ew 0 gate cases failing/{cast-pair-cancelled,new}.json --known issues.known \
        --inject cast-pair-cancelled --update-known --json
    json '.updated | .added == 1 and .removed == 0'
    has issues.known '# Reviewed for the first release.' "finding:$wrong" "finding:$error" \
        'The casts cancel  https://example.org/issues/2' 'says="index: takes' \
        'Masks are refused  https://example.org/issues/1'
}

test_old_entries_for_wrong_results_have_changed_until_they_are_pinned() {
    cp -r "$released"/{cases,failing,issues.known} .
    local flags
    for flags in "failing/cast-pair-cancelled.json --inject cast-pair-cancelled" \
        "--inject floor-divide-truncates --fuzz 1h --cases 40 --seed 1 -j 1 --ops floor_divide,neg --dtypes int64"; do
        read -ra flags <<<"$flags"
        ew 1 gate cases "${flags[@]}" --known issues.known --json
        json 'any(.failures[]; .standing == "changed")'
        has err "--update-known pins that"
        ew 0 gate cases "${flags[@]}" --known issues.known --update-known
        ew 0 gate cases "${flags[@]}" --known issues.known
    done
    has issues.known 'The casts cancel  https://example.org/issues/2'
}

test_what_is_pinned_in_an_old_folder_holds_in_a_new_one() {
    cp -r "$released"/{campaign,cases,failing,issues.known} .
    local flags=(--inject floor-divide-truncates --ops "floor_divide,neg" --dtypes int64 --seed 1 --cases 40
        -j 1 --known issues.known)
    ew 0 fuzz "${flags[@]}" -o campaign --update-known
    ew 0 fuzz "${flags[@]}" -o campaign
    ew 0 fuzz "${flags[@]}" -o new
}

test_the_c_plugin_builds_with_its_header_and_its_bug_is_found() {
    cc -shared -fPIC -o libmine.so "$released/c-plugin/mine.c" -lm
    ew 1 fuzz -b ./libmine.so --ops abs,floor,round --dtypes float32 --seed 0 --cases 3000 -j 1 --json
    json '.verdicts.pass > 0 and (.findings | map(.title) == ["round returns wrong values"])'
}

run_tests
