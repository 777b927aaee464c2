// Stored cases on their way through backends: what replay, gate and record have in common.
#ifndef EDGEWISE_CLI_BATCH_H
#define EDGEWISE_CLI_BATCH_H

#include "harness/cli/command.h"
#include "harness/exec/judge.h"
#include "reports/known.h"

typedef struct {
    Invocation *invocation;
    const Known *known; // NULL, or the failures that need not be shown
    bool fills_runs;    // of a case that has none
    int cases;          // that could be read
    int skipped;        // files that are not named like cases
    int errors;         // paths that could not be read, searched or written
    int64_t verdicts[VERDICT_COUNT];
    int result_count;
    Result *results; // errors included
} Batch;

// Judges one case on one backend. A failure ends the batch.
typedef bool BatchStep(Batch *batch, Sandbox *sandbox, Arena *scratch, const char *path,
                       CheckedCase *checked, Outcome *outcome);

// Takes every case under the operands through `step` on every target. Shows what does not pass,
// and fills the document. An unreadable case or a folder without cases is an error, and the batch
// goes on; with a backend that cannot start or an interrupt, it fails into the invocation's
// `trouble`.
bool batch_run(Batch *batch, const Targets *targets, BatchStep *step);

// "8 cases: 7 pass, 1 crash; 2 other files skipped"
const char *batch_summary(const Batch *batch);
// As `replay` has it.
int batch_exit_code(const Batch *batch);

#endif
