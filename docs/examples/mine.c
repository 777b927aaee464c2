// A toy compiler for ONNX models of one float32 node. Its Round has a bug, which edgewise finds.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "edgewise_plugin.h"

typedef struct {
    const char *name;
    float (*apply)(float);
} Kernel;

static Kernel kernels[] = {{"Abs", fabsf}, {"Floor", floorf}, {"Round", roundf}};

static EdgewiseStatus compile(EdgewiseHost *host, const char *source, void **program) {
    char op[32], end;
    bool fits = strstr(source, "main (float") && !strstr(source, "main (float16") &&
                !strstr(source, "x1") &&
                sscanf(strchr(source, '{'), "{ y0 = %31[A-Za-z](x0) %c", op, &end) == 2 &&
                end == '}';
    for (size_t i = 0; fits && i < sizeof kernels / sizeof kernels[0]; i++) {
        if (strcmp(op, kernels[i].name) == 0) {
            *program = &kernels[i];
            return EDGEWISE_OK;
        }
    }
    return host->fail(host, EDGEWISE_UNSUPPORTED, "only one Abs, Floor or Round of float32");
}

static EdgewiseStatus run(EdgewiseHost *host, void *program, const EdgewiseTensor *inputs,
                          int32_t input_count) {
    (void)input_count;
    const float *x = inputs[0].data;
    float *y = host->output(host, EDGEWISE_FLOAT32, inputs[0].rank, inputs[0].shape);
    for (int64_t at = 0; at < inputs[0].count; at++)
        y[at] = ((const Kernel *)program)->apply(x[at]);
    return EDGEWISE_OK;
}

const EdgewisePlugin *edgewise_plugin(void) {
    static const EdgewisePlugin PLUGIN = {EDGEWISE_PLUGIN_VERSION, "mine 0.1", "onnx", compile,
                                          run};
    return &PLUGIN;
}
