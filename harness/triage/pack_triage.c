#include "harness/triage/pack_triage.h"

#include "harness/exec/companions.h"
#include "harness/support/process.h"
#include "reports/signature.h"

static Companions without(Arena *arena, const Companions *companions, int first, int size) {
    Companions others = {0};
    for (int i = 0; i < companions->count; i++) {
        if (i >= first && i < first + size)
            continue;
        ARENA_PUSH(arena, others.cases, others.count, companions->cases[i]);
        others.place += i < companions->place;
    }
    return others;
}

// Tries without each half, then without each quarter, and so on.
Case pack_triage_reduce(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                        const Outcome *outcome, double deadline) {
    Case best = checked->subject;
    Companions companions;
    Diagnostic unused;
    if (!companions_read(arena, &best, &companions, &unused))
        return best;
    for (int size = companions.count / 2; size > 0; size /= 2) {
        for (int first = 0; first < companions.count && size < companions.count;) {
            CheckedCase candidate = *checked;
            Execution execution;
            Companions others = without(arena, &companions, first, size);
            companions_attach(arena, &candidate.subject, &others);
            sandbox->fresh = true;
            if (process_clock() > deadline ||
                !observe_backend(sandbox, arena, &candidate, &execution, &unused))
                return best;
            if (!signature_same_symptom(arena, &execution.outcome, outcome)) {
                first += size;
                continue;
            }
            best = candidate.subject;
            companions = others;
        }
    }
    return best;
}
