# shellcheck shell=bash
# What the tests of the gate share.
source tests/e2e/common.sh

# Fills cases/ with good.json, and mask.json, which is an error under --inject mask-as-index.
two_cases() {
    mkdir -p cases
    write_case cases/good.json '[1, 2]' 'return x + 1'
    cp "$founding/mask-read.json" cases/mask.json
}

# Usage: known LINE...; writes a.known.
known() {
    printf '%s\n' 'edgewise-known 1' "$@" >a.known
}

# Usage: library FILE STATEMENT; a compiler that copies its input, after running the C statement,
# which sees the program as `text`.
library() {
    cc -shared -fPIC -I "$root/backends/plugin" -o "$1" -x c - <<SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "edgewise_plugin.h"
static EdgewiseStatus compile(EdgewiseHost *host, const char *text, void **program) {
    $2;
    return EDGEWISE_OK;
}
static EdgewiseStatus run(EdgewiseHost *host, void *program, const EdgewiseTensor *x, int32_t n) {
    if (n == 0 || x->dtype != EDGEWISE_INT64)
        return host->fail(host, EDGEWISE_UNSUPPORTED, "only int64");
    memcpy(host->output(host, x->dtype, x->rank, x->shape), x->data, 8 * x->count);
    return EDGEWISE_OK;
}
const EdgewisePlugin *edgewise_plugin(void) {
    static const EdgewisePlugin plugin = {1, "test 1", "torch", compile, run};
    return &plugin;
}
SOURCE
}
