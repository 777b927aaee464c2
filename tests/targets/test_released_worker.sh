#!/bin/bash
# A Python plug-in that was written for the first release still works, with each of its hooks.
source tests/targets/common.sh

plugin=$root/tests/fixtures/release-1/python-plugin/mine.py
python=(--python "$(python_of onnxruntime)")

test_its_cases_get_their_verdicts() {
    write_case add.json '[1, 2]' 'return x + x'
    write_case mul.json '[1, 2]' 'return x * x'
    write_case neg.json '[1, 2]' 'return -x'
    ew 1 replay {add,mul,neg}.json -b "$plugin" "${python[@]}" --json
    json '[.results[].verdict] == ["pass", "unsupported", "error"]'
    json '.results[2] | .phase == "pick-kernels" and
        (.message | split("\n")[0] | contains("the sign bit is out of reach"))'
}

test_its_bug_is_found_and_kept_with_its_text_and_a_script() {
    ew 1 fuzz -b "$plugin" "${python[@]}" --ops add,round --dtypes float32 --seed 0 --cases 300 \
        -j 1 --stop-at-first --json
    json '.findings | map(.verdict) == ["wrong-value"]'
    local finding=(campaign/findings/*.json)
    json '.finding | .version == "mine 1.0" and (.texts["mine.ir"] | contains("Round"))' "${finding[0]}"
    ew 0 replay "${finding[0]}" -b "$plugin:rounding=even" "${python[@]}"
    script_exits 1 "${finding[0]}" "$plugin" "${python[@]}"
    lacks err ImportError
    script_exits 0 "${finding[0]}" "$plugin:rounding=even" "${python[@]}"
}

run_tests
