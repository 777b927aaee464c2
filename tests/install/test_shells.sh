#!/bin/bash
# The man page and the completions, in the programs that read them.
source tests/e2e/common.sh

manuals=$(dirname "$edgewise")/manuals

test_the_man_page_is_sound() {
    # It has no date, so that a build gives the same bytes on any day.
    mandoc -T lint -W warning "$manuals/edgewise.1" | grep -v 'missing date' && fail "see above"
    mandoc -T ascii "$manuals/edgewise.1" | sed 's/.\x08//g' >page
    has page "gate PATH..." "--update-known" "-b, --backend B" inductor "EXIT STATUS"
    lacks page @MAN
}

# Usage: in_fish TYPED COMPLETED
in_fish() {
    HOME=$PWD fish --no-config -c "source '$manuals/edgewise.fish'; complete -C 'edgewise $1'" >out
    [[ $(cut -f1 out) == *"${2##* }" ]] || fail "fish does not complete $1"
}

# Usage: in_terminal SHELL SETUP TYPED COMPLETED; presses Tab, and runs the line.
in_terminal() {
    rm -f ran
    # shellcheck disable=SC2016 # for zsh
    HOME=$PWD timeout 60 zsh -fc '
        zmodload zsh/zpty
        zpty shell $1
        zpty -w shell "$2; edgewise() { echo \"\$*\" >ran; exit; }; echo RE\"\"ADY"
        zpty -r shell line "*READY*"
        zpty -w shell "edgewise $3"$'"'\t'"'
        zpty -r shell' zsh "$@" >out
    [[ $(cat ran) == "$4" ]] || fail "$1 makes '$(cat ran)' of '$3'"
}

test_each_shell_completes() {
    mkdir functions
    cp "$manuals/edgewise.zsh" functions/_edgewise
    touch issues.known
    local typed completed
    while IFS='|' read -r typed completed; do
        in_fish "$typed" "$completed"
        in_terminal 'bash --norc' "source '$manuals/edgewise.bash'" "$typed" "$completed"
        in_terminal 'zsh -f' 'fpath+=(functions); autoload compinit; compinit -u' "$typed" "$completed"
    done <<'LINES'
ga|gate
gate --upd|gate --update-known
gate -b cpu -b induc|gate -b cpu -b inductor
gate --known iss|gate --known issues.known
replay iss|replay issues.known
fuzz --engine=libf|fuzz --engine=libfuzzer
setup openv|setup openvino
LINES
}

run_tests
