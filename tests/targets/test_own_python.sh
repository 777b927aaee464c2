#!/bin/bash
# Which Python a backend runs in: --python, then EDGEWISE_PYTHON, then the one from `setup`.
source tests/targets/common.sh

pinned=$(python_of onnxruntime)

# Usage: own_python MODULE...; an environment in which those modules fail to import.
own_python() {
    python3 -m venv --without-pip own
    export EDGEWISE_PYTHON=$PWD/own/bin/python
    packages=$(echo "$PWD"/own/lib/*/site-packages)
    local module
    for module in "$@"; do
        echo "raise ImportError('the own one')" >"$packages/$module.py"
    done
    write_case neg.json '[1, 2]' 'return x.neg()'
}

# Usage: backend_is CONDITION
backend_is() {
    ew 0 backends --json
    json ".[] | select(.name == \"onnxruntime\") | $1"
}

test_the_own_compiler_comes_before_that_of_setup() {
    own_python onnxruntime onnx numpy
    backend_is ".environment == \"own\" and .python == \"$EDGEWISE_PYTHON\""
    ew 2 replay neg.json -b onnxruntime
    has err "the own one"
    ew 0 replay neg.json -b onnxruntime --python "$pinned"
    ew 0 setup onnxruntime
    has out "has its own"
}

test_setup_serves_where_the_own_python_has_no_compiler() {
    own_python onnx
    mkdir "$packages/onnxruntime"
    touch onnxruntime.py
    backend_is ".environment == \"setup\" and .python == \"$pinned\""
    ew 0 replay neg.json -b onnxruntime
}

test_setup_does_not_stand_in_for_an_incomplete_environment() {
    own_python onnxruntime
    backend_is '.available == false and (.reason | contains("has onnxruntime, but not onnx"))'
    EDGEWISE_PYTHON=$PWD/absent ew 2 replay neg.json -b onnxruntime
    has err absent
}

run_tests
