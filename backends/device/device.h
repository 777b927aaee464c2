// What the backends of real devices share. The host's steps are compiled by libtcc and run on a
// Machine, whose buffers are mirrored on the device; a backend only talks to its own API.
#ifndef EDGEWISE_DEVICE_H
#define EDGEWISE_DEVICE_H

#include "backends/device/session.h"

// For a Backend's `compile` and `run`.
bool device_compile(void *session, Job *job);
bool device_run(void *session, Job *job, int run, RunResult *result);
// Frees the session.
void device_close(Device *device);

// For a Backend's `available`: opens a session in a child process, since a driver that has been
// started does not survive a fork.
bool device_available(const Backend *backend, const BackendConfig *config, Diagnostic *diagnostic);

#endif
