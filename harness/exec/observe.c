#include "harness/exec/observe.h"

#include <math.h>
#include <string.h>

#include "harness/exec/companions.h"
#include "oracles/digest.h"
#include "reports/signature.h"

bool outcome_needs_pack(const Outcome *outcome) {
    return outcome->layer && strcmp(outcome->layer, LAYER_PACK) == 0;
}

// A run that has failed after a wrong one shows in how many results there are.
static const char *digest_of(Arena *arena, const CheckedCase *checked, const Execution *execution) {
    Text digest = {arena};
    int sent = 0;
    for (int run = 0; run < checked->subject.run_count; run++) {
        if (checked->expectation.runs[run].inconclusive)
            continue;
        if (sent < execution->result_count)
            digest_add_run(&digest, &checked->subject, &checked->expectation, run,
                           &execution->results[sent++]);
        else
            text_printf(&digest, "run %d failed\n", run);
    }
    return signature_hash(arena, text_string(&digest));
}

// The pack gets all the time that its cases would have, since being slow is no bug.
static bool observe_pack(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                         Execution *execution, Diagnostic *diagnostic) {
    Companions others;
    if (!companions_read(arena, &checked->subject, &others, diagnostic))
        return false;
    int count = others.count + 1;
    Case *subjects = ARENA_ARRAY(arena, Case, count);
    for (int at = 0; at < count; at++) {
        subjects[at] = at == others.place ? checked_case_conclusive_part(arena, checked)
                                          : others.cases[at - (at > others.place)];
        subjects[at].settings = checked->subject.settings; // or they would not be one module
    }
    Packed *fates = ARENA_ARRAY(arena, Packed, count);
    Execution *executions = ARENA_ARRAY(arena, Execution, count);
    Outcome whole;
    const Target *target = sandbox->target;
    Target patient = *target;
    patient.timeout_seconds *= sqrt(count);
    sandbox->target = &patient;
    bool ran = sandbox_execute_pack(sandbox, arena, subjects, count, fates, executions, &whole,
                                    diagnostic);
    sandbox->target = target;
    Execution *own = &executions[others.place];
    if (ran && fates[others.place] == PACKED_DONE)
        ran = judge_execution(sandbox, arena, checked, own, diagnostic);
    if (ran && !verdict_is_divergence(own->outcome.verdict))
        *own = (Execution){whole};
    if (verdict_is_divergence(own->outcome.verdict)) {
        *execution = *own;
        execution->outcome.layer = LAYER_PACK;
    }
    return ran;
}

bool observe_backend(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                     Execution *execution, Diagnostic *diagnostic) {
    bool fresh = sandbox->fresh;
    Outcome *outcome = &execution->outcome;
    if (!judge_backend(sandbox, arena, checked, execution, diagnostic))
        return false;
    if (outcome->verdict == VERDICT_PASS && companions_exist(&checked->subject) &&
        sandbox->target->backend->compile_pack && !sandbox->layer) {
        sandbox->fresh = fresh;
        if (!observe_pack(sandbox, arena, checked, execution, diagnostic))
            return false;
    }
    if (verdict_is_wrong_result(outcome->verdict))
        outcome->digest = digest_of(arena, checked, execution);
    return true;
}

bool observe_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                  Diagnostic *diagnostic) {
    Execution execution = {judge_stored(arena, checked)};
    if (execution.outcome.reference_disagrees)
        execution.outcome.digest = signature_hash(arena, execution.outcome.message);
    else if (!observe_backend(sandbox, arena, checked, &execution, diagnostic))
        return false;
    *outcome = execution.outcome;
    return true;
}
