// The failures that wait for triage: one case file each in the folder's pending/, with a record
// under "pending". The order of the names is the order in which to take them.
#ifndef EDGEWISE_STORE_QUEUE_H
#define EDGEWISE_STORE_QUEUE_H

#include "harness/store/folder.h"

// How far triage has got with a failure. Zeroed, it has not begun.
typedef struct {
    bool confirmed;      // and the fields after the next are set
    bool needs_fresh;    // each step of the reduction gets a process of its own
    bool is_real;        // it needs no planted fault
    bool has_no_culprit; // so only a whole reduction can name it
    int repeats, attempts;
    Case smallest;   // the smallest case so far
    Outcome outcome; // of that
    Lines refused;   // hashes of the candidates that did not fail alike
} TriageProgress;

typedef struct {
    const char *name; // of its file; set by queue_add
    Case subject;
    Outcome outcome;
    const char *backend, *version;
    const char *planted; // the fault, or NULL
    bool instrumented;   // only an engine's build has shown it
    bool is_suspicion;   // it is no failure unless it fails again
    bool keeps_program;  // only its inputs are reduced: the backend may run no other program

    const char *run;     // the id of the run that has seen it
    const char *counted; // the name of the verdict that this run has counted for it, or NULL
    // What is left of a case once bugs are cut out of it: how many, and their findings.
    int cuts;
    Lines counted_for;

    const char *finding; // its id, if it has one already and only waits to be reduced
    TriageProgress progress;
} Pending;

// A failure that `is_quick` to deal with goes to the front.
bool queue_add(Arena *arena, const Folder *folder, Pending *pending, bool is_quick,
               Diagnostic *diagnostic);
bool queue_update(Arena *arena, const Folder *folder, const Pending *pending,
                  Diagnostic *diagnostic);
void queue_remove(Arena *arena, const Folder *folder, const char *name);
// For a failure that has stopped failing: moves its file to superseded/.
bool queue_retire(Arena *arena, const Folder *folder, const char *name, Diagnostic *diagnostic);

bool queue_list(Arena *arena, const Folder *folder, Lines *names, Diagnostic *diagnostic);
bool queue_name_is_quick(const char *name);
bool queue_name_is_wrong_result(const char *name);
// Whether it is that of a crash or an error.
bool queue_name_is_loud(const char *name);
// Whether it is that of a finding, which only waits to be reduced.
bool queue_name_is_finding(const char *name);
const char *queue_path(Arena *arena, const Folder *folder, const char *name);
bool queue_load(Arena *arena, const Folder *folder, const char *name, Pending *pending,
                Diagnostic *diagnostic);

// Takes the record from a case that was read from such a file.
void queue_detach(Arena *arena, Case *subject);

typedef struct {
    const char *path, *backend, *planted;
    Verdict verdict;
    bool was_cut_off; // by the end of its campaign, so that `verdict` is only what it may turn out
                      // to be
} Waiting;

// The failures that have no finding yet.
typedef struct {
    int count;
    Waiting *items;
    Lines unreadable; // a message for each file that is
} Backlog;

bool backlog_read(Arena *arena, const Folder *folder, Backlog *backlog, Diagnostic *diagnostic);

// For a merge, before the runs are joined: copies what waits in `source`, unless `folder` has dealt
// with it. Adds to `done` the names that `source` has dealt with, to remove once its findings are
// in.
bool queue_join(Arena *arena, const Folder *folder, const Folder *source, Lines *done,
                Diagnostic *diagnostic);

#endif
