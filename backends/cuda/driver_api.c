#include "backends/cuda/driver_api.h"

#include "backends/device/library.h"

bool cuda_api_load(CudaApi *api, Diagnostic *diagnostic) {
    static const LibrarySymbol SYMBOLS[] = {LIBRARY_SYMBOL(CudaApi, cuInit),
                                            LIBRARY_SYMBOL(CudaApi, cuGetErrorName),
                                            LIBRARY_SYMBOL(CudaApi, cuDriverGetVersion),
                                            LIBRARY_SYMBOL(CudaApi, cuDeviceGet),
                                            LIBRARY_SYMBOL(CudaApi, cuDeviceGetName),
                                            LIBRARY_SYMBOL(CudaApi, cuDeviceGetAttribute),
                                            LIBRARY_SYMBOL(CudaApi, cuDevicePrimaryCtxRetain),
                                            LIBRARY_SYMBOL(CudaApi, cuCtxSetCurrent),
                                            LIBRARY_SYMBOL(CudaApi, cuCtxSynchronize),
                                            LIBRARY_SYMBOL(CudaApi, cuModuleLoadData),
                                            LIBRARY_SYMBOL(CudaApi, cuModuleUnload),
                                            LIBRARY_SYMBOL(CudaApi, cuModuleGetFunction),
                                            LIBRARY_SYMBOL(CudaApi, cuMemAlloc_v2),
                                            LIBRARY_SYMBOL(CudaApi, cuMemFree_v2),
                                            LIBRARY_SYMBOL(CudaApi, cuMemcpyHtoD_v2),
                                            LIBRARY_SYMBOL(CudaApi, cuMemcpyDtoH_v2),
                                            LIBRARY_SYMBOL(CudaApi, cuLaunchKernel),
                                            {NULL}};
    return library_load((const char *[]){"libcuda.so.1", NULL}, SYMBOLS, api, diagnostic) ||
           diagnose(diagnostic, "there is no NVIDIA driver (%s); without a GPU, use -b cuda-emu",
                    diagnostic->message);
}

const char *cuda_api_error(const CudaApi *api, int result) {
    const char *name = NULL;
    return api->cuGetErrorName(result, &name) == 0 && name ? name : "an unknown CUDA error";
}
