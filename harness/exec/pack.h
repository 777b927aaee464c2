// Judges a row of cases in as few compiles as it can. One bad case fails a whole pack, so a pack
// that fails is halved until the culprit stands alone, and packs shrink while failures are common.
#ifndef EDGEWISE_EXEC_PACK_H
#define EDGEWISE_EXEC_PACK_H

#include "harness/exec/judge.h"

// The cases of one compile, and what ended it early or else a pass.
typedef struct {
    int count;
    const int *members;
    Outcome outcome;
} PackTry;

typedef struct {
    Sandbox *sandbox;
    Arena *arena;
    const CheckedCase *checked_cases;
    int count;
    Packed *fates;
    Execution *executions;
    bool *alone;     // whether the execution is of the case by itself
    int suspect_end; // a case that fails a pack lies before this
    int try_count;
    PackTry *tries;
} Pack;

Pack pack_make(Sandbox *sandbox, Arena *arena, const CheckedCase *checked_cases, int count);

// Fills `executions[at]` as judge_backend would, and perhaps later ones. Ask in order; the caller
// may stop anywhere. A divergence that is not `alone` may need the other cases.
bool pack_judge(Pack *pack, int at, Diagnostic *diagnostic);

// The judged case, and where it diverged among others, with those as its companions.
Case pack_case(const Pack *pack, int at);

// Whether a pack that had the case in it has failed as a whole.
bool pack_has_failed_with(const Pack *pack, int at);

// A failure of a whole pack that none of its cases has shown.
typedef struct {
    int at;       // a case that has passed
    Case subject; // that case, with the others that have passed as its companions
    Outcome outcome;
    bool may_be_explained; // by a case that has failed in another way
} PackFailure;

// Once every case is judged. Of the packs that failed alike, gives the smallest. Returns how many.
int pack_failures(const Pack *pack, PackFailure **failures);

#endif
