#!/bin/bash
# Usage: nightly.sh DIR SHARDS [SBATCH-OPTION]... -- [FUZZ-ARGUMENT]...
#
#     nightly.sh /shared/nightly 32 --cpus-per-task=8 --time=9:00:00 -- -b inductor --time 8h
#
# Submits a campaign as a job array, and a job that then merges it into DIR/merged. Prints the ids
# of both. The jobs run this same script. $EDGEWISE is the program, by default the one on PATH.
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

stop() {
    echo "nightly.sh: $*" >&2
    exit 2
}

submit() {
    [[ ${1:-} && ${2:-} =~ ^[1-9][0-9]*$ && " ${*:3} " == *" -- "* ]] ||
        stop "usage: nightly.sh DIR SHARDS [SBATCH-OPTION]... -- [FUZZ-ARGUMENT]..."
    local dir=$1 shards=$2 options=() program name array merge
    shift 2
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    shift
    program=$(command -v -- "${EDGEWISE:-edgewise}") || stop "cannot find edgewise; set EDGEWISE"
    program=$(realpath -- "$program")
    mkdir -p -- "$dir/logs"
    dir=$(realpath -- "$dir")
    name=edgewise-$(cksum <<<"$dir" | cut -d ' ' -f 1)
    [[ -z $(squeue --noheader --name="$name") ]] || stop "jobs for $dir are still in the queue"

    local sbatch=(sbatch "${options[@]}" --parsable --job-name="$name") logs=${dir//%/%%}/logs
    array=$("${sbatch[@]}" --array="0-$((shards - 1))" --output="$logs/%A_%a.log" \
        "$0" --shard "$program" "$dir" "$shards" "$@") || stop "the array was not submitted"
    array=${array%%;*}
    # Not afterok: a task that is lost must not hold up what the others have found.
    merge=$("${sbatch[@]}" --cpus-per-task=1 --dependency="afterany:$array" \
        --output="$logs/${array}_merge.log" "$0" --merge "$program" "$dir" "$shards" "$array") || {
        scancel "$array"
        stop "the merge job was not submitted, so the array is cancelled"
    }
    echo "$array ${merge%%;*}"
}

# A shard keeps its folder, so a task that is requeued goes on where it was, as it does next night.
run_shard() {
    local program=$1 dir=$2 shards=$3 index=$SLURM_ARRAY_TASK_ID code=0 cut_short=
    local status=$dir/logs/${SLURM_ARRAY_JOB_ID}_$index.status
    rm -f "$status"
    # Slurm signals edgewise too; the trap makes this script wait while it saves.
    trap cut_short=yes TERM
    "$program" fuzz --shard "$index/$shards" -o "$dir/shards/$index" \
        -j "${SLURM_CPUS_PER_TASK:-1}" --json "${@:4}" >"${status%.*}.json" || code=$?
    if [[ $cut_short ]] || grep -q '"interrupted":true' "${status%.*}.json"; then
        stop "shard $index was cut short"
    fi
    echo $code >"$status"
    # A divergence is no failure of the task: the merge job reports it.
    ((code <= 1))
}

run_merge() {
    local program=$1 dir=$2 shards=$3 array=$4 folders=() lost=() code=0 index
    for ((index = 0; index < shards; index++)); do
        [[ ! -d $dir/shards/$index ]] || folders+=("$dir/shards/$index")
        case $(cat "$dir/logs/${array}_$index.status" 2>/dev/null) in
        0) ;;
        1) code=1 ;;
        *) lost+=("$index") ;;
        esac
    done
    ((${#folders[@]} > 0)) || stop "no shard has run: see $dir/logs/${array}_*.log"
    "$program" merge "${folders[@]}" -o "$dir/merged" || code=2
    "$program" report "$dir/merged" || code=2
    ((${#lost[@]} == 0)) ||
        stop "shards that did not finish: ${lost[*]}; what they saved is merged. See $dir/logs/${array}_*.log"
    return $code
}

case ${1:-} in
--shard) run_shard "${@:2}" ;;
--merge) run_merge "${@:2}" ;;
*) submit "$@" ;;
esac
