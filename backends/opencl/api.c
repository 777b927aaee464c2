#include "backends/opencl/api.h"

#include <string.h>

#include "backends/device/library.h"
#include "corpus/case/text.h"

enum { MOST_LISTED = 64 };

bool opencl_api_load(OpenclApi *api, const char *const *paths, Diagnostic *diagnostic) {
    static const LibrarySymbol SYMBOLS[] = {LIBRARY_SYMBOL(OpenclApi, clGetPlatformIDs),
                                            LIBRARY_SYMBOL(OpenclApi, clGetDeviceIDs),
                                            LIBRARY_SYMBOL(OpenclApi, clGetPlatformInfo),
                                            LIBRARY_SYMBOL(OpenclApi, clGetDeviceInfo),
                                            LIBRARY_SYMBOL(OpenclApi, clCreateContext),
                                            LIBRARY_SYMBOL(OpenclApi, clCreateCommandQueue),
                                            LIBRARY_SYMBOL(OpenclApi, clCreateProgramWithSource),
                                            LIBRARY_SYMBOL(OpenclApi, clBuildProgram),
                                            LIBRARY_SYMBOL(OpenclApi, clGetProgramBuildInfo),
                                            LIBRARY_SYMBOL(OpenclApi, clCreateKernel),
                                            LIBRARY_SYMBOL(OpenclApi, clSetKernelArg),
                                            LIBRARY_SYMBOL(OpenclApi, clCreateBuffer),
                                            LIBRARY_SYMBOL(OpenclApi, clEnqueueWriteBuffer),
                                            LIBRARY_SYMBOL(OpenclApi, clEnqueueReadBuffer),
                                            LIBRARY_SYMBOL(OpenclApi, clEnqueueNDRangeKernel),
                                            LIBRARY_SYMBOL(OpenclApi, clFinish),
                                            LIBRARY_SYMBOL(OpenclApi, clReleaseMemObject),
                                            LIBRARY_SYMBOL(OpenclApi, clReleaseKernel),
                                            LIBRARY_SYMBOL(OpenclApi, clReleaseProgram),
                                            LIBRARY_SYMBOL(OpenclApi, clReleaseCommandQueue),
                                            LIBRARY_SYMBOL(OpenclApi, clReleaseContext),
                                            {NULL}};
    return library_load(paths, SYMBOLS, api, diagnostic);
}

static const char *query_text(OpenclQuery *query, Arena *arena, void *object, unsigned what) {
    size_t size = 0;
    query(object, what, 0, NULL, &size);
    char *text = arena_alloc(arena, size + 1);
    query(object, what, size, text, NULL);
    return text;
}

const char *opencl_text(const OpenclApi *api, Arena *arena, void *device, unsigned what) {
    return query_text(api->clGetDeviceInfo, arena, device, what);
}

uint64_t opencl_number(const OpenclApi *api, void *device, unsigned what) {
    uint64_t number = 0;
    api->clGetDeviceInfo(device, what, sizeof number, &number, NULL);
    return number;
}

void *opencl_find_device(const OpenclApi *api, Arena *arena, const char *wanted,
                         Diagnostic *diagnostic) {
    void *platforms[MOST_LISTED] = {0}, *first = NULL;
    api->clGetPlatformIDs(MOST_LISTED - 1, platforms, NULL);
    Text seen = {arena};
    for (void **platform = platforms; *platform; platform++) {
        void *devices[MOST_LISTED] = {0};
        api->clGetDeviceIDs(*platform, UINT32_MAX, MOST_LISTED - 1, devices, NULL);
        for (void **device = devices; *device; device++) {
            const char *name =
                arena_printf(arena, "%s: %s",
                             query_text(api->clGetPlatformInfo, arena, *platform, CL_PLATFORM_NAME),
                             opencl_text(api, arena, *device, CL_DEVICE_NAME));
            if (wanted ? strcasestr(name, wanted) != NULL
                       : opencl_number(api, *device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU)
                return *device;
            first = first ? first : *device;
            text_printf(&seen, "\n  %s", name);
        }
    }
    if (!first)
        diagnose(diagnostic, "OpenCL has no device; install a driver (on Debian: pocl-opencl-icd)");
    else if (wanted)
        diagnose(diagnostic, "no OpenCL device has '%s' in its name; there are:%s", wanted,
                 text_string(&seen));
    return wanted ? NULL : first;
}
