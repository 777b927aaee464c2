// "Fails the same way" means the same verdict, phase and normalized message.
#include "harness/shrink.h"

#include <string.h>

#include "generators/reduce.h"
#include "harness/process.h"
#include "reports/signature.h"

Bench bench_make(Arena *arena, const Target *target) {
    Bench bench = {.sandbox = {target}};
    if (target->config.fault) {
        Target sound = target_without_fault(target);
        bench.control.target = arena_copy(arena, &sound, sizeof sound);
    }
    return bench;
}

void bench_stop(Bench *bench) {
    sandbox_stop(&bench->sandbox);
    sandbox_stop(&bench->control);
}

typedef struct {
    Arena *arena;
    Sandbox *sandbox, *control;
    const char *symptom;
    double deadline;
    Failure *failure;
} Shrinking;

static ReduceAnswer give_up(Shrinking *shrinking) {
    shrinking->failure->finished = false;
    return REDUCE_STOP;
}

static const char *keep_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static ReduceAnswer fails_alike(void *context, Arena *scratch, const Case *candidate,
                                const Expectation *expectation) {
    Shrinking *shrinking = context;
    const Trial trial = {*candidate, *expectation};
    Execution tried, control = {{VERDICT_PASS}};
    Diagnostic unused;
    if (process_interrupted() || process_clock() > shrinking->deadline ||
        !judge_backend(shrinking->sandbox, scratch, &trial, &tried, &unused))
        return give_up(shrinking);
    if (strcmp(signature_symptom(scratch, &tried.outcome), shrinking->symptom) != 0)
        return REDUCE_REJECT;
    if (shrinking->control &&
        !judge_backend(shrinking->control, scratch, &trial, &control, &unused))
        return give_up(shrinking);
    if (control.outcome.verdict != VERDICT_PASS)
        return REDUCE_REJECT;
    Outcome *kept = &shrinking->failure->outcome;
    kept->verdict = tried.outcome.verdict;
    kept->phase = keep_text(shrinking->arena, tried.outcome.phase);
    kept->message = keep_text(shrinking->arena, tried.outcome.message);
    return REDUCE_KEEP;
}

void shrink_failure(Arena *arena, Sandbox *sandbox, Sandbox *control, const char *symptom,
                    double deadline, Failure *failure) {
    Shrinking shrinking = {arena, sandbox, control, symptom, deadline, failure};
    failure->finished = true;
    failure->subject = reduce_case(arena, &failure->subject, fails_alike, &shrinking);
}
