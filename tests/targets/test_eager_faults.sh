#!/bin/bash
# The generator and the reference keep clear of these only while PyTorch has them. When a new pin
# fixes one, take its guard out of corpus/operators/, and its row out of docs/eager-faults.md.
source tests/targets/common.sh

test_eager_pytorch_still_has_each_fault() {
    "$(python_of torch-eager)" -B "$root/tests/targets/eager-faults/check.py" >out 2>err ||
        fail "$(grep -v '^stands' out)"
    has out "stands median_of_an_expanded_axis" "stands pdist_without_rows"
}

run_tests
