#!/bin/bash
# docs/examples/slurm/nightly.sh on a real Slurm of one node. It has namespaces of its own, where
# loopback is the only network, and whose end takes every daemon with it.
if (($$ != 1)); then
    ((EUID == 0)) || exec sudo --preserve-env=EDGEWISE "$0"
    exec unshare --net --uts --pid --mount-proc --kill-child "$0"
fi
source tests/e2e/common.sh

nightly=$root/docs/examples/slurm/nightly.sh
cluster=$(mktemp -d)
trap 'rm -rf "$cluster"' EXIT
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export PATH=$PATH:/usr/sbin SLURM_CONF=$cluster/slurm.conf EDGEWISE=$edgewise

node_is_idle() {
    [[ $(sinfo --noheader --format=%T) == idle ]]
}

start_cluster() {
    echo localhost >/proc/sys/kernel/hostname
    ip link set lo up
    # getaddrinfo finds no IPv4 while 127.0.0.1 is the only address.
    ip address add 127.0.0.2/8 dev lo
    cd "$cluster" || return
    chmod 755 .
    mkdir state spool
    (umask 077 && head -c 128 /dev/urandom >munge.key)
    munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
        --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
    # A requeued job waits for its credential to expire.
    cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket,cred_expire=5
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
    slurmctld
    slurmd
    await node_is_idle
}

# Not inside an `if`, where bash would ignore -e.
(
    set -e
    start_cluster
) >"$cluster/start.log" 2>&1
# shellcheck disable=SC2181
if (($? != 0)); then
    tail -n 20 "$cluster"/*.log
    exit 1
fi

dir='a night 100%j'
planted=(--inject mask-as-index --no-steer --seed 1)

# Usage: submit SHARDS ARGUMENT...; sets `array` and `merge`.
submit() {
    exits 0 "$nightly" "$dir" "$@"
    read -r array merge <out
}

queue_is_empty() {
    [[ -z $(squeue --noheader) ]]
}

merge_exits() {
    await queue_is_empty
    scontrol show job "$merge" >state
    grep -q " ExitCode=$1:0" state || fail "$(cat state "$dir"/logs/*)"
}

# Leaves the JSON of the merged folder in `out`.
read_merged() {
    ew 0 merge "$dir/merged" -o copy --json
}

# Writes ./stalling, which runs edgewise without end on the first attempt at shard 1.
stall_one_shard() {
    cat >stalling <<SCRIPT
#!/bin/bash
if [[ \$1 == fuzz && \$SLURM_ARRAY_TASK_ID == 1 && ! -e stalled ]]; then
    echo \$\$ \$PPID >stalled
    exec '$edgewise' "\${@:1:\$# - 2}"
fi
exec '$edgewise' "\$@"
SCRIPT
    chmod +x stalling
    export EDGEWISE=./stalling
}

shard_has_a_finding() {
    compgen -G "$dir/shards/$1/findings/*.json" >/dev/null
}

test_shards_come_to_what_one_run_finds() {
    submit 3 --cpus-per-task=1 -- "${planted[@]}" --cases 90
    merge_exits 1
    ew 1 fuzz "${planted[@]}" --cases 90 -j 1 -o whole --json
    local ids
    ids=$(jq -c '[.findings[].id]' out)
    read_merged
    json ".cases == 90 and [.findings[].id] == $ids"
    [[ -s $dir/merged/report.html ]]
}

test_each_night_adds_to_the_last() {
    for _ in first second; do
        submit 2 -- --no-steer --cases 40
        merge_exits 0
    done
    read_merged
    json '.cases == 80 and .findings == []'
}

test_a_requeued_task_goes_on_and_the_merge_waits() {
    stall_one_shard
    submit 2 -- "${planted[@]}" --cases 60
    await shard_has_a_finding 1
    exits 2 "$nightly" "$dir" 2 -- --cases 1
    has err "still in the queue"
    scontrol requeue "${array}_1"
    merge_exits 1
    has "$dir/logs/${array}_1.log" "cut short"
    local total
    total=$(jq -s 'map(.total_cases) | add' "$dir/logs/${array}"_?.json)
    read_merged
    json ".cases == $total and .cases > 60 and (.findings | length == 1)"
}

test_a_lost_task_is_named_and_its_findings_are_kept() {
    stall_one_shard
    submit 2 -- "${planted[@]}" --cases 1
    await shard_has_a_finding 1
    local pids
    read -ra pids <stalled
    kill -KILL "${pids[@]}"
    merge_exits 2
    has "$dir/logs/${array}_merge.log" "did not finish: 1;"
    local file
    for file in "$dir"/shards/1/findings/*.json; do
        [[ -e $dir/merged/findings/${file##*/} ]]
    done
}

test_a_task_that_never_starts() {
    submit 2 --hold -- --no-steer --cases 20
    scancel "${array}_0"
    scontrol release "${array}_1" "$merge"
    merge_exits 2
    has "$dir/logs/${array}_merge.log" "did not finish: 0;"
    read_merged
    json '.cases == 10'
}

test_mistakes_never_look_like_a_quiet_night() {
    exits 2 "$nightly" "$dir" 0 --
    exits 2 "$nightly" "$dir" 2 -b cpu
    exits 2 "$nightly" "$dir" 2 --partition=absent --
    submit 2 -- -b nonesuch
    merge_exits 2
}

run_tests
