#include "harness/triage/pin.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "generators/variants.h"
#include "harness/exec/companions.h"
#include "reports/traits.h"

// A forked process has its parent's addresses and garbage, and tomorrow's will not.
static bool digest_anew(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                        const char **digest, Diagnostic *diagnostic) {
    Outcome outcome;
    sandbox_stop(sandbox);
    if (!observe_case(sandbox, arena, checked, &outcome, diagnostic))
        return false;
    *digest = outcome.digest;
    return true;
}

bool pin_measure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, const char *seen,
                 Pin *pin, Diagnostic *diagnostic) {
    const char *again;
    *pin = (Pin){DIGEST_ANY};
    if ((!seen && !digest_anew(sandbox, arena, checked, &seen, diagnostic)) ||
        !digest_anew(sandbox, arena, checked, &again, diagnostic))
        return false;
    if (!seen || (again && strcmp(seen, again) != 0) || strcmp(seen, DIGEST_ANY) == 0)
        return true;
    pin->got = seen;
    return pin_other_dtypes(sandbox, arena, &checked->subject, ~0U, &pin->also, diagnostic);
}

bool pin_other_dtypes(Sandbox *sandbox, Arena *arena, const Case *subject, unsigned tried,
                      unsigned *wrong, Diagnostic *diagnostic) {
    DType own = traits_data_dtype(&subject->program);
    *wrong = 0;
    for (int dtype = 0; dtype < DTYPE_COUNT && subject->program.input_count > 0; dtype++) {
        Variant variant;
        Execution execution;
        if (dtype == (int)own || !(tried & 1U << dtype) ||
            !variant_retyped(arena, subject, own, (DType)dtype, &variant))
            continue;
        if (!judge_backend(sandbox, arena, &(CheckedCase){variant.subject, variant.expectation},
                           &execution, diagnostic))
            return false;
        *wrong |= (unsigned)verdict_is_wrong_result(execution.outcome.verdict) << dtype;
    }
    sandbox->fresh = true;
    return true;
}

const char *pin_witness(Arena *arena, const Case *subject) {
    Case bare = {program_renamed(arena, &subject->program), subject->run_count,
                 ARENA_ARRAY(arena, Run, subject->run_count)};
    for (int run = 0; run < subject->run_count; run++)
        bare.runs[run].inputs = subject->runs[run].inputs;
    Case *companions;
    int count;
    if (companions_exist(subject) &&
        companions_read(arena, subject, &companions, &count, &(Diagnostic){0}))
        companions_attach(arena, &bare, companions, count);
    return case_encode_line(arena, &bare);
}
