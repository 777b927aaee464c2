// Stands in for the backends that need libtcc, in a build that lacks it: they say how to get it.
#include "backends/compiler/options.h"
#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"

static bool refuse(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config;
    return diagnose(diagnostic, "this edgewise was built without libtcc; install it (libtcc-dev) "
                                "and build again, or use -b cpu-cc");
}

// `show` still takes their options and faults.
const Backend CPU_BACKEND = {
    .name = "cpu",
    .summary = "the included compiler; its C text is compiled by libtcc",
    .option_keys = (const char *const[]){COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .available = refuse,
};

const Backend CUDA_EMU_BACKEND = {
    .name = "cuda-emu",
    .summary = "the included compiler; its CUDA text is emulated on the host, with no GPU",
    .option_keys = (const char *const[]){COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .on_grid = true,
    .available = refuse,
};
