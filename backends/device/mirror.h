// Executes a program with a copy of each of the machine's buffers on a device.
#ifndef EDGEWISE_MIRROR_H
#define EDGEWISE_MIRROR_H

#include "backends/device/session.h"

// The machine's context is the Device. False after job_fail.
bool mirror_execute(Machine *machine, Entry *entry, Job *job);

#endif
