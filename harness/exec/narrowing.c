#include "harness/exec/narrowing.h"

#include <string.h>

#include "oracles/narrowing/twin.h"
#include "reports/signature.h"

const Outcome NARROWING_EXCUSED = {
    VERDICT_UNSUPPORTED, .message = "the case needs 64-bit types, which this backend narrows"};

// A failure of our own proves nothing about the backend.
static bool fails_otherwise(Arena *arena, const Outcome *of_twin, const Outcome *outcome) {
    return of_twin->verdict != VERDICT_INTERNAL &&
           strcmp(signature_symptom(arena, of_twin), signature_symptom(arena, outcome)) != 0;
}

bool narrowing_excuse_error(Sandbox *sandbox, Arena *arena, const Case *subject, Outcome *outcome,
                            Diagnostic *diagnostic) {
    Case twin;
    Execution execution;
    Twinning twinning = twin_make(arena, subject, &twin);
    if (twinning == TWIN_MADE && !sandbox_execute(sandbox, arena, &twin, &execution, diagnostic))
        return false;
    if (twinning == TWIN_IMPOSSIBLE ||
        (twinning == TWIN_MADE && fails_otherwise(arena, &execution.outcome, outcome)))
        *outcome = NARROWING_EXCUSED;
    return true;
}
