#!/bin/bash
# The shell steps of the workflows for GitHub Actions. Copies stand in for the cache and artifacts.
source tests/e2e/common.sh

# Usage: script_of WORKFLOW NAME; the `run` of the first step with that name.
script_of() {
    awk -v name="      - name: $2" '
        $0 == name { inside = 1; next }
        inside && /^ ? ? ? ? ? ?[^ ]/ { exit }
        inside && sub(/^        run: \|?/, "") { running = 1 }
        running' "$root/docs/examples/github/$1.yml"
}

# Usage: step CODE WORKFLOW NAME; with the shell options that a runner gives to `shell: bash`.
step() {
    local script
    script=$(script_of "$2" "$3")
    [[ -n $script ]] || fail "$2 has no step $3"
    # The gate would draw a seed of its own.
    exits "$1" bash --noprofile --norc -eo pipefail -c "${script/--fuzz/--seed 0 --fuzz}"
}

# Usage: start_job WORKFLOW
start_job() {
    export EDGEWISE_SOURCE=$root BACKEND=cpu KNOWN=$PWD/edgewise.known FUZZ_TIME=1s \
        RUNNER_TEMP=$PWD/temp GITHUB_PATH=$PWD/path GITHUB_STEP_SUMMARY=$PWD/summary \
        GITHUB_RUN_ID=21474836470
    touch "$KNOWN" "$GITHUB_STEP_SUMMARY"
    step 0 "$1" "Install edgewise"
    PATH=$(<"$GITHUB_PATH"):$PATH
    step 0 "$1" "Install the compiler"
}

# Usage: run_shard INDEX FOLDER; the folder gets its artifact.
run_shard() (
    mkdir -p "job$1" "$2"
    cd "job$1"
    [[ ! -e ../cached ]] || cp -r ../cached campaign
    SHARD=$1/4 step 0 nightly Fuzz
    step 0 nightly "Pack the shard"
    mv shard.tar.gz "../$2"
)

test_the_gate_passes_and_then_fails_on_a_fixed_issue() {
    start_job gate
    step 0 gate Gate
    xmllint --noout gate.xml
    printf 'edgewise-known 1\ncpu error @corpus/founding/mask-read.json\n' >"$KNOWN"
    step 1 gate Gate
    has summary mask-read.json
}

test_a_night_outlives_a_lost_shard_and_the_next_one_goes_on() {
    start_job nightly
    run_shard 0 shards/shard-0
    run_shard 1 shards/shard-1
    # A job that failed before its campaign began has packed nothing.
    step 2 nightly "Pack the shard"
    mkdir shards/shard-2
    mv shard.tar.gz shards/shard-2
    step 2 nightly Merge
    step 0 nightly Report
    has summary shard-2
    json '.runs | length == 2' campaign/campaign.state
    has campaign/report.html "Nothing new"

    cp -r campaign cached
    rm -r shards job?
    GITHUB_RUN_ID=21474836471 run_shard 3 shards
    step 0 nightly Merge
    json '.runs | length == 3' campaign/campaign.state
}

run_tests
