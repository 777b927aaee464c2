#!/bin/bash
# Kills campaigns with SIGKILL at random moments. KILL_SEED chooses the delays.
source tests/e2e/common.sh

KILLS=50
faults=(mask-as-index empty-write-crash empty-write-last-index bool-bit-packed)

# Every process of a campaign has the command line of the first. The brackets keep grep's own out.
none_left() {
    ! grep -qsa "$PWD/[n]ight" /proc/[0-9]*/cmdline
}

# Usage: kill_campaign DIR ROUND. The delay starts at one of three points, so that kills fall in the
# start, the rerun, reductions and writes, however fast this machine is.
kill_campaign() {
    local marks=('' '^Fuzzing' '^found') campaign
    : >log
    "$edgewise" fuzz -j 2 --seed "$2" --inject "${faults[RANDOM % 4]}" -o "$PWD/$1" &>log &
    campaign=$!
    trap 'kill -9 $campaign 2>/dev/null || true' EXIT
    local mark=${marks[$2 % 3]}
    [[ -z $mark ]] || await grep -q "$mark" log
    sleep "$(printf '0.%03d' $((RANDOM % (1 << (RANDOM % 6 + 4)))))"
    kill -9 "$campaign"
    exits 137 wait "$campaign"
    trap - EXIT
    await none_left
}

# Usage: check_folder DIR
check_folder() {
    local file id
    # Hidden files too: even a draft must be whole.
    while read -r file; do
        json 'type == "object"' "$file"
    done < <(find "$1" -type f ! -name campaign.lock)
    while read -r id; do
        grep -qs "\"$id\"" "$1"/findings/*.json || fail "finding $id was announced, and is gone"
    done <"$1.announced"
    if [[ -s $1.announced ]]; then
        ew 0 replay "$1" -b reference
        ew 0 merge "$1" -o "$1.merged"
    fi
}

test_50_kills_leave_every_file_readable_and_every_announced_finding() {
    RANDOM=${KILL_SEED:-1}
    local round folder
    for ((round = 0; round < KILLS; round++)); do
        # A new folder now and then, since only a new finding is written.
        folder=night$((round / 5))
        # Some begin with findings, so that a kill may also fall in their rerun.
        ((round % 10)) || cp -r "$root/tests/fixtures/release-1/campaign" "$folder"
        mkdir -p "$folder"
        kill_campaign "$folder" "$round"
        grep -oE '^(found|found again|still open|come back) [0-9a-f]{12}' log |
            awk '{ print $NF }' >>"$folder.announced"
        check_folder "$folder"
    done
    for folder in night?; do
        [[ -s $folder.announced ]]
        ew 0 fuzz --seed 0 --cases 5 -o "$folder" --json
        json "[.findings[] | .id, .aliases[]] | contains($(jq -Rn '[inputs]' "$folder.announced"))"
        [[ -z $(find "$folder" -name '.*') ]]
    done
}

run_tests
