// The one interface to everything that is tested. The harness calls `open` and all that takes a
// session in a child process, so a backend may crash or hang without harm.
#ifndef EDGEWISE_BACKEND_H
#define EDGEWISE_BACKEND_H

#include "backends/reproducer.h"

typedef struct {
    const char *key, *value;
} BackendOption;

// `-b NAME:key=value` and `--inject FAULT`.
typedef struct {
    int option_count;
    const BackendOption *options; // only keys that the backend takes
    const char *fault;            // NULL, or names from the fault table, with commas between them
    const char *path;             // of a backend with a `suffix`: as the user gave it
    bool only_reproduces;         // the session will compile nothing
} BackendConfig;

// The layer that is eager PyTorch with no compiler at all.
#define LAYER_PYTORCH "pytorch"

// Phases that are edgewise's own work: a failure there is never the compiler's.
#define PHASE_START "start" // has the time that opening a session has
#define PHASE_EMIT "emit"

#define TEXT_CULPRIT "culprit"
#define TEXT_CAUSE "cause"
#define TEXT_SCRIPT "script"

// A part of a compiler that a case may wake: docs/feedback.md.
typedef struct {
    const char *name;         // "KIND NAME", where the kind is one word, such as "pattern"
    const char *out_of_scope; // "", or why no case can wake it
} Rewrite;

// A value other than its default that a campaign gives an option at times: docs/settings.md.
typedef struct {
    const char *key, *value;
    int percent;       // of the cases
    const char *needs; // "", or what a case must have for it to matter: "large", "constants"
} SettingChoice;

// What a backend offers a campaign to search.
typedef struct {
    int rewrite_count, choice_count;
    Rewrite *rewrites;
    SettingChoice *choices;
} SearchSpace;

// One case on its way through a backend.
typedef struct Job Job;
struct Job {
    Arena *arena;        // lives until the next compile
    const Case *subject; // valid; its runs have inputs only, and its settings are this backend's
    // Announces a phase ("import", "run") before entering it: a crash is put there and on this
    // job, and the limit for a phase starts again.
    void (*enter)(Job *job, const char *phase);
    void *host; // the harness's own
    // Set by job_fail.
    Verdict verdict;
    const char *message;

    // NULL, or one of the backend's `layers` but the last: compile and run with that instead.
    const char *layer;

    bool fresh;          // nothing of an earlier case may be left
    bool may_screen;     // it may take shortcuts, and then says so in `effort`
    bool wants_rewrites; // `effort` is to list them
    Effort effort;       // for the backend to fill

    // NULL unless the harness is writing up a failure. Keeps a text, such as a dump of the IR, with
    // the finding, even if the process dies next. `name` is a plain file name: "module.relax.py".
    void (*attach)(Job *job, const char *name, const char *text);

    // In a pack: its position, and a job without a subject that stands for the pack as a whole.
    // Alone: 0 and NULL.
    int slot;
    Job *pack;
};

typedef struct {
    const char *name;
    const char *summary;
    double timeout_seconds;         // the default limit of a phase, for one case
    const char *const *option_keys; // ends with NULL; NULL if it takes none
    bool takes_any_option;
    bool takes_faults; // it uses the included compiler
    bool on_grid;      // and has it make GPU kernels
    // A compile costs about 0.1 s or more. A campaign then gives each case more runs, and picks the
    // cases to send from many candidates.
    bool slow;
    // It documents that it computes 64-bit types in 32 bits. A failure that this explains is then
    // unsupported.
    bool narrows;
    // It gets the program as PyTorch source, and so also the operators that no other form has.
    bool takes_pytorch;
    // The compiler lives in a process of its own, which the backend replaces by itself: after
    // VERDICT_CRASH, and for a job that is `fresh`.
    bool renews;
    // It has been seen to corrupt its heap in silence, for which a later case would be blamed.
    bool needs_fresh_jobs;
    // Set for a backend that `-b` names by a path with this ending, such as ".py".
    const char *suffix;

    // Optional, quick, and called in the harness's own process: gives the cause and the cure.
    bool (*available)(const BackendConfig *config, Diagnostic *diagnostic);
    // Optional: the interpreter that `setup` has installed, or NULL.
    const char *(*python)(Arena *arena);
    // Optional: installs what `available` misses, with progress on standard error.
    bool (*setup)(Diagnostic *diagnostic);
    // Optional, and called in the harness's own process for `edgewise export`: see reproducer.h.
    bool (*reproduce)(const BackendConfig *config, Reproducer *reproducer, Diagnostic *diagnostic);

    // Starts a session for many cases; NULL on failure, which is never a finding.
    void *(*open)(const BackendConfig *config, Diagnostic *diagnostic);
    // Optional: what is under test, such as "torch 2.14.1, tvm 0.27". NULL means edgewise itself.
    const char *(*version)(void *session);
    // Optional: ever more of the compiler, ending with the backend itself and then NULL, such as
    // {LAYER_PYTORCH, "eager", "aot_eager", "inductor", NULL} or {LAYER_PYTORCH, "tvm", NULL}. The
    // harness tries a failing case on each, and the finding names the first that fails. Every path
    // that starts from PyTorch lists LAYER_PYTORCH first: what fails there is not a finding.
    const char *const *(*layers)(void *session);
    // Optional: whether it passes a run's aliases on to a compiler that has to cope with them. Any
    // other backend never sees one: see aliases_inlined.
    bool (*takes_aliases)(void *session);
    // Optional: whether its compiler gets a division with a rounding mode as a plain division and
    // then a rounding, and so cannot know that the quotient must be correctly rounded.
    bool (*splits_quotients)(void *session);
    // Optional; it lives as long as the session.
    SearchSpace (*search_space)(void *session);
    // Replaces the session's compiled programs. These two return false through job_fail. The runs
    // are asked for in order, and no further after one has failed. The first line of a message
    // groups failures, so it holds the root cause, or the top frames of a crash.
    bool (*compile)(void *session, Job *job);
    // The result lives in the job's arena.
    bool (*run)(void *session, Job *job, int run, RunResult *result);
    void (*close)(void *session);
    // Optional: searches for the part of the compiler that is to blame for this failure of a
    // reduced case, and attaches its name as TEXT_CULPRIT. The last one attached holds, also after
    // a crash.
    void (*inquire)(void *session, Job *job, Verdict verdict, const char *message);

    // Optional: `reproduce`, for a backend whose start is too slow to be made again for that. Only
    // the reproducer's script is of use, and the next job is `fresh`.
    bool (*reproduce_in)(void *session, Reproducer *reproducer, Diagnostic *diagnostic);

    // Optional, together: how many cases are best compiled at once, and `compile` for two or more
    // (the user may ask for more than `pack_size`). `run` follows for each job that has not failed,
    // one job after another, with the same Job objects; `slot` tells them apart.
    //
    // Work on one case, such as tracing it, is announced on its job; if that fails, call job_fail
    // on that job and go on without it. Work on all at once, here or in `run`, is announced on
    // `pack`, with a time limit that grows with `count`; if that fails, return job_fail on `pack`.
    // Do not search for the culprit: the harness splits the pack, after a crash too, and reruns a
    // failure alone. Jobs in a pack have no `layer` and no `attach`.
    int (*pack_size)(void *session);
    bool (*compile_pack)(void *session, Job *pack, Job *jobs, int count);
} Backend;

// Returns false. Use VERDICT_INTERNAL when the fault lies with edgewise, not with the target. After
// that, or VERDICT_CRASH unless it `renews`, the session gets no more calls but `close`.
bool job_fail(Job *job, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);

// NULL if the option was not given.
const char *backend_option(const BackendConfig *config, const char *key);

#endif
