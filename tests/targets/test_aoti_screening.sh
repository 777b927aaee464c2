#!/bin/bash
# The one build of C++ that a campaign on `aoti` makes for a pack.
source tests/targets/common.sh

"$(python_of aoti)" tests/python/run.py with_aoti
