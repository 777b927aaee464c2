#include "backends/cuda/nvrtc.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "backends/device/library.h"

// NVRTC opens its built-ins by their bare name, and so misses those that lie beside it, as in
// NVIDIA's wheel or a toolkit off the loader's path. Once they are loaded, that name means them.
static void load_builtins_beside(const Nvrtc *nvrtc) {
    Dl_info library;
    const char *path = dladdr((void *)nvrtc->nvrtcVersion, &library) ? library.dli_fname : "";
    const char *slash = strrchr(path, '/');
    int major, minor;
    if (!slash || nvrtc->nvrtcVersion(&major, &minor) != 0)
        return;
    char builtins[PATH_MAX];
    snprintf(builtins, sizeof builtins, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - path),
             path, major, minor);
    dlopen(builtins, RTLD_NOW);
}

bool nvrtc_load(Nvrtc *nvrtc, const char *path, Diagnostic *diagnostic) {
    static const char *const USUAL[] = {"libnvrtc.so",
                                        "libnvrtc.so.13",
                                        "libnvrtc.so.12",
                                        "libnvrtc.so.11.2",
                                        "/usr/local/cuda/lib64/libnvrtc.so",
                                        NULL};
    static const LibrarySymbol SYMBOLS[] = {
        LIBRARY_SYMBOL(Nvrtc, nvrtcVersion),           LIBRARY_SYMBOL(Nvrtc, nvrtcGetErrorString),
        LIBRARY_SYMBOL(Nvrtc, nvrtcCreateProgram),     LIBRARY_SYMBOL(Nvrtc, nvrtcCompileProgram),
        LIBRARY_SYMBOL(Nvrtc, nvrtcGetProgramLogSize), LIBRARY_SYMBOL(Nvrtc, nvrtcGetProgramLog),
        LIBRARY_SYMBOL(Nvrtc, nvrtcGetCUBINSize),      LIBRARY_SYMBOL(Nvrtc, nvrtcGetCUBIN),
        LIBRARY_SYMBOL(Nvrtc, nvrtcDestroyProgram),    {NULL}};
    if (!library_load(path ? (const char *[]){path, NULL} : USUAL, SYMBOLS, nvrtc, diagnostic))
        return diagnose(diagnostic,
                        "there is no NVRTC (%s); install the CUDA toolkit, or name the library: "
                        "-b cuda:nvrtc=PATH",
                        diagnostic->message);
    load_builtins_beside(nvrtc);
    return true;
}

static void explain(const Nvrtc *nvrtc, Arena *arena, void *program, int result,
                    Diagnostic *diagnostic) {
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = arena_alloc(arena, size + 1);
    nvrtc->nvrtcGetProgramLog(program, log);
    const char *error = strstr(log, "error");
    diagnose(diagnostic, "%s: %s", nvrtc->nvrtcGetErrorString(result), error ? error : log);
}

const void *nvrtc_compile(const Nvrtc *nvrtc, Arena *arena, const char *text, int capability,
                          Diagnostic *diagnostic) {
    const char *options[] = {arena_printf(arena, "--gpu-architecture=sm_%d", capability),
                             "--std=c++17", "--disable-warnings"};
    void *program = NULL;
    size_t size = 0;
    int result = nvrtc->nvrtcCreateProgram(&program, text, "kernels.cu", 0, NULL, NULL);
    if (!result)
        result = nvrtc->nvrtcCompileProgram(program, COUNT_OF(options), options);
    if (!result)
        result = nvrtc->nvrtcGetCUBINSize(program, &size);
    char *cubin = arena_alloc(arena, size);
    if (!result)
        result = nvrtc->nvrtcGetCUBIN(program, cubin);
    if (result)
        explain(nvrtc, arena, program, result, diagnostic);
    nvrtc->nvrtcDestroyProgram(&program);
    return result ? NULL : cubin;
}
