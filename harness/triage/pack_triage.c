#include "harness/triage/pack_triage.h"

#include "harness/exec/companions.h"
#include "harness/support/process.h"
#include "reports/signature.h"

static Case *without(Arena *arena, const Case *companions, int count, int first, int size,
                     int *left) {
    Case *others = NULL;
    *left = 0;
    for (int i = 0; i < count; i++)
        if (i < first || i >= first + size)
            ARENA_PUSH(arena, others, *left, companions[i]);
    return others;
}

// Tries without each half, then without each quarter, and so on.
Case pack_triage_reduce(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                        const Outcome *outcome, double deadline) {
    Case best = checked->subject, *companions;
    int count;
    Diagnostic unused;
    if (!companions_read(arena, &best, &companions, &count, &unused))
        return best;
    for (int size = count / 2; size > 0; size /= 2) {
        for (int first = 0; first < count && size < count;) {
            CheckedCase candidate = *checked;
            Execution execution;
            int left;
            Case *others = without(arena, companions, count, first, size, &left);
            companions_attach(arena, &candidate.subject, others, left);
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
            count = left;
        }
    }
    return best;
}
