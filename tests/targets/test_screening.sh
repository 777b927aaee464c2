#!/bin/bash
# Inductor's cases with their C++ in one file.
source tests/targets/common.sh

test_each_case_of_a_screened_pack_gets_the_verdict_that_it_has_alone() {
    local cases=("$founding/empty-write-at-run-time.json" "$conformance/abs.write.json.gz"
        "$root"/corpus/findings/inductor.{sum-as-bool,uint8-mask,remainder-of-infinity}.json)
    ew 0 reach "${cases[@]}" -b inductor --pack 5 --json
    json '[.. | .verdicts? | objects][0] | .pass == 2 and .error == 2 and .["wrong-value"] == 1'
}

run_tests
