// A compiler for one Abs or Floor of float32, with a bug that the option `bug` chooses. Each is in
// Floor: `overrun` reads past its input, which only a sanitizer sees, and `hang` never returns.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "backends/plugin/edgewise_plugin.h"

// edgewise has a function of this name too, and the two must not clash.
void bug(const char *name, const EdgewiseTensor *input);

void bug(const char *name, const EdgewiseTensor *input) {
    while (strcmp(name, "hang") == 0)
        sleep(1);
    if (strcmp(name, "overrun") == 0)
        (void)((const volatile float *)input->data)[input->count];
}

static EdgewiseStatus compile(EdgewiseHost *host, const char *source, void **program) {
    char op[32], end;
    if (!strstr(source, "main (float") || strstr(source, "main (float16") || strstr(source, "x1") ||
        sscanf(strchr(source, '{'), "{ y0 = %31[A-Za-z](x0) %c", op, &end) != 2 || end != '}' ||
        (strcmp(op, "Abs") != 0 && strcmp(op, "Floor") != 0))
        return host->fail(host, EDGEWISE_UNSUPPORTED, "only one Abs or Floor of float32");
    *program = strcmp(op, "Floor") == 0 ? "Floor" : NULL;
    return EDGEWISE_OK;
}

static EdgewiseStatus run(EdgewiseHost *host, void *program, const EdgewiseTensor *inputs,
                          int32_t input_count) {
    (void)input_count;
    const float *x = inputs[0].data;
    float *y = host->output(host, EDGEWISE_FLOAT32, inputs[0].rank, inputs[0].shape);
    for (int64_t at = 0; at < inputs[0].count; at++)
        y[at] = program ? floorf(x[at]) : fabsf(x[at]);
    if (program && host->option(host, "bug"))
        bug(host->option(host, "bug"), &inputs[0]);
    return EDGEWISE_OK;
}

const EdgewisePlugin *edgewise_plugin(void) {
    static const EdgewisePlugin PLUGIN = {EDGEWISE_PLUGIN_VERSION, "toy", "onnx", compile, run};
    return &PLUGIN;
}
