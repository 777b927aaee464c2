#!/bin/bash
# The command line, and the commands that list things.
source tests/e2e/common.sh

test_every_command_has_help_and_version() {
    ew 0 --help
    cp out overview
    for command in fuzz replay reduce gate gen record show backends faults setup export report merge \
        distill; do
        has overview "  $command "
        ew 0 $command --help
        has out "Usage: edgewise $command" --json
        ew 0 $command --version --json
        json '.version | test("^[0-9]+[.][0-9]+[.][0-9]+$")'
    done
    ew 0 --version
    has out "edgewise 0."
    ew 2
    has err Usage
}

test_an_unknown_name_gets_the_nearest() {
    ew 2 repaly
    has err "did you mean 'replay'"
    ew 2 fuzz --csaes 3
    has err "did you mean '--cases'"
    ew 2 fuzz -b cpuu
    has err "did you mean 'cpu'"
    ew 2 fuzz -b torch-eager:pyhton=x
    has err "did you mean 'python'"
    ew 2 fuzz --inject mask-as-indx
    has err "did you mean 'mask-as-index'"
    ew 2 gen --cases 1 -o cases --ops cumsun
    has err cumsum
    [[ ! -e campaign && ! -e cases ]]
}

test_bad_values_are_refused() {
    local flags
    for flags in '--cases 0' '--cases -1' '--cases 1x' '--cases' '--cases 1 --cases 2' '-j 0' \
        '--seed 18446744073709551616' '--time 0' '--time nan' '--time 3y' '--timeout -1' \
        '--shard 2/2' '--shard 1' '--no-steer=1' '-b cpu -b cpu' '-b cpu:' '--profile none' \
        '--dtypes float8' '--engine quantum' '-b reference --inject mask-as-index' 'stray' '-o'; do
        # shellcheck disable=SC2086 # several words
        ew 2 fuzz $flags --json
        json '.error | length > 0'
    done
    [[ ! -e campaign ]]
}

test_no_flag_is_ignored() {
    ew 2 replay "$founding" --junit a.xml
    has err "does not take --junit"
}

test_backends_says_what_can_run() {
    ew 0 backends --json
    json 'map({(.name): .available}) | add | .reference and .cpu and .["torch-eager"] == false and .tvm == false'
    ew 0 backends
    has out "edgewise setup torch-eager"
}

test_faults_lists_the_founding_four() {
    ew 0 faults --json
    json '["mask-as-index", "bool-bit-packed", "empty-write-crash", "empty-write-last-index"]
        - map(select(.backend == "cpu").name) == []'
    ew 0 faults
    has out bool-bit-packed
}

test_setup_checks_every_name_first() {
    ew 0 setup cpu reference --json
    json '.ready == ["cpu", "reference"]'
    ew 2 setup torch-eager nonesuch
    [[ ! -e cache ]]
}

test_import_checks_its_arguments_before_it_runs_anything() {
    touch script.py notes.txt
    ew 2 import script.py
    has err '-o FILE'
    ew 2 import script.py -o ./script.py
    has err 'the file that is imported'
    ew 2 import notes.txt -o case.json
    has err '.py, .pt2 or .onnx'
    ew 2 import absent.py -o case.json
    has err 'absent.py: No such file'
    ew 2 import script.py -o case.json
    has err 'edgewise setup torch-eager'
    [[ ! -e case.json ]]
    ew 0 import --help
    has out 'RUNS it'
}

test_output_that_cannot_be_written_is_trouble() {
    local code=0
    "$edgewise" faults --json >/dev/full 2>err || code=$?
    [[ $code == 2 ]]
}

run_tests
