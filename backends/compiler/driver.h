// What the backends of the included compiler share: its options, its planted fault, and the layers
// by which a finding names the guilty pass. Each backend's session starts with a Driver.
#ifndef EDGEWISE_DRIVER_H
#define EDGEWISE_DRIVER_H

#include "backends/compiler/pipeline.h"
#include "backends/faults/passes.h"

typedef struct {
    CompilerOptions options;
    Faults faults;
    bool on_grid;
    const char *layers[STAGE_COUNT];
    const char *counts_path; // or NULL
    int64_t rule_hits[MOST_RULES];
} Driver;

// A zeroed session of `size` bytes, to be freed, which `config` outlives. NULL on failure.
void *driver_new_session(size_t size, const BackendConfig *config, bool on_grid,
                         Diagnostic *diagnostic);

// Takes the job through the passes of its layer. NULL after job_fail.
const Loops *driver_compile(Driver *driver, Job *job);
// Appends the rules' counts to the file of the option `rule-counts`.
void driver_close(const Driver *driver);

// For a Backend's `available` and `layers`.
bool driver_check_options(const BackendConfig *config, Diagnostic *diagnostic);
const char *const *driver_layers(void *session);

#endif
