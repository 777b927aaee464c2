// A backend in a persistent child process. A crash, a hang or a garbled reply is a verdict, and
// the next case starts a new child. Start with `Sandbox sandbox = {target}`.
#ifndef EDGEWISE_EXEC_SANDBOX_H
#define EDGEWISE_EXEC_SANDBOX_H

#include "harness/exec/child_process.h"
#include "reports/result.h"

enum { MOST_LAYERS = 8 };

typedef struct {
    const Target *target;
    ChildProcess child;

    // Set by the first start.
    char version[256]; // what is under test
    int layer_count;
    char layers[MOST_LAYERS][32];
    int pack_size; // the most cases to send at once
    bool takes_aliases, splits_quotients;
    SearchSpace space; // while the child runs
    Arena greeting;    // holds that

    bool proven;         // some case has run to its end
    bool names_culprits; // some inquiry has had an answer
    bool compiles_apart; // each case of its latest pack has had a compile of its own

    // For the caller to set: how the next is sent. A pack has neither layer nor texts.
    const char *layer; // NULL for the whole backend
    bool wants_texts;
    const Outcome *inquiry;          // NULL, or a failure of the case: see Backend.inquire
    const char *folder;              // with an inquiry: for its reproducer, in place of the search
    bool fresh;                      // with nothing of earlier cases left; cleared once it is sent
    bool may_screen, wants_rewrites; // see Job

    int window; // pack.c's present guess at how many cases compile together without a failure
} Sandbox;

typedef struct {
    Outcome outcome;  // a pass if every run was executed; nothing has been compared
    int result_count; // the first runs, as far as their results came back
    RunResult *results;
    Lines texts; // if they were wanted: names and texts in turn
    Effort effort;
} Execution;

// What has become of a case in a pack.
typedef enum {
    PACKED_UNTRIED, // the pack failed, perhaps for another case
    PACKED_SUSPECT, // the pack failed while this case alone was being worked on
    PACKED_DONE,    // it has an execution
} Packed;

// Does nothing if the child is running. A failure is never a finding.
bool sandbox_start(Sandbox *sandbox, Diagnostic *diagnostic);

// Compiles the case and executes every run; once more, after a kill from outside or for memory.
// Unless the backend takes aliases, it compiles again wherever those change between runs.
// Fails if the backend cannot start, or on an interrupt.
bool sandbox_execute(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                     Diagnostic *diagnostic);

// The same for two cases or more at once, with an entry of `fates` and `executions` for each.
// `whole_pack` gets what has ended the pack early, or a pass.
bool sandbox_execute_pack(Sandbox *sandbox, Arena *arena, const Case *subjects, int count,
                          Packed *fates, Execution *executions, Outcome *whole_pack,
                          Diagnostic *diagnostic);

// Ends the child and all that it has started. The sandbox may be used again.
void sandbox_stop(Sandbox *sandbox);

#endif
