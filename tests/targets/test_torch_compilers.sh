#!/bin/bash
# Inductor and TVM, and a torch.compile backend of one's own.
source tests/targets/common.sh

test_inductor_passes_alone_and_in_a_pack() {
    ew 0 gate "$founding"/{mask-read,empty-write-at-run-time}.json -b inductor
    ew 0 gate "${sample[@]}" -b inductor --pack 6
    script_exits 0 "${sample[0]}" inductor:backend=aot_eager
}

test_inductor_never_passes_without_compiling() {
    TORCHDYNAMO_DISABLE=1 ew 2 gate "${sample[0]}" -b inductor
    CXX=/bin/false ew 2 replay "${sample[0]}" -b inductor
    has err "cannot run even x + x"
    ew 2 replay "${sample[0]}" -b inductor:backend=inductr
    has err "has no backend 'inductr'"
}

test_what_inductor_may_do_is_no_divergence() {
    verdict_is "$root/corpus/regressions/square-is-a-product.json" inductor pass
    verdict_is "$conformance/t.write.json.gz" inductor unsupported "inplace view on a graph input"
    # PyTorch's own code for it branches on the data.
    write_case case.json '[1, 2, 4]' 'return torch.corrcoef(x.float()[None])'
    verdict_is case.json inductor:backend=eager unsupported "aten.equal"
    write_case case.json '[1, 2, 4]' 'return F.one_hot(x)'
    verdict_is case.json inductor:backend=eager unsupported "data-dependent output shape"
}

test_tvm_passes_with_each_pipeline() {
    ew 0 gate "${sample[@]}" -b tvm -b tvm:pipeline=fusing
    script_exits 0 "$conformance/abs.write.json.gz" tvm
}

test_the_founding_bug_of_tvm() {
    verdict_is "$founding/mask-read.json" tvm error "Take op requires the input indices"
    script_exits 1 "$founding/mask-read.json" tvm
    has err "Take op requires the input indices"
    script_is_short
}

test_the_culprit_is_an_aten_operator_unless_the_message_tells() {
    write_case case.json '[1, 2]' 'return (x.float() + 1)[-1] * 2'
    culprit_is case.json tvm '"aten.select"'
    culprit_is "$founding/mask-read.json" tvm '"aten.index (by a mask)"'
    culprit_is "$conformance/flip.rank0.json.gz" tvm null
}

# TVM's quotient of integers is an integer, which the cast turns into a wrong value.
test_a_wrong_result_is_traced_to_its_cause_on_a_slow_backend() {
    write_case halved.json '[1]' 'return (x / 2).double()'
    ew 1 fuzz -b tvm --inputs-of halved.json --cases 1 --seed 1 --no-settings --no-reduce -o night
    for file in night/pending/*; do
        jq 'del(.pending.keeps_program)' "$file" >freed.json && mv freed.json "$file"
    done
    ew 1 triage night --json
    json '[.findings[].verdict] == ["wrong-dtype"]'
}

test_the_recorded_bugs_of_tvm() {
    known_bugs_stand tvm
}

test_a_tvm_report_keeps_the_relax_module() {
    ew 0 export "$founding/empty-write-at-run-time.json" -b tvm -o exported
    has exported/module.relax.py "R.function"
}

test_the_example_backend_and_its_bug() {
    local mine=(-b "$root/docs/examples/mine_torch.py" --python "$(python_of inductor)")
    jq -n '{edgewise: 1, inputs: ["x: float32[2]"], program: ["return x == x"],
        runs: [{inputs: {x: {shape: [2], data: [1, "nan"]}}}]}' >nan.json
    ew 1 replay nan.json "${sample[@]}" "${mine[@]}" --json
    json '.results[0].verdict == "wrong-value" and .verdicts.pass == 6'
}

run_tests
