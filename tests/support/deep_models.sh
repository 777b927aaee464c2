# shellcheck shell=bash
# Sourced by the tests of deep programs, before they leave the repository's root.
deep_models=$PWD/tests/support

# Usage: write_model FILE FILTER; the filter is in the terms of deep_models.jq.
write_model() {
    jq -nc -L "$deep_models" "include \"deep_models\"; $2" >"$1"
}

# Usage: store_changed FILE FILTER; writes changed.json, with that filter on the first output's data.
store_changed() {
    jq -c ".runs[0].outputs[0].data |= ([flatten[]] | $2)" "$1" >changed.json
}
