#!/bin/bash
# The example that checks a Triton kernel against its twin.
source tests/targets/common.sh

# Usage: check CODE FILE
check() {
    ew "$1" fuzz --inputs-of "$root/docs/examples/my_kernel.json" -b "$2" \
        --python "$(python_of triton)" --cases 40 --seed 0 -j 1 -o "campaign$1" --json
}

test_the_bug_of_the_example_is_found_in_the_twin_itself() {
    check 1 "$root/docs/examples/my_kernel.py"
    json '.verdicts.pass > 10 and (.findings | length) > 0'
    local finding
    for finding in campaign1/findings/*.json; do
        json '.program == ["t0 = torch.where(x1, x0, 0.0)", "return t0, t0 > 0"]
            and (.layouts | keys) == ["x1"] and all(.runs[].inputs; .x0.shape == .x1.shape)' "$finding"
    done
}

test_the_mended_kernel_passes() {
    sed 's/x = x.contiguous()/x, keep = x.contiguous(), keep.contiguous()/' \
        "$root/docs/examples/my_kernel.py" >mended.py
    check 0 ./mended.py
    json '.verdicts.pass == 40'
}

run_tests
