// The part of CUDA's driver API that is used, declared here so that building needs no toolkit.
#ifndef EDGEWISE_CUDA_DRIVER_API_H
#define EDGEWISE_CUDA_DRIVER_API_H

#include <stddef.h>
#include <stdint.h>

#include "corpus/case/diagnostic.h"

enum { CUDA_OUT_OF_MEMORY = 2, CUDA_CAPABILITY_MAJOR = 75, CUDA_CAPABILITY_MINOR = 76 };

// Its functions return 0 for success.
typedef struct {
    int (*cuInit)(unsigned flags);
    int (*cuGetErrorName)(int result, const char **name);
    int (*cuDriverGetVersion)(int *version);
    int (*cuDeviceGet)(int *device, int ordinal);
    int (*cuDeviceGetName)(char *name, int room, int device);
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    int (*cuDevicePrimaryCtxRetain)(void **context, int device);
    int (*cuCtxSetCurrent)(void *context);
    int (*cuCtxSynchronize)(void);
    int (*cuModuleLoadData)(void **module, const void *image);
    int (*cuModuleUnload)(void *module);
    int (*cuModuleGetFunction)(void **function, void *module, const char *name);
    int (*cuMemAlloc_v2)(uint64_t *address, size_t size);
    int (*cuMemFree_v2)(uint64_t address);
    int (*cuMemcpyHtoD_v2)(uint64_t to, const void *from, size_t size);
    int (*cuMemcpyDtoH_v2)(void *to, uint64_t from, size_t size);
    int (*cuLaunchKernel)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, void *stream, void **arguments, void **extra);
} CudaApi;

bool cuda_api_load(CudaApi *api, Diagnostic *diagnostic);
// Such as "CUDA_ERROR_NO_DEVICE".
const char *cuda_api_error(const CudaApi *api, int result);

#endif
