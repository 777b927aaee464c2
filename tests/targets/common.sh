# shellcheck shell=bash
# Sourced by each test of an outside compiler. These tests share the user's cache folder, where
# `edgewise setup` has put the compilers.
shared_cache=${XDG_CACHE_HOME:-$HOME/.cache}
source tests/e2e/common.sh

# Usage: python_of ENVIRONMENT; the interpreter that was set up last under that name.
python_of() {
    local ready newest=
    for ready in "$shared_cache/edgewise/$1"-????????????/ready; do
        [[ -n $newest && $newest -nt $ready ]] || newest=$ready
    done
    echo "${newest%/ready}/bin/python"
}
