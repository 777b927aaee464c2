# shellcheck shell=bash
# Sourced by the tests of the report.

# Usage: make_many DIR ID COUNT; replaces the folder's findings by variants of the wrong value ID.
# Variant N has the id N, and by its remainders a backend, a state and a verdict from these lists.
make_many() {
    local name record
    jq -c --argjson count "$3" 'range($count) as $n | .finding |= (
        .id = ("00000000000\($n)" | .[-12:]) | .title = "variant-\($n)." | .planted = null |
        .aliases = ["a" + .id[1:]] | .backend = ["cpu", "tvm", "tvm:pipeline=fusing"][$n % 3] |
        .verdict = ["error", "timeout", "wrong-value", "crash", "wrong-value"][$n % 5] |
        if .verdict == "wrong-value" then . else
            del(.difference) | .message = "It failed" + "\nin a frame" * 20 + "\nat Depth\($n)."
        end)' "$1/findings/$2.json" >variants
    rm "$1"/findings/*.json
    jq -r .finding.id variants | paste - variants | while read -r name record; do
        printf '%s\n' "$record" >"$1/findings/$name.json"
    done
    jq --slurpfile variants variants '.findings = [$variants[].finding.id | {id: .} + [
        {checks: [true, false]}, {checks: [true]}, {checks: [true, false, true], news: "come-back"},
        {checks: [true], news: "found"}][tonumber % 4] |
        .checks |= [to_entries[] | {at: (1e12 + .key), fails: .value, version: "1"}]]' \
        "$1/campaign.state" >edited
    mv edited "$1/campaign.state"
}
