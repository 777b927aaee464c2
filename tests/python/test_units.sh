#!/bin/bash
# The unit tests of the Python workers. Each folder runs in a Python that has what it imports.
source tests/targets/common.sh

status=0
python3 tests/python/run.py plain || status=1
"$(python_of onnxruntime)" tests/python/run.py with_onnx || status=1
"$(python_of inductor)" tests/python/run.py with_torch || status=1
exit $status
