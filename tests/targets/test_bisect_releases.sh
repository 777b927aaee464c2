#!/bin/bash
# `bisect` on real releases of ONNX Runtime, and on made-up ones that wrap the pinned one.
source tests/targets/common.sh

packages=$(echo "$(dirname "$(python_of onnxruntime)")"/../lib/*/site-packages)

# Usage: make_wheel NAME VERSION KIND
make_wheel() {
    local tree=trees/$1-$2
    local info=$tree/$1-$2.dist-info
    mkdir -p "$info" wheels
    printf 'Metadata-Version: 2.1\nName: %s\nVersion: %s\n' "$1" "$2" >"$info/METADATA"
    printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >"$info/WHEEL"
    touch "$info/RECORD"
    case $3 in
    uninstallable) echo "Requires-Dist: onnx>1" >>"$info/METADATA" ;;
    sound | wrong | slow) echo "$packages" >"$tree/$1.pth" ;;&
    wrong) echo "import os; os.environ['ORT_DISABLE_TELEMETRY'] = '1'; import onnxruntime as o;" \
        "o.InferenceSession.run = lambda *a, run=o.InferenceSession.run, **k: [x + 1 for x in run(*a, **k)]" >>"$tree/$1.pth" ;;
    slow) echo "import time; open('$PWD/started', 'w'); time.sleep(600)" >>"$tree/$1.pth" ;;
    esac
    (cd "$tree" && python3 -m zipfile -c "../../wheels/$1-$2-py3-none-any.whl" ./*)
}

# Usage: releases KIND...; pip then knows no others than these, which are 1.0, 2.0 and so on.
releases() {
    local number=0 kind
    make_wheel onnx 1 empty
    for kind in "$@"; do
        make_wheel onnxruntime $((++number)).0 "$kind"
    done
    write_case neg.json '[1, 2]' 'return x.neg()'
    # shellcheck disable=SC2031 # it is for this test alone
    export PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD/wheels XDG_CACHE_HOME=$PWD/cache
}

nothing_is_left() {
    [[ -z $(find cache/edgewise/scratch -mindepth 1 -type d) ]]
}

test_it_names_the_release_that_fixed_a_real_bug() {
    # Neither a build on PYTHONPATH nor the pinned release may stand in for the one that is tried.
    PYTHONPATH=$packages ew 0 bisect "$root/corpus/live/onnxruntime.empty-sum-negative-axis.json" \
        -b onnxruntime --from 1.26 --to 1.32.0 --json
    json '.answer == "fixed" and .before == "1.31.1" and .candidates == ["1.32.0"]'
    has err "onnxruntime 1.32.0 fixed it"
}

test_releases_that_cannot_be_judged_make_a_range() {
    releases sound uninstallable empty wrong
    ew 0 bisect neg.json -b onnxruntime --json
    json '.answer == "broken" and .before == "1.0" and .candidates == ["2.0", "3.0", "4.0"]'
    json '.releases | map(.standing) == ["passes", "skipped", "skipped", "fails"]'
    has err "after 1.0, and no later than 4.0, broke it" "does not install" "cannot start"
    nothing_is_left
}

test_within_the_bounds_all_may_fail() {
    releases sound wrong wrong sound
    ew 1 bisect neg.json -b onnxruntime --from 2 --to 3.0 --json
    json '.answer == "all-fail" and (.releases | map(.version)) == ["2.0", "3.0"]'
}

test_an_interrupt_leaves_no_environment() {
    releases slow
    "$edgewise" bisect neg.json -b onnxruntime --json >out 2>err &
    await test -e started
    kill -INT $!
    local code=0
    wait $! || code=$?
    [[ $code == 2 ]]
    json '.error == "interrupted" and .answer == null'
    nothing_is_left
}

run_tests
