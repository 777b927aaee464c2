#!/bin/bash
# A compiler in a shared library: the worked example, and libraries that go wrong.
source tests/e2e/common.sh

# Usage: build LIBRARY SOURCE [FLAG]...
build() {
    cc -shared -fPIC -I "$root/backends/plugin" -o "$1" "$2" "${@:3}" -lm
}

# Usage: library NAME RUN-BODY [FIELDS]; it takes PyTorch source, and compiles anything.
library() {
    cat >"$1.c" <<SOURCE
#include <stdlib.h>
#include <string.h>
#include "edgewise_plugin.h"
static EdgewiseStatus compile(EdgewiseHost *host, const char *text, void **program) { return 0; }
static EdgewiseStatus refuse(EdgewiseHost *host) { return host->fail(host, 1, "no licence"); }
static EdgewiseStatus run(EdgewiseHost *host, void *program, const EdgewiseTensor *x, int32_t n) {
    $2;
    return EDGEWISE_OK;
}
const EdgewisePlugin *edgewise_plugin(void) {
    static const EdgewisePlugin plugin = {1, "test 1", "torch", compile, run, ${3:-}};
    return &plugin;
}
SOURCE
    build "$1" "$1.c"
}

test_the_example_is_fuzzed_and_its_bug_found() {
    build libmine.so "$root/docs/examples/mine.c"
    ew 1 fuzz --seed 0 -b ./libmine.so --ops abs,floor,round --dtypes float32 --cases 3000 --json
    json '.verdicts.pass > 0 and (.findings | length == 1 and .[0].title == "round returns wrong values")'
    json '.finding.version == "mine 0.1"' campaign/findings/*
    ew 0 gate "$root"/corpus/conformance/{abs,floor}.{plain,empty,dynamic}.json.gz -b libmine.so
    ew 1 gate "$root/corpus/conformance/cat.plain.json.gz" -b ./libmine.so
    has out unsupported
}

test_each_misdeed_gets_its_verdict() {
    write_case case.json '[1, 2]' 'return x.clone()'
    local output='host->output(host, x->dtype, x->rank, x->shape)' pair
    for pair in "pass|memcpy($output, x->data, 16)" "wrong-value|$output" "wrong-shape|(void)0" \
        "wrong-value|memcpy($output, x->data, 16); memset(x->data, 0, 1)" \
        'crash|host->phase(host, "lower"); abort()' 'error|host->output(host, 99, 0, NULL)' \
        'error|return host->fail(host, EDGEWISE_ERROR, host->option(host, "why"))'; do
        library lib.so "${pair#*|}"
        "$edgewise" replay case.json -b ./lib.so:why=because --json >out 2>err || true
        json ".results[0].verdict == \"${pair%%|*}\""
    done
    json '.results[0].message == "because"'
}

test_a_library_that_cannot_start_is_no_finding() {
    echo 'int other;' >empty.c
    build empty.so empty.c
    library refusing.so '' '.start = refuse'
    library newer.so '' '.version = 99'
    echo text >text.so
    local pair
    for pair in 'absent|No such file' 'empty|gives no edgewise_plugin' 'refusing|no licence' \
        'newer|version 99' 'text|text.so'; do
        ew 2 fuzz -b "./${pair%|*}.so" --cases 5 --json
        json '.findings // [] | length == 0'
        has err "${pair#*|}"
    done
}

test_install_gives_the_header_alone() {
    exits 0 make -C "$root" install BUILD="$(dirname "$edgewise")" PREFIX="$PWD/usr" -o "$edgewise"
    cc -shared -fPIC -I usr/include -o libmine.so "$root/docs/examples/mine.c" -lm
    exits 0 usr/bin/edgewise gate "$root/corpus/conformance/abs.plain.json.gz" -b ./libmine.so
}

run_tests
