#!/bin/bash
# The optimizing passes of the included compiler: what they do, their switches and their dumps.
source tests/e2e/common.sh
source tests/e2e/programs.sh

# Each rule of the simplifier, and a program that needs it.
rules() {
    cat <<'TABLE'
cse|return (x + 1) * (x + 1)
dead-code|t = x + 1; return x
fold-scalar|return x + a.size(0)
fold-item|return x[torch.tensor(1).item()]
empty-result|return a[:0] + 1
empty-reduction|return a[:0].prod(0)
empty-write|a[2:] = 0; return a
empty-part|return torch.cat((a[:0], a))
same-cast|return a.clone()
cast-of-cast|return a.double().long()
bitcast-of-bitcast|return a.view(torch.int32).view(torch.float32)
fold-map|return torch.tensor([1, 2]) * 3
fold-moved-splat|return torch.ones(2, 3).t()
fold-splat-count|return a[torch.ones(2, dtype=torch.bool)]
neutral-operand|return i * 1
where-constant|return torch.where(torch.ones(2, dtype=torch.bool), a, p)
where-same|return torch.where(m, a, a)
where-not|return torch.where(~m, a, p)
not-not|return ~~m
mask-with-itself|return m & ~m
full-mask-read|return a[torch.ones(2, 2, dtype=torch.bool)]
full-mask-write|a[torch.ones(2, dtype=torch.bool)] = p; return a
whole-slice|return a[0:9]
slice-of-write|return a.slice_scatter(p[:1], 0, 1)[1:]
slice-of-slice|return x[1:][:-1:2]
whole-write|a[0:2] = p; return a
write-of-own-slice|return a.slice_scatter(a[1:], 0, 1)
same-shape|return a.reshape(2, 2)
reshape-of-reshape|return a.reshape(4).reshape(1, 4)
permute-of-permute|return a.t().t()
flip-of-flip|return a.flip(0).flip(0, 1)
TABLE
}

test_each_rule_fires_keeps_the_result_and_can_be_switched_off() {
    local rule program
    while IFS='|' read -r rule program; do
        write_program a.json "$program"
        rm -f on off
        ew 0 gate a.json -b cpu:rule-counts=on -b "cpu:rule-counts=off,disable=$rule"
        grep -q "^$rule [1-9]" on || fail "$rule does not fire"
        grep -q "^$rule 0" off || fail "$rule fires though it is off"
    done < <(rules)
    diff <(cut -d' ' -f1 on) <(rules | cut -d'|' -f1)
}

# Usage: lines PATTERN OPTIONS; counts them in the loops of a.json.
lines() {
    "$edgewise" show a.json --as ir -b "cpu$2" | sed -n '/^loops/,$p' | grep -c -- "$1" || true
}

test_fusion_leaves_one_kernel() {
    write_program a.json 'return ((x[1:] + 1).flip(0) * 2).sum()'
    (($(lines kernel '') == 1 && $(lines kernel :disable=fuse) == 5))
}

test_the_planner_updates_in_place_and_reuses() {
    write_program a.json 'return (((x + 1) * 2).flip(0) + 3).flip(0)'
    (($(lines allocate :disable=fuse) == 2 && $(lines allocate :disable=fuse+memory) == 5))
}

test_blocking_makes_a_body_and_a_tail() {
    write_program a.json 'return x + 1'
    (($(lines ' = add(b0' '') == 2 && $(lines ' = add(b0' :disable=block) == 1))
}

# All its threads would contend in a compare-and-swap loop.
test_a_mask_is_counted_by_atomic_addition() {
    write_program a.json 'return x[x > 1]'
    ew 0 show a.json --as cuda
    has out atomicAdd
    lacks out atomicCAS
}

test_each_pass_has_a_dump() {
    local pass
    write_program a.json 'return x[x > 1] + 1'
    for pass in import shapes simplify lower fuse memory block grid schedule; do
        ew 0 show a.json -b "cuda-emu:dump=$pass"
        [[ $(grep '^after' out) == "after $pass: "* ]] || fail "no dump of $pass"
    done
    ew 2 replay a.json -b cpu:disable=lower
    has err "no pass 'lower'" fuse slice-of-slice
}

# A pass must not rely on an earlier one having run.
test_any_passes_may_be_off() {
    ew 0 fuzz --cases 300 --seed 5 -j 1 --json -b cpu:disable=all -b cpu:disable=simplify \
        -b cpu:disable=fuse -b cpu:disable=memory+cse -b cuda-emu -b cuda-emu:disable=fuse
    json '.verdicts.pass == 6 * 300'
}

test_the_corpus_passes_on_the_emulated_grid() {
    ew 0 gate "$root/corpus" -b cuda-emu
}

test_a_finding_keeps_the_dumps_and_says_that_it_was_emulated() {
    ew 1 fuzz --seed 0 -b cuda-emu:dump=grid --inject zero-size-launch --cases 500 --stop-at-first -j 1
    json '.finding | (.version | contains("emulated")) and (.texts[] | startswith("after grid"))' \
        campaign/findings/*.json
}

run_tests
