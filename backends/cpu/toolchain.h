// The system's C compiler, turning text into a library in this process.
#ifndef EDGEWISE_TOOLCHAIN_H
#define EDGEWISE_TOOLCHAIN_H

#include "backends/backend.h"
#include "backends/scratch.h"

// Start with a zeroed one.
typedef struct {
    Arena arena;
    Scratch scratch;
    const char **command;
    const char *source, *binary;
    const char *version; // with the flags
    void *library;       // from dlopen, or NULL
} Toolchain;

// Whether the compiler of the option `cc` starts.
bool toolchain_exists(const BackendConfig *config, Diagnostic *diagnostic);

// Also tries the options `cc` and `flags` on a trivial text. Close it, even on failure.
bool toolchain_open(Toolchain *toolchain, const BackendConfig *config, Diagnostic *diagnostic);
// Replaces `library`. False after job_fail.
bool toolchain_load(Toolchain *toolchain, Job *job, const char *text);
void toolchain_close(Toolchain *toolchain);

#endif
