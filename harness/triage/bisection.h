// The search, in a row of builds, for the latest that has fixed or broken a case: docs/bisect.md.
// It only chooses and concludes; the caller runs the case.
#ifndef EDGEWISE_TRIAGE_BISECTION_H
#define EDGEWISE_TRIAGE_BISECTION_H

#include "reports/known_syntax.h"
#include "reports/result.h"

typedef struct {
    const char *name;
    bool tried;
    const char *obstacle; // NULL, or why it has no outcome
    Outcome outcome;
} Build;

typedef enum { BUILD_UNTRIED, BUILD_PASSES, BUILD_FAILS, BUILD_SKIPPED } BuildStanding;

typedef struct {
    Arena *arena;
    int count;
    Build *builds; // the newest first
    // The failure to look for, by verdicts and `says`. Without verdicts, it is that of the newest
    // build that has failed so far.
    KnownEntry sought;
} Bisection;

// Places among the builds, or -1. All builds that were judged, from the newest to `after`, agree;
// `before` is the first that differs. With neither, no build was judged.
typedef struct {
    int after, before;
} Change;

// A build that fails in another way than is sought is skipped.
BuildStanding bisection_standing(const Bisection *bisection, int at);
Change bisection_change(const Bisection *bisection);
// The build to try next, or -1 once the change is as narrow as it gets, or all have been tried.
int bisection_next(const Bisection *bisection);

#endif
