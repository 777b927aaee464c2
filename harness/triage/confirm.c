#include "harness/triage/confirm.h"

#include <string.h>

#include "harness/triage/localize.h"
#include "reports/signature.h"

static void join_digests(Outcome *outcome, const char *digest) {
    if (digest)
        outcome->digest =
            !outcome->digest || strcmp(outcome->digest, digest) == 0 ? digest : DIGEST_ANY;
}

bool confirm_failure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                     Confirmation *confirmation, Diagnostic *diagnostic) {
    for (int i = 0; i < confirmation->attempts; i++) {
        Execution again;
        sandbox->fresh = true;
        if (!observe_backend(sandbox, arena, checked, &again, diagnostic))
            return false;
        confirmation->repeats += signature_same_symptom(arena, &again.outcome, outcome);
        confirmation->passes += again.outcome.verdict == VERDICT_PASS;
        if (verdict_is_wrong_result(outcome->verdict))
            join_digests(outcome, again.outcome.digest);
        if (confirmation->repeats <= i && confirmation->attempts < confirmation->if_unsteady)
            confirmation->attempts = confirmation->if_unsteady;
    }
    outcome->flaky = confirmation->repeats < confirmation->attempts;
    return true;
}

bool confirm_stored_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                         Outcome *outcome, Diagnostic *diagnostic) {
    if (!observe_case(sandbox, arena, checked, outcome, diagnostic))
        return false;
    return !verdict_is_divergence(outcome->verdict) || outcome->reference_disagrees ||
           (confirm_failure(sandbox, arena, checked, outcome, &(Confirmation){.attempts = 1},
                            diagnostic) &&
            localize_layer(sandbox, arena, checked, outcome, diagnostic));
}
