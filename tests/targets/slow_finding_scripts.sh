#!/bin/bash
# The exported script of each recorded bug fails without edgewise, and for the same reason. It has
# 30 lines at most if the case has at most 2 statements before its return, unless the bug shows
# only with filled memory, for which a script may copy edgewise's own calls.
source tests/targets/common.sh

# Usage: needs_another_processor CASE; its own backend's entry then allows a pass.
needs_another_processor() {
    local name=${1##*/}
    grep -F "@corpus/findings/$name" "$root/corpus/findings/${name%%.*}.known" | grep -qF '|pass'
}

# Usage: script_shows_the_verdict CASE; after run_script.
script_shows_the_verdict() {
    case $(jq -r .verdict out) in
    crash) ((script_code > 128)) || grep -q '^Error code: -' err ;; # of IREE's own child process
    wrong-*) ((script_code == 1)) && grep -q '^AssertionError' err ;;
    error) ((script_code == 1)) && grep -qF -- "$(jq -r '.message | split(":")[0]' out)" err ;;
    pass) ((script_code == 0)) && needs_another_processor "$1" ;;
    *) false ;;
    esac
}

# Usage: scripts_show_the_bugs BACKEND
scripts_show_the_bugs() {
    local file misses=0
    for file in "$root/corpus/findings/$1".*.json; do
        run_script "$file" "$1"
        (($(jq '.program | length' "$file") > 3)) || grep -q mallopt exported/repro.py ||
            script_is_short
        script_shows_the_verdict "$file" && continue
        misses=$((misses + 1))
        echo "${file##*/}: the script exited $script_code after $(jq -c '[.verdict, .message]' out)"
        tail -n 5 err
    done
    ((misses == 0))
}

test_aoti() { scripts_show_the_bugs aoti; }
test_coreai() { scripts_show_the_bugs coreai; }
test_executorch() { scripts_show_the_bugs executorch; }
test_inductor() { scripts_show_the_bugs inductor; }
test_iree() { scripts_show_the_bugs iree; }
test_litert() { scripts_show_the_bugs litert; }
test_onnxruntime() { scripts_show_the_bugs onnxruntime; }
test_openvino() { scripts_show_the_bugs openvino; }
test_torch_onnx() { scripts_show_the_bugs torch-onnx; }
test_tvm() { scripts_show_the_bugs tvm; }
test_tvm_onnx() { scripts_show_the_bugs tvm-onnx; }
test_xla() { scripts_show_the_bugs xla; }

run_tests
