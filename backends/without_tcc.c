// For a build without libtcc, which runs the host code and the importer's probes of the included
// compiler. Stands in for it and for that compiler's backends, which then say how to get it.
#include "backends/cpu/cpu.h"
#include "backends/cpu/jit.h"
#include "backends/cuda/cuda.h"
#include "backends/opencl/opencl.h"
#include "backends/triton/triton.h"

static bool refuse(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config;
    return diagnose(diagnostic, "this edgewise was built without libtcc; install it (libtcc-dev), "
                                "and build again");
}

bool jit_compile(Jit *jit, const char *text, Diagnostic *diagnostic) {
    (void)text;
    *jit = (Jit){0};
    return refuse(NULL, diagnostic);
}

void jit_free(Jit *jit) {
    (void)jit;
}

#define ABSENT(NAME, ON_GRID)                                                                      \
    {                                                                                              \
        .name = (NAME), .summary = "the included compiler", .takes_any_option = true,              \
        .takes_faults = true, .on_grid = (ON_GRID), .available = refuse                            \
    }

const Backend CPU_BACKEND = ABSENT("cpu", false);
const Backend CPU_CC_BACKEND = ABSENT("cpu-cc", false);
const Backend OPENCL_BACKEND = ABSENT("opencl", true);
const Backend CUDA_BACKEND = ABSENT("cuda", true);
const Backend CUDA_EMU_BACKEND = ABSENT("cuda-emu", true);
const Backend TRITON_BACKEND = ABSENT("triton", true);
const Backend AOTI_TRITON_BACKEND = ABSENT("aoti-triton", true);
