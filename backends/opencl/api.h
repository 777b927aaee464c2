// The part of OpenCL 1.2 that is used, declared here so that building needs no headers.
#ifndef EDGEWISE_OPENCL_API_H
#define EDGEWISE_OPENCL_API_H

#include <stdint.h>

#include "corpus/case/arena.h"

enum {
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_MEM_READ_WRITE = 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
    CL_PLATFORM_NAME = 0x902,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
    CL_DEVICE_NAME = 0x102b,
    CL_DRIVER_VERSION = 0x102d,
    CL_DEVICE_PROFILE = 0x102e,
    CL_DEVICE_EXTENSIONS = 0x1030,
    CL_PROGRAM_BUILD_LOG = 0x1183,
};

typedef int OpenclQuery(void *object, unsigned what, size_t room, void *value, size_t *size);

// An int that is returned, or put in `result`, is 0 for success.
typedef struct {
    int (*clGetPlatformIDs)(unsigned room, void **platforms, unsigned *count);
    int (*clGetDeviceIDs)(void *platform, uint64_t types, unsigned room, void **devices,
                          unsigned *count);
    OpenclQuery *clGetPlatformInfo, *clGetDeviceInfo;
    void *(*clCreateContext)(const intptr_t *properties, unsigned count, void *const *devices,
                             void *notify, void *data, int *result);
    void *(*clCreateCommandQueue)(void *context, void *device, uint64_t properties, int *result);
    void *(*clCreateProgramWithSource)(void *context, unsigned count, const char **texts,
                                       const size_t *lengths, int *result);
    int (*clBuildProgram)(void *program, unsigned count, void *const *devices, const char *options,
                          void *notify, void *data);
    int (*clGetProgramBuildInfo)(void *program, void *device, unsigned what, size_t room,
                                 void *value, size_t *size);
    void *(*clCreateKernel)(void *program, const char *name, int *result);
    int (*clSetKernelArg)(void *kernel, unsigned index, size_t size, const void *value);
    void *(*clCreateBuffer)(void *context, uint64_t flags, size_t size, void *host, int *result);
    int (*clEnqueueWriteBuffer)(void *queue, void *buffer, unsigned blocks, size_t offset,
                                size_t size, const void *bytes, unsigned waits, const void *events,
                                void *event);
    int (*clEnqueueReadBuffer)(void *queue, void *buffer, unsigned blocks, size_t offset,
                               size_t size, void *bytes, unsigned waits, const void *events,
                               void *event);
    int (*clEnqueueNDRangeKernel)(void *queue, void *kernel, unsigned rank, const size_t *offset,
                                  const size_t *threads, const size_t *group, unsigned waits,
                                  const void *events, void *event);
    int (*clFinish)(void *queue);
    int (*clReleaseMemObject)(void *buffer);
    int (*clReleaseKernel)(void *kernel);
    int (*clReleaseProgram)(void *program);
    int (*clReleaseCommandQueue)(void *queue);
    int (*clReleaseContext)(void *context);
} OpenclApi;

// From the first of `paths`, which ends with NULL, that loads.
bool opencl_api_load(OpenclApi *api, const char *const *paths, Diagnostic *diagnostic);

// A device's property: "" and 0 where it does not say.
const char *opencl_text(const OpenclApi *api, Arena *arena, void *device, unsigned what);
uint64_t opencl_number(const OpenclApi *api, void *device, unsigned what);

// The first device whose "PLATFORM: NAME" holds `wanted`, in either case; with no wish, the first
// GPU, or else the first device. NULL on failure.
void *opencl_find_device(const OpenclApi *api, Arena *arena, const char *wanted,
                         Diagnostic *diagnostic);

#endif
