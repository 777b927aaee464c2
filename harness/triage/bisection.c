#include "harness/triage/bisection.h"

#include "reports/known_failure.h"
#include "reports/signature.h"

static bool diverges(const Build *build) {
    return build->tried && !build->obstacle && verdict_is_divergence(build->outcome.verdict);
}

static bool is_sought(const Bisection *bisection, const Outcome *outcome) {
    if (bisection->sought.verdicts)
        return known_accepts_symptom(&bisection->sought, outcome);
    const Build *newest = bisection->builds;
    while (!diverges(newest))
        newest++;
    return signature_same_symptom(bisection->arena, &newest->outcome, outcome);
}

BuildStanding bisection_standing(const Bisection *bisection, int at) {
    const Build *build = &bisection->builds[at];
    if (!build->tried)
        return BUILD_UNTRIED;
    if (!build->obstacle && build->outcome.verdict == VERDICT_PASS)
        return BUILD_PASSES;
    return diverges(build) && is_sought(bisection, &build->outcome) ? BUILD_FAILS : BUILD_SKIPPED;
}

Change bisection_change(const Bisection *bisection) {
    int after = -1;
    for (int at = 0; at < bisection->count; at++) {
        BuildStanding standing = bisection_standing(bisection, at);
        if (standing != BUILD_PASSES && standing != BUILD_FAILS)
            continue;
        if (after >= 0 && standing != bisection_standing(bisection, after))
            return (Change){after, at};
        after = at;
    }
    return (Change){after, -1};
}

static int first_untried(const Bisection *bisection) {
    for (int at = 0; at < bisection->count; at++)
        if (!bisection->builds[at].tried)
            return at;
    return -1;
}

static int untried_near_middle(const Bisection *bisection, Change change) {
    int middle = (change.after + change.before) / 2;
    for (int distance = 0; middle + distance < change.before; distance++) {
        if (!bisection->builds[middle + distance].tried)
            return middle + distance;
        if (middle - distance > change.after && !bisection->builds[middle - distance].tried)
            return middle - distance;
    }
    return -1;
}

// Steps that double find a recent change soonest, and old builds are the least likely to run. A bug
// may have come and gone between two steps, so in the end every build is tried.
static int further_back(const Bisection *bisection) {
    for (int at = 1; at < bisection->count; at *= 2)
        if (!bisection->builds[at].tried)
            return at;
    return bisection->builds[bisection->count - 1].tried ? first_untried(bisection)
                                                         : bisection->count - 1;
}

int bisection_next(const Bisection *bisection) {
    Change change = bisection_change(bisection);
    if (change.after < 0)
        return first_untried(bisection);
    return change.before < 0 ? further_back(bisection) : untried_near_middle(bisection, change);
}
