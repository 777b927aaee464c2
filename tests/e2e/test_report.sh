#!/bin/bash
# `report`, as far as it shows without a browser: tests/browser has the rest.
source tests/e2e/common.sh
source tests/e2e/hostile.sh
source tests/e2e/many_findings.sh

find_wrong_value() {
    ew 1 fuzz --seed 0 --inject empty-write-last-index --stop-at-first --no-steer -j 1 -o "$1" --json
    id=$(jq -r '.findings[0].id' out)
}

test_the_headline_follows_the_latest_run() {
    find_wrong_value night
    ew 0 report night --json
    json '.report == "night/report.html" and .findings[0].status == "new"'
    has night/report.html ">1 new finding</h1>" "id='$id'" "<mark>" "setitem, in place" \
        "not a real bug" "replay night/findings/$id.json -b cpu --inject empty-write-last-index"
    ew 0 fuzz --seed 0 --cases 3 -o night
    ew 0 report night
    has night/report.html ">Nothing new</h1>" "<b>1</b>newly fixed"
    lacks night/report.html "class='bug' href"
    ew 1 fuzz --seed 0 --inject empty-write-last-index --cases 1 -o night
    ew 0 report night
    has night/report.html ">1 finding came back</h1>" "class='bug' href='#b0.setitem.empty'"
}

# Usage: edit FILE FILTER
edit() {
    jq "$2" "$1" >edited
    mv edited "$1"
}

test_findings_are_ranked() {
    find_wrong_value night
    make_many night "$id" 20
    edit night/findings/000000000007.json '.finding.flaky = true'
    edit night/findings/000000000002.json '.finding.reduced = false'
    edit night/findings/000000000009.json '.finding.planted = "a-fault"'
    edit night/campaign.state '.findings[0].news = "fixed"'
    ew 0 report night
    grep -oP "<article class='finding' id='0*\K[0-9]+" night/report.html | xargs >out
    # New, come back, open and fixed; in each, wrong values, a crash, a timeout and an error.
    [[ $(<out) == "19 7 3 11 15 14 2 18 6 10 17 13 1 5 9 0 4 12 8 16" ]] || fail "out of order:"
}

test_the_difference_gives_the_index_of_each_wrong_element() {
    find_wrong_value night
    edit "night/findings/$id.json" '.finding.difference |= (.first = 160 | .wrong = [163, 199] |
        .expected = {type: "int64[5, 1, 40]", count: 200, row_length: 40, elements: [range(40) | "e\(.)"]} |
        .got = (.expected | .elements[] |= "g" + .[1:]))'
    ew 0 report night
    grep "^<tr><th scope='row'>" night/report.html | sed 's/<[^>]*>/ /g' | xargs >out
    has out "int64[5, 1, 40] [4, 0, 3] e3 g3 [4, 0, 39] e39 g39"
    edit "night/findings/$id.json" '.finding.difference |= ((.expected, .got).type = "int64[0, -1]")'
    ew 0 report night
    has night/report.html "<th scope='row'>163</th>"
}

test_a_night_in_which_nothing_ran_is_not_reassuring() {
    ew 2 fuzz --cases 1 -b torch-eager:python=/bin/false -o night
    ew 0 report night
    has night/report.html "no case passed" "did not finish"
}

test_text_stays_text() {
    find_wrong_value night
    make_hostile night
    ew 0 report night
    has night/report.html "&lt;img src=x"
    lacks night/report.html "<img"
    lacks night/report.html $'\033'
    ew 0 merge night -o joined
    lacks out $'\033'
}

test_what_cannot_be_reported_is_an_error() {
    mkdir empty thesis
    touch thesis/draft.txt
    local folder
    for folder in missing empty thesis; do
        ew 2 report $folder
        [[ ! -e $folder/report.html ]]
    done
    ew 0 fuzz --seed 0 --cases 1 -o night
    echo '{' >night/findings/0123456789ab.json
    ew 2 report night
    has night/report.html "Left out: night/findings/0123456789ab.json"
}

run_tests
