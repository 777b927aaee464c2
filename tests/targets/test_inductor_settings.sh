#!/bin/bash
# Exported scripts apply PyTorch's settings themselves.
source tests/targets/common.sh

# Usage: write_linear DTYPE
write_linear() {
    jq -n --arg dtype "$1" '{shape: [2, 2], data: [1, 2, 3, 4]} as $matrix | {edgewise: 1,
        inputs: ["x: \($dtype)[2, 2]", "w: \($dtype)[2, 2]"], constants: ["w"],
        program: ["return F.linear(x, w)"], runs: [{inputs: {x: $matrix, w: $matrix}}]}' >case.json
}

test_a_script_shows_a_bug_that_needs_freezing() {
    write_linear int64
    script_exits 1 case.json inductor:freezing=on
    has err "weight's dtype should be float"
    lacks exported/repro.py threads
    script_is_short
}

test_a_script_trains() {
    write_linear float32
    script_exits 0 case.json inductor:backend=aot_eager,grad=training
    has exported/repro.py "torch.nn.Parameter("
    has exported/repro.py ".requires_grad_()"
}

run_tests
