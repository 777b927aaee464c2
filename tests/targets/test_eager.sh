#!/bin/bash
# The reference interpreter against PyTorch itself.
source tests/targets/common.sh

test_the_corpus_passes() {
    ew 0 gate --corpus "$root/tests/targets/pytorch-only" -b torch-eager -b reference
}

test_generated_cases_agree() {
    ew 0 fuzz -b torch-eager --cases 5000 --no-steer --seed 0 --json
    json '.cases == 5000 and .verdicts.pass == 5000'
}

# The reference refuses this only because PyTorch does: see docs/eager-faults.md.
test_pytorch_still_fails_under_a_mask_of_rank_zero() {
    exits 1 "$(python_of torch-eager)" "$root/tests/targets/pytorch-refuses/index-put-rank-zero-mask.py"
    has err "INTERNAL ASSERT FAILED"
}

run_tests
