#!/bin/bash
# A campaign folder over many runs: reruns, aliases, older formats, `merge` and `--known`.
source tests/e2e/common.sh

planted=(--inject mask-as-index --seed 0 --no-steer -j 1 --json)
old_id=aaaaaaaaaaaa

# Usage: find_it DIR [FLAG]...; leaves the finding's id in `id`.
find_it() {
    ew 1 fuzz "${planted[@]}" --cases 30 -o "$@"
    json '.findings | length == 1'
    id=$(jq -r '.findings[0].id' out)
}

# Usage: edit FILE FILTER
edit() {
    jq "$2" "$1" >edited
    mv edited "$1"
}

# Usage: age DIR; makes the finding `id` one that an earlier grouping has named `old_id`.
age() {
    edit "$1/findings/$id.json" ".finding.id = \"$old_id\" | .finding.signature = \"0|cpu|other\""
    mv "$1/findings/$id.json" "$1/findings/$old_id.json"
    sed -i "s/$id/$old_id/g" "$1/campaign.state"
}

test_a_finding_is_new_then_open_then_fixed_and_comes_back() {
    find_it night
    json '.findings[0] | .status == "new" and .new and (.first_seen.date | fromdate > 1e9)'
    local first
    first=$(jq -c '.findings[0].first_seen' out)

    # No new case can fail here, so it is the stored one that does.
    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o night
    has err "still open $id"
    json ".findings[0] | .status == \"open\" and (.new | not) and .count == 0"

    ew 0 fuzz --seed 0 --cases 1 -o night --json
    has err "fixed $id"
    json '.findings[0] | .status == "fixed" and (.fixed.version | contains("cpu"))'
    ew 0 fuzz --seed 0 --cases 1 -b reference -o night --json
    lacks err Rerunning

    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o night
    has err "come back $id"
    json ".findings[0] | .status == \"come-back\" and .came_back.date and .first_seen == $first"
    json '.findings[0].checks | map(.fails) == [true, true, false, true]' night/campaign.state
}

test_a_finished_reduction_keeps_the_id_and_renews_the_title() {
    find_it night
    local title rough=night/findings/$old_id.json
    title=$(jq '.findings[0].title' out)
    age night
    edit "$rough" '.finding.title = "of a larger program" | .finding.reduced = false'
    mkdir -p night/pending
    jq --arg id $old_id '.pending = (.finding | {verdict, message, phase, backend, version, planted,
        run: "0000000000000000", finding: $id}) | del(.finding, ..|nulls)' "$rough" \
        >night/pending/8-0001-error-0000-$old_id.json
    ew 1 triage night --inject mask-as-index -j 1 --json
    json ".finding | .reduced and .title == $title" night/findings/*.json
}

test_a_finding_with_another_signature_keeps_its_id_as_an_alias() {
    find_it night
    local count
    count=$(jq '.findings[0].count' out)
    age night
    echo "cpu error finding:$old_id on its way" >ids.known
    echo "cpu error night/findings/$old_id.json on its way" >paths.known
    ew 0 fuzz "${planted[@]}" --cases 30 -o night --known ids.known
    json ".findings | length == 1 and (.[0] | .id == \"$id\" and .aliases == [\"$old_id\"] and
        (.new | not) and .known and .status == \"open\" and .count > 0 and
        .total_count == .count + $count)"
    [[ $(ls night/findings) == "$id.json" ]]
    ew 0 fuzz "${planted[@]}" --cases 1 -o night --known paths.known
}

test_a_case_that_now_fails_in_another_way_is_another_finding() {
    local wrong=(--inject empty-write-last-index --seed 0 --no-steer -j 1 --json -o night)
    ew 1 fuzz "${wrong[@]}" --stop-at-first
    id=$(jq -r '.findings[0].id' out)
    age night
    edit "night/findings/$old_id.json" '.finding.verdict = "error"'
    echo "cpu error finding:$old_id on its way" >old.known
    ew 1 fuzz "${wrong[@]}" --cases 1 --ops add --known old.known
    json "[.findings[] | {(.id): .status}] | add == {\"$old_id\": \"fixed\", \"$id\": \"new\"}"
}

# As on a night when the compiler is broken, and gives every case the same error.
test_a_failure_in_front_neither_fixes_nor_joins_the_findings_behind_it() {
    find_it night
    local verdict digit=0 other
    for verdict in error error crash wrong-value; do
        other=$old_id$((++digit))
        other=${other:1}
        jq ".finding += {id: \"$other\", verdict: \"$verdict\", message: \"bug $digit of its own\"} |
            .finding.signature += \"$digit\"" "night/findings/$id.json" >"night/findings/$other.json"
        echo "cpu $verdict finding:$other on its way" >>old.known
    done
    rm "night/findings/$id.json"
    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o night --known old.known
    json ".findings | length == 5 and all(.aliases == []) and
        all(.status == if .id == \"$id\" then \"new\" else \"open\" end)"
    has err "cannot tell about $other"
    [[ $(grep -c "^found $id" err) == 1 ]]
    ew 0 fuzz --seed 0 --cases 1 -o night --json
    json '.findings | length == 5 and all(.status == "fixed")'
}

test_a_pass_fixes_no_finding_that_it_cannot_speak_for() {
    local change
    for change in '1.message += "\nOnly the instrumented build shows this"' \
        '0.flaky = true | .finding.repeats = 0' '0.backend = "cuda"'; do
        rm -rf night
        find_it night
        edit "night/findings/$id.json" ".finding${change:1}"
        ew "${change:0:1}" fuzz --cases 1 -o night --json
        json '.findings[0].status == "open"'
    done
    has "$root/harness/engines/instrumented.c" "Only the instrumented build shows this"
}

test_a_flaky_finding_that_fails_in_other_words_still_fails() {
    find_it night
    edit "night/findings/$id.json" \
        '.finding += {flaky: true, message: "other words"} | .finding.signature += " other"'
    mv "night/findings/$id.json" "night/findings/$old_id.json"
    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o night
    json ".findings | length == 1 and .[0].id == \"$old_id\""
}

# Usage: move_to_cc DIR LINE; puts the finding on `backend`, whose C compiler runs the line first.
move_to_cc() {
    printf '#!/bin/sh\ncase "$*" in *version*) ;; *) %s ;; esac\nexec cc "$@"\n' "$2" >compiler
    chmod +x compiler
    backend=cpu-cc:cc=$PWD/compiler
    edit "$1/findings/$id.json" ".finding.backend = \"$backend\""
}

test_an_interrupt_before_the_open_findings_are_rerun_is_no_success() {
    find_it night
    move_to_cc night "touch '$PWD/compiling'; exec sleep 60"
    "$edgewise" fuzz --seed 0 -b "$backend" -j 1 -o night --json >night.out 2>night.err &
    local campaign=$!
    await test -e compiling
    kill -TERM "$campaign"
    exits 2 wait "$campaign"
    json '.interrupted and (.error | contains("rerun")) and .findings[0].status == "open"' night.out
}

test_only_what_the_known_file_lists_is_accepted() {
    find_it night
    echo "cpu error finding:$id on its way" >right.known
    ew 0 fuzz "${planted[@]}" --cases 30 -o fresh --known right.known
    json '.findings[0] | .known and .count > 0'
    local line
    for line in "cpu crash finding:$id" "cuda error finding:$id" "cpu error finding:$old_id" \
        "cpu error finding:$id says=\"something else\""; do
        echo "$line on its way" >wrong.known
        ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o night --known wrong.known
    done
    ew 2 fuzz --cases 1 -o other --known missing.known
    [[ ! -e other ]]
}

test_a_folder_of_format_1_is_refused_with_the_way_out() {
    cp -r "$root/tests/fixtures/release-1/campaign" night
    echo '{"edgewise_campaign": 1, "cases": 60}' >night/campaign.state
    cp -r night before
    local command
    for command in 'fuzz --cases 1 -o night' 'report night' 'merge night -o joined'; do
        # shellcheck disable=SC2086 # its words
        ew 2 $command
        has err "night/campaign.state has format version 1" "remove it"
        diff -r before night
    done
    rm night/campaign.state
    ew 0 report night --json
    json '.findings | length == 3'
}

test_two_merged_shards_make_the_unsharded_run() {
    local fault view='[.cases, .verdicts, (.findings | map([.id, .total_count]))]'
    for fault in mask-as-index empty-write-crash; do
        local flags=(--inject "$fault" --seed 7 --cases 151 --no-steer --json)
        ew 1 fuzz "${flags[@]}" -j 1 -o "$fault/whole"
        jq "$view" out >expected
        ew 1 fuzz "${flags[@]}" -j 2 --shard 0/2 -o "$fault/0"
        ew 1 fuzz "${flags[@]}" -j 1 --shard 1/2 -o "$fault/1"
        ew 0 merge "$fault/0" "$fault/1" -o "$fault/all" --json
        jq "$view" out | diff - expected
        json 'all(.findings[]; .status == "new")'
    done
    ew 1 replay "$(jq -r '.findings[0].case' out)" --inject "$fault"

    cp -r "$fault/all" before
    ew 0 merge "$fault/1" "$fault/all" "$fault/0" "$fault/1" -o "$fault/all"
    diff -r before "$fault/all"
    ew 0 fuzz --seed 7 --cases 9 -o "$fault/all"
    json '.next["seed 7 shard 0/1"] == 160' "$fault/all/campaign.state"
}

test_copies_of_a_folder_merge_without_counting_their_past_twice() {
    find_it all
    cp -r all a
    cp -r all b
    ew 1 fuzz "${planted[@]}" --cases 10 --shard 0/2 -o a
    ew 1 fuzz --inject empty-write-crash --no-steer --stop-at-first -j 1 --seed 1 -o b --json
    local cases
    cases=$(jq '.cases + 35' out)
    ew 0 merge a b -o all --json
    # The later word on the first finding is that of b, which does not have its fault.
    json ".cases == $cases and (.findings | map(.status) | sort == [\"fixed\", \"new\"])"
    ew 1 fuzz "${planted[@]}" --cases 2 --shard 0/2 -o a
    ew 0 merge a -o all --json
    json ".cases == $cases + 1 and (.findings | map(.status) | sort == [\"come-back\", \"open\"])"
}

test_a_merge_into_one_of_its_sources_keeps_the_news_of_that_one() {
    find_it a --shard 0/2
    ew 0 fuzz --seed 0 --cases 10 -j 1 --shard 1/2 -o b
    cp -r a yesterday
    ew 0 merge a b -o a --json
    json '.cases == 20 and .findings[0].status == "new"'
    ew 0 report a
    has a/report.html ">1 new finding</h1>" ": 20 cases on cpu"

    edit yesterday/campaign.state '(.since, (.runs[] | .started, .ended)) -= 86400000'
    ew 0 merge yesterday b -o yesterday --json
    json '.findings[0].status == "open"'
}

test_a_run_merged_while_under_way_keeps_its_news_when_merged_again() {
    find_it night
    cp -r night early
    edit early/campaign.state '.runs[0] += {finished: false, cases: 20}'
    ew 0 merge early -o all
    ew 0 merge night -o all --json
    json '.cases == 30 and .findings[0].status == "new"'
}

test_one_shard_does_not_fix_what_fails_in_another_on_the_same_version() {
    find_it a
    cp -r a b
    jq --slurpfile old "a/findings/$id.json" '.finding = $old[0].finding' \
        "$founding/empty-read.json" >"b/findings/$id.json"
    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o a
    ew 0 fuzz "${planted[@]}" --cases 1 --ops add -o b
    json '.findings[0].status == "fixed"'
    ew 0 merge a b -o ab --json
    json '.findings[0].status == "open"'
    ew 0 merge b a -o ba --json
    json '.findings[0].status == "open"'
    ew 1 replay ba --inject mask-as-index

    local change
    for change in '.version = "a later one"' '.at += 86400000'; do
        rm -rf later
        cp -r b later
        edit later/campaign.state ".findings[0].checks[-1]$change"
        ew 0 merge a later -o later/all --json
        json '.findings[0].status == "fixed"'
    done
}

test_a_campaign_joins_merged_findings_that_turn_out_to_be_one() {
    find_it old
    age old
    find_it young
    ew 0 merge old young -o all
    ew 1 fuzz "${planted[@]}" --cases 1 --ops add -o all
    json ".findings | length == 1 and .[0].id == \"$id\" and .[0].aliases == [\"$old_id\"]"
}

test_merge_takes_what_it_can_and_says_what_it_could_not() {
    find_it good
    mkdir good/corpus empty thesis
    touch thesis/draft.txt
    cp "$founding/empty-read.json" good/corpus/case-0123456789abcdef
    ew 2 merge good
    ew 2 merge empty lost -o all
    [[ ! -e all ]]
    ew 2 merge good -o thesis
    ew 2 merge lost good thesis empty -o all --json
    has err lost thesis
    json '.error and .cases == 30 and (.findings | length == 1)'
    diff -r good/corpus all/corpus
    ew 0 merge good empty -o all
    echo '{' >"good/findings/$old_id.json"
    ew 2 merge good -o all
    has err "$old_id.json"
}

test_a_damaged_finding_keeps_its_history_and_a_removed_one_is_forgotten() {
    find_it night
    mv "night/findings/$id.json" kept
    echo '{' >"night/findings/$id.json"
    ew 2 fuzz --cases 1 -o night --json
    has err "$id.json"
    json '.error and .cases == 1'
    json '.findings | length == 1' night/campaign.state
    rm "night/findings/$id.json"
    ew 0 fuzz --seed 0 --cases 1 -o night
    json '.findings == []' night/campaign.state
}

# Usage: fuzz_cramped FLAG...; a limit on the size of files makes a write fail part of the way, as a
# full disk does. There is room for a small finding, but not for the state of several runs.
fuzz_cramped() {
    (
        trap '' XFSZ
        ulimit -f 1
        "$edgewise" fuzz "$@" 2>&1
    ) | cat >out
    [[ ${PIPESTATUS[0]} == 2 ]]
    has out "cannot write"
}

test_a_full_disk_loses_nothing() {
    find_it night
    find_it night
    find_it night
    cp -r night before
    fuzz_cramped --seed 0 --inject empty-write-crash --cases 200 -o night
    diff -r before night
}

run_tests
