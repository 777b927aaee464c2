#!/bin/bash
# The manual and bash's completion keep up with the program.
source tests/e2e/common.sh

manuals=$(dirname "$edgewise")/manuals

commands() {
    "$edgewise" --help | awk '/^  [a-z]/ { print $1 }'
}

flags_of() {
    "$edgewise" "$1" --help | sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p'
}

# Usage: offers WORD...; what bash offers for the last word.
offers() {
    # shellcheck disable=SC2034 # for the completion
    local COMP_WORDS=(edgewise "$@") COMP_CWORD=$# COMPREPLY
    # shellcheck source=/dev/null
    source "$manuals/edgewise.bash"
    _edgewise edgewise "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_the_page_of_commands_names_every_command_and_flag() {
    local command flag
    for command in $(commands); do
        has "$root/docs/commands.md" "\`$command"
        for flag in $(flags_of "$command"); do
            grep -qE -- "$flag([^a-z-]|$)" "$root/docs/commands.md" || fail "no $flag"
        done
    done
    [[ $flag == --version ]]
}

test_bash_offers_what_each_command_takes() {
    local command
    for command in $(commands); do
        [[ " $(offers "${command:0:2}") " == *" $command "* ]]
        [[ $(offers --json "$command" --) == "$(flags_of "$command" | xargs)" ]]
    done
    [[ $(offers gate -b ind) == inductor && $(offers setup onnx) == onnxruntime ]]
    [[ $(offers fuzz --inject = mask-as-i) == mask-as-index ]]
    [[ $(offers fuzz --cases '') == '' ]]
}

test_the_choices_are_those_of_the_help() {
    local pair
    for pair in fuzz,--engine fuzz,--profile show,--as; do
        ew 0 "${pair%,*}" --help
        has out "$(offers "${pair%,*}" "${pair#*,}" '' | sed -E 's/ /, /g; s/, ([a-z]+)$/ or \1/')"
    done
}

run_tests
