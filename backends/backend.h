// The one interface to everything that is tested. The harness calls `open`, `compile`, `run` and
// `close` in a child process, so a backend may crash or hang without harm.
#ifndef EDGEWISE_BACKEND_H
#define EDGEWISE_BACKEND_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"

typedef struct {
    const char *key, *value;
} BackendOption;

// `-b NAME:key=value` and `--inject FAULT`.
typedef struct {
    int option_count;
    const BackendOption *options; // only keys that the backend lists
    const char *fault;            // NULL, or a name from the fault table
} BackendConfig;

// One case on its way through a backend.
typedef struct Job Job;
struct Job {
    Arena *arena;        // lives until the next case
    const Case *subject; // its runs have inputs only, and the reference has found them valid
    // Announces a phase ("import", "run") before entering it: a crash is put there, and the
    // time limit starts again.
    void (*enter)(Job *job, const char *phase);
    void *host; // the harness's own
    // Set by job_fail.
    Verdict verdict;
    const char *message;
};

typedef struct {
    const char *name;
    const char *summary;
    double timeout_seconds;         // the default limit of a phase
    const char *const *option_keys; // ends with NULL; NULL if it takes none
    bool takes_faults;

    // Optional, quick, and called in the harness's own process: gives the cause and the cure.
    bool (*available)(const BackendConfig *config, Diagnostic *diagnostic);
    // Optional: installs what `available` misses, with progress on standard error.
    bool (*setup)(Diagnostic *diagnostic);

    // Starts a session for many cases; NULL on failure, which is never a finding.
    void *(*open)(const BackendConfig *config, Diagnostic *diagnostic);
    // Optional: what is under test, such as "torch 2.14.1 eager". NULL means edgewise itself.
    const char *(*version)(void *session);
    // Replaces the session's compiled program. These two return false through job_fail.
    bool (*compile)(void *session, Job *job);
    // The result lives in the job's arena.
    bool (*run)(void *session, Job *job, int run, RunResult *result);
    void (*close)(void *session);
} Backend;

// Returns false. Use VERDICT_INTERNAL when the fault lies with edgewise, not with the target.
bool job_fail(Job *job, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);

// NULL if the option was not given.
const char *backend_option(const BackendConfig *config, const char *key);

#endif
