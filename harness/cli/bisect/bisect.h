// The parts of `bisect`: docs/bisect.md. A part that fails leaves the cause in the invocation's
// `trouble`.
#ifndef EDGEWISE_CLI_BISECT_BISECT_H
#define EDGEWISE_CLI_BISECT_BISECT_H

#include "harness/cli/command.h"
#include "harness/exec/judge.h"
#include "harness/triage/bisection.h"

typedef struct {
    Invocation *invocation;
    Target target; // as the flags give it; it need not be able to run
    CheckedCase checked;
    Bisection bisection;
} Bisect;

// Each returns the exit code.
int bisect_releases(Bisect *bisect);
int bisect_commit(Bisect *bisect);
// Of a search that has not `finished`, it tells only what was tried.
int bisect_answer(const Bisect *bisect, const char *package, bool finished);

// Runs the case on the target as that build, and shows the result. Fails only on an interrupt.
bool bisect_try(Bisect *bisect, Target target, Build *build);
// A line on a build that has been tried.
void bisect_show(const Bisect *bisect, const Build *build);
void bisect_describe(const Bisect *bisect, int at, cJSON *object);

#endif
