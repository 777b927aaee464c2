# shellcheck shell=bash
# Sourced by each test of an outside compiler. These tests share the user's cache folder, where
# `edgewise setup` has put the compilers.
shared_cache=${XDG_CACHE_HOME:-$HOME/.cache}
source tests/e2e/common.sh
