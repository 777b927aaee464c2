#include "backends/device/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/compiler/emit_c.h"
#include "backends/cpu/launch.h"
#include "backends/device/mirror.h"
#include "backends/external/spawn.h"

// A driver that hangs as it starts must not hang `edgewise backends`.
enum { SECONDS_TO_OPEN = 60 };

bool device_compile(void *session, Job *job) {
    Device *device = session;
    jit_free(&device->host);
    device->loops = driver_compile(&device->driver, job);
    if (!device->loops)
        return false;
    device->program = emit_device(device->loops, device->calls->dialect);
    const char *host = emit_c_host(device->loops);
    job->enter(job, "compile");
    Diagnostic diagnostic;
    if (!jit_compile(&device->host, host, &diagnostic))
        return job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
    return !device->program.kernel_count || device->calls->build(device, job);
}

bool device_run(void *session, Job *job, int run, RunResult *result) {
    Device *device = session;
    Executable executable = {device->loops, device->host.entry, mirror_execute, device, true};
    return launch_run(job, &device->pool, &executable, run, result);
}

void device_close(Device *device) {
    driver_close(&device->driver);
    jit_free(&device->host);
    pool_free(&device->pool);
    free(device);
}

_Noreturn static void try_opening(const Backend *backend, const BackendConfig *config, int report) {
    alarm(SECONDS_TO_OPEN);
    // What a driver prints would reach the log unescaped.
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    Diagnostic diagnostic;
    void *session = backend->open(config, &diagnostic);
    if (!session)
        dprintf(report, "%s", diagnostic.message);
    _exit(!session);
}

bool device_available(const Backend *backend, const BackendConfig *config, Diagnostic *diagnostic) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return diagnose(diagnostic, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0)
        try_opening(backend, config, ends[1]);
    close(ends[1]);
    Diagnostic cause = {0};
    ssize_t told = TEMP_FAILURE_RETRY(read(ends[0], cause.message, sizeof cause.message - 1));
    close(ends[0]);
    if (child < 0)
        return diagnose(diagnostic, "cannot start a process");
    if (spawn_wait(child, diagnostic))
        return true;
    return told > 0
               ? diagnose(diagnostic, "%s", cause.message)
               : diagnose(diagnostic, "the process that opened the device %s", diagnostic->message);
}
