#!/bin/bash
# Each link between the project's pages leads to a file, and to a heading of that file.
source tests/e2e/common.sh

# Usage: prose PAGE; its lines without code, where brackets are no links.
prose() {
    # shellcheck disable=SC2016 # Markdown's backticks
    sed -E '/^ *```/,/^ *```/d' "$1"
}

# Usage: anchors PAGE; as GitHub makes them of the headings.
anchors() {
    prose "$1" | sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}'
}

# Usage: broken_links PAGE...
broken_links() {
    local page link file
    for page; do
        # shellcheck disable=SC2016
        for link in $(prose "$page" | sed -E 's/`[^`]*`//g' | grep -oP '\]\(\K(?!https?:)[^) ]+'); do
            file=${link%%#*}
            file=$(dirname "$page")/${file:-${page##*/}}
            [[ -e $file && ($link != *#* || $(anchors "$file" | grep -cxF -- "${link#*#}") != 0) ]] ||
                echo "$page: $link"
        done
    done
}

test_the_pages_have_no_broken_link() {
    broken_links "$root"/{README,CHANGELOG}.md "$root"/docs/{,guides/}*.md >broken
    [[ ! -s broken ]] || fail "$(<broken)"
}

test_a_lost_page_or_heading_is_noticed() {
    printf '%s\n' '# One, two' '[a](#one-two) [b](a.md#one-two) [c](b.md) [d](a.md#one)' >a.md
    [[ $(broken_links a.md) == $'a.md: b.md\na.md: a.md#one' ]]
}

run_tests
