#!/bin/bash
# The checks that the build relies on can fail.
source tests/e2e/common.sh

# Usage: program NAME SHELL-TEXT
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

test_the_runner_counts_what_went_wrong() {
    program good 'printf "1..2\nok 1\nok 2\n"'
    program failing 'printf "1..2\nok 1\nnot ok 2\n"'
    program crashing 'printf "1..1\nok 1\n"; kill -9 $$'
    program short 'printf "1..2\nok 1\n"'
    program silent true
    exits 0 "$root/scripts/run-tests" ./good
    [[ $(tail -n 1 out) == "2 passed, 0 failed" ]]
    exits 1 "$root/scripts/run-tests" ./good ./failing ./crashing ./short ./silent ./missing
    [[ $(tail -n 1 out) == "5 passed, 5 failed" ]]
    exits 1 "$root/scripts/run-tests"
}

test_includes_run_one_way() {
    mkdir backends
    printf '#include <stdio.h>\n#include "corpus/case/case.h"\n' >backends/a.c
    exits 0 "$root/scripts/check-includes" .
    for header in '"oracles/reference.h"' '<harness/exec/judge.h>' '"corpus/../oracles/compare.h"'; do
        echo "#include $header" >backends/b.h
        exits 1 "$root/scripts/check-includes" .
        has err "backends/b.h:1"
    done
}

test_a_folder_of_the_harness_includes_only_those_before_it() {
    local order=(support exec store triage engines campaign cli cli/gate) i
    for i in "${!order[@]}"; do
        mkdir -p "harness/${order[i]}"
        printf '#include "harness/%s/b.h"\n' "${order[@]:0:i+1}" >"harness/${order[i]}/a.c"
    done
    exits 0 "$root/scripts/check-includes" .
    for i in {0..5}; do
        echo "#include \"harness/${order[i + 1]}/c.h\"" >"harness/${order[i]}/d.h"
        exits 1 "$root/scripts/check-includes" .
        has err "harness/${order[i]}/d.h:1"
        rm "harness/${order[i]}/d.h"
    done
}

test_the_harness_holds_only_its_folders() {
    mkdir -p harness/other
    touch harness/loose.c
    exits 1 "$root/scripts/check-includes" .
    has err harness/loose.c harness/other
}

test_no_two_modules_include_each_other() {
    local folder
    for folder in corpus oracles backends generators reports harness/exec; do
        mkdir -p "$folder"
        printf '#include "%s"\n' "$folder"/{a,b}.h >"$folder/a.c"
        exits 0 "$root/scripts/check-includes" .
        echo "#include \"$folder/a.h\"" >"$folder/b.h"
        exits 1 "$root/scripts/check-includes" .
        has err "include each other" "$folder/a.c:2" "$folder/b.h:1"
        rm "$folder/b.h"
    done
}

test_missing_packages_are_named_and_installed_only_on_request() {
    mkdir bin
    ln -s "$(command -v cat)" "$(command -v env)" bin
    local packages=(env "PATH=$PWD/bin" CC=absent-cc "$root/scripts/packages")
    exits 1 "${packages[@]}" install build
    has err " gcc" "package manager"

    program bin/id 'echo 1000'
    program bin/sudo 'echo sudo >>calls; "$@"'
    program bin/apt-get "echo \"\$*\" >>calls; [ \$2 = update ] || $(command -v cp) bin/id bin/absent-cc"
    exits 1 "${packages[@]}" check build
    has err "apt-get install gcc"
    [[ ! -e calls ]]
    exits 0 "${packages[@]}" install build
    has out "Installing missing packages: gcc"
    has calls sudo "install --no-install-recommends gcc"
}

run_tests
