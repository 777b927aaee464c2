// NVIDIA's run-time compiler, which needs no GPU.
#ifndef EDGEWISE_NVRTC_H
#define EDGEWISE_NVRTC_H

#include "corpus/case/arena.h"

// Its functions return 0 for success.
typedef struct {
    int (*nvrtcVersion)(int *major, int *minor);
    const char *(*nvrtcGetErrorString)(int result);
    int (*nvrtcCreateProgram)(void **program, const char *text, const char *name, int header_count,
                              const char *const *headers, const char *const *header_names);
    int (*nvrtcCompileProgram)(void *program, int option_count, const char *const *options);
    int (*nvrtcGetProgramLogSize)(void *program, size_t *size);
    int (*nvrtcGetProgramLog)(void *program, char *log);
    int (*nvrtcGetCUBINSize)(void *program, size_t *size);
    int (*nvrtcGetCUBIN)(void *program, char *cubin);
    int (*nvrtcDestroyProgram)(void **program);
} Nvrtc;

// `path` is NULL for the usual places.
bool nvrtc_load(Nvrtc *nvrtc, const char *path, Diagnostic *diagnostic);

// Machine code for a compute capability such as 80, or NULL. Unlike PTX, it loads on a driver that
// is older than NVRTC.
const void *nvrtc_compile(const Nvrtc *nvrtc, Arena *arena, const char *text, int capability,
                          Diagnostic *diagnostic);

#endif
