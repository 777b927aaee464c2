#!/bin/bash
# What can be told of `make install` without building anew. tests/install/ has the rest.
source tests/e2e/common.sh

unset MAKEFLAGS MAKELEVEL

test_a_dry_run_installs_nothing() {
    exits 0 make -C "$root" -n install BUILD="$(dirname "$edgewise")" WITH_ENGINES=no \
        PREFIX="$PWD/prefix" DESTDIR=
    has out install-tree
    [[ ! -e prefix ]]
}

run_tests
