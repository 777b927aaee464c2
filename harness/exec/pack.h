// Judges a row of cases in as few compiles as it can. One bad case fails a whole pack, so a pack
// that fails is halved until the culprit stands alone, and packs shrink while failures are common.
#ifndef EDGEWISE_EXEC_PACK_H
#define EDGEWISE_EXEC_PACK_H

#include "harness/exec/judge.h"

typedef struct {
    Sandbox *sandbox;
    Arena *arena;
    const CheckedCase *checked_cases;
    int count;
    Packed *fates;
    Execution *executions;
    bool *alone;     // whether the execution is of the case by itself
    int suspect_end; // a case that fails a pack lies before this
} Pack;

Pack pack_make(Sandbox *sandbox, Arena *arena, const CheckedCase *checked_cases, int count);

// Fills `executions[at]` as judge_backend would, and perhaps later ones. Ask in order; the caller
// may stop anywhere. A divergence that is not `alone` is no finding until it repeats alone.
bool pack_judge(Pack *pack, int at, Diagnostic *diagnostic);

#endif
