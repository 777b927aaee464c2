# shellcheck shell=bash
# Sourced by the tests of the report.

# shellcheck disable=SC2016 # it must stay as it is
hostile='</pre></script></style></svg>'\''"><img src=x onerror="top.taken=1">$(touch taken)&lt;'

# Usage: make_hostile DIR; puts markup into each text that a case or a compiler has a say in.
make_hostile() {
    local file
    for file in "$1"/findings/*.json; do
        jq --arg text "$hostile" '.program |= ["# " + $text] + . | .finding |= (
            (.title, .backend, .version, .planted, .phase, .layer, .script) = $text |
            .message = $text + "\u001b[2J" | .texts = {($text): $text} |
            (.difference // empty | .tensor, .got.type, .got.elements[0]) = $text)' "$file" >edited
        mv edited "$file"
    done
    jq --arg text "$hostile" '.findings[].checks[].version = $text | .runs[] |= (
        (.stream, .planted) = $text | .backends[] |= ((.backend, .version) = $text |
        .unsupported = [{reason: $text, count: 3, example: ($text + "!")}]))' \
        "$1/campaign.state" >edited
    mv edited "$1/campaign.state"
    jq --arg text "$hostile" '(.programs[], .backends[].backend) = $text' \
        "$1/campaign.coverage" >edited
    mv edited "$1/campaign.coverage"
}
