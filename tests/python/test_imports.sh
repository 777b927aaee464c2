#!/bin/bash
# The check of the order in which the Python workers import each other.
source tests/targets/common.sh

# Usage: check_with FILE LINE CODE; checks a copy of the workers in which FILE ends with LINE.
check_with() {
    cp -r "$root/backends/external/workers" .
    echo "$2" >>"workers/$1"
    exits "$3" "$root/scripts/check-imports" .
}

test_an_import_downwards_passes() {
    check_with localize/fx_part.py 'from ..runtime import zygote' 0
}

test_an_import_upwards_fails() {
    check_with runtime/zygote.py 'def late(): from ..frontends import arrays' 1
    has err "workers.runtime.zygote -> workers.frontends.arrays"
}

test_two_modules_that_import_each_other_fail() {
    check_with runtime/zygote.py 'from . import crashes' 1
    has err "No modules import each other BROKEN"
}

test_a_module_without_a_place_fails() {
    check_with stray.py '' 1
    has err workers.stray
}

run_tests
