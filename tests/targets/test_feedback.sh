#!/bin/bash
# A plug-in that reports its rewrites and offers settings: reach, campaigns, shards and the report.
source tests/targets/common.sh

# Its one pattern cancels two negations. With `fold=on` it takes an Abs between them for nothing.
write_plugin() {
    cat >mine.py <<'PYTHON'
import numpy as np
from edgewise_workers.hooks import fired
from onnx import numpy_helper

TAKES = "onnx"
UNSUPPORTED = ["^NotImplementedError: no kernel"]
OPTIONS = {"fold": ("off", "on")}
VARIED_OPTIONS = [("fold", "on", 40)]
KERNELS = {"Add": np.add, "Neg": np.negative, "Abs": np.abs, "Identity": np.copy}


def list_rewrites():
    return {
        "pattern": {"double_negation": "", "<b>never</b>": "", "int4": "only for quantization"},
        "lowering": list(KERNELS),
    }


def compile(model, fold):
    makers, steps = {}, []
    for node in model.graph.node:
        if node.op_type not in KERNELS:
            raise NotImplementedError(f"no kernel for {node.op_type}")
        fired(node.op_type, "lowering")
        step = (KERNELS[node.op_type], list(node.input))
        inner = makers.get(node.input[0])
        if fold == "on" and inner and inner.op_type == "Abs":
            inner = makers.get(inner.input[0])
        if node.op_type == "Neg" and inner and inner.op_type == "Neg":
            fired("double_negation", "pattern")
            step = (np.copy, list(inner.input))
        makers[node.output[0]] = node
        steps.append((*step, node.output[0]))
    constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    return constants, steps, [each.name for each in model.graph.output]


def run(compiled, inputs):
    constants, steps, outputs = compiled
    values = {**constants, **inputs}
    for kernel, operands, result in steps:
        values[result] = np.asarray(kernel(*[values[name] for name in operands]))
    return [values[name] for name in outputs]
PYTHON
    mine=(-b ./mine.py --python "$(python_of onnxruntime)")
    campaign=("${mine[@]}" --ops 'add,neg,abs' --dtypes int32 --seed 1 -j 1)
}

patterns='.reach[0].kinds[] | select(.kind == "pattern")'

test_reach_lists_what_cases_wake_and_what_they_do_not() {
    write_plugin
    mkdir cases
    write_case cases/twice.json '[1, 2]' 'y = -x' 'return -y'
    write_case cases/once.json '[1, 2]' 'return -x'
    ew 0 reach cases "${mine[@]}" --json
    json "$patterns"' | . == {kind: "pattern", total: 3, gaps: ["<b>never</b>"],
        reached: [{name: "double_negation", cases: 1, example: "cases/twice.json"}],
        out_of_scope: [{name: "int4", reason: "only for quantization"}]}'
    has err "pattern: 1 of 3 reached, 1 out of scope, 1 gap" "2  Neg" \
        "out of scope: only for quantization"
}

test_a_campaign_finds_a_bug_that_needs_a_setting() {
    write_plugin
    ew 0 fuzz "${campaign[@]}" --cases 300 --no-settings -o plain
    has out "pattern: 1 of 3 reached, 1 out of scope, 1 gap: <b>never</b>"
    ew 1 fuzz "${campaign[@]}" --cases 1000 --stop-at-first -o varied --json
    json '.findings | length == 1 and .[0].verdict == "wrong-value"'
    json '.compiler_settings == {"mine.py": {fold: "on"}}' "$(jq -r '.findings[0].case' out)"
}

test_shards_merge_their_reach_and_their_cases_once() {
    write_plugin
    local shard count="[$patterns | .reached[].cases] | add" sum=0
    for shard in 0 1; do
        ew 0 fuzz "${campaign[@]}" --cases 200 --no-settings --shard $shard/2 -o $shard --json
        sum=$((sum + $(jq "$count" out)))
    done
    local kept='[.backends[].kept[].case]'
    jq -s "map($kept) | add | unique" {0,1}/campaign.feedback >expected
    for _ in first again; do
        ew 0 merge 0 1 -o all --json
        json ".reach[0].cases == 200 and ($count) == $sum and $sum > 0"
        jq "$kept | sort" all/campaign.feedback | diff - expected
    done
    ew 0 report all
    has all/report.html double_negation "&lt;b&gt;never&lt;/b&gt;" "only for quantization"
    lacks all/report.html "<b>never"
}

test_what_was_learnt_outlasts_a_kill() {
    write_plugin
    "$edgewise" fuzz "${campaign[@]}" --time 10m --no-settings >out 2>err &
    local pid=$!
    await test -e campaign/campaign.feedback
    kill -9 $pid
    wait $pid || true
    json '.backends[0].kept | length > 0' campaign/campaign.feedback
    local before
    before=$(jq '.runs[0].cases' campaign/campaign.reach)
    ew 0 fuzz "${campaign[@]}" --cases 20 --no-settings --json
    json ".reach[0].cases == $before + 20"
}

run_tests
