// A session on a device, and the calls by which its backend reaches the device's API.
#ifndef EDGEWISE_DEVICE_SESSION_H
#define EDGEWISE_DEVICE_SESSION_H

#include "backends/compiler/driver.h"
#include "backends/compiler/emit_device.h"
#include "backends/cpu/jit.h"

// A buffer of no bytes is never made, and is zeroed.
typedef union {
    void *handle;
    uint64_t address;
} DeviceBuffer;

typedef struct {
    int kernel;
    size_t blocks; // of THREADS_A_BLOCK; never 0
    int count;
    void **arguments; // where the value of each lies
    size_t *sizes;
} DeviceLaunch;

// `session` starts with a Device. Those that take a job return false after job_fail.
typedef struct {
    const DeviceDialect *dialect;
    // Compiles the Device's `program`, in place of the last one.
    bool (*build)(void *session, Job *job);
    bool (*allocate)(void *session, Job *job, size_t size, DeviceBuffer *buffer);
    void (*release)(void *session, DeviceBuffer buffer);
    bool (*write)(void *session, Job *job, DeviceBuffer buffer, const void *bytes, size_t size);
    bool (*read)(void *session, Job *job, DeviceBuffer buffer, void *bytes, size_t size);
    // Returns once the kernel has ended.
    bool (*launch)(void *session, Job *job, const DeviceLaunch *launch);
} DeviceCalls;

typedef struct {
    Driver driver;
    const DeviceCalls *calls;
    bool checks_bounds; // by itself, so its buffers get no canary
    Pool pool;
    Jit host;
    const Loops *loops; // these two live in the job's arena
    DeviceProgram program;
} Device;

#endif
