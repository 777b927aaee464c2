// "Fails the same way" means the same verdict, phase and normalized message.
#include "harness/shrink.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/name_table.h"
#include "generators/reduce.h"
#include "harness/pack.h"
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

static bool has_time(const Shrinking *shrinking) {
    return !process_interrupted() && process_clock() <= shrinking->deadline;
}

static ReduceAnswer give_up(Shrinking *shrinking) {
    shrinking->failure->finished = false;
    return REDUCE_STOP;
}

static const char *keep_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static bool shows_symptom(const Shrinking *shrinking, Arena *scratch, const Outcome *outcome) {
    return shrinking->symptom ? strcmp(signature_symptom(scratch, outcome), shrinking->symptom) == 0
                              : signature_is_miscompilation(outcome);
}

static void keep_outcome(Shrinking *shrinking, const Outcome *outcome) {
    Outcome *kept = &shrinking->failure->outcome;
    kept->verdict = outcome->verdict;
    kept->phase = keep_text(shrinking->arena, outcome->phase);
    kept->message = keep_text(shrinking->arena, outcome->message);
}

static ReduceAnswer fails_alike(void *context, Arena *scratch, const Case *candidate,
                                const Expectation *expectation) {
    Shrinking *shrinking = context;
    const Trial trial = {*candidate, *expectation};
    Execution tried, control = {{VERDICT_PASS}};
    Diagnostic unused;
    shrinking->sandbox->fresh = shrinking->failure->needs_fresh;
    if (!has_time(shrinking) ||
        !judge_backend(shrinking->sandbox, scratch, &trial, &tried, &unused))
        return give_up(shrinking);
    if (!shows_symptom(shrinking, scratch, &tried.outcome))
        return REDUCE_REJECT;
    if (shrinking->control &&
        !judge_backend(shrinking->control, scratch, &trial, &control, &unused))
        return give_up(shrinking);
    if (control.outcome.verdict != VERDICT_PASS)
        return REDUCE_REJECT;
    keep_outcome(shrinking, &tried.outcome);
    return REDUCE_KEEP;
}

// The reducer asks one question at a time, and a pack answers many. So it is run again and again,
// on the answers known so far; told "no" to new questions, it shows which would come next.
typedef struct {
    NameTable answers; // by the candidate's text
    Arena *round;
    int wanted, count;
    const char **texts;
    Trial *trials;
} Lookahead;

static ReduceAnswer look_ahead(void *context, Arena *scratch, const Case *candidate,
                               const Expectation *expectation) {
    (void)scratch, (void)expectation;
    Lookahead *ahead = context;
    const char *text = case_encode(ahead->round, candidate);
    int known = name_table_get(&ahead->answers, text);
    if (known >= 0)
        return (ReduceAnswer)known;
    Trial *trial = &ahead->trials[ahead->count];
    Diagnostic cause;
    if (!case_decode(ahead->round, text, strlen(text), &trial->subject, &cause) ||
        !reference_expect(ahead->round, &trial->subject, &trial->expectation, &cause))
        return REDUCE_REJECT; // too large for a file
    ahead->texts[ahead->count++] = text;
    return ahead->count == ahead->wanted ? REDUCE_STOP : REDUCE_REJECT;
}

// About half the answers are "yes", so looking far ahead pays only where a compile's fixed cost is
// large, which a large pack size tells, or after many a "no".
static int questions_to_ask(const Sandbox *sandbox, int refusals) {
    int wanted = 1 + sandbox->pack_size / 8 + 2 * refusals;
    return wanted < sandbox->pack_size ? wanted : sandbox->pack_size;
}

// Up to the first "yes", after which the questions would have been others.
static bool answer_round(Shrinking *shrinking, Lookahead *ahead) {
    Pack pack = pack_make(shrinking->sandbox, ahead->round, ahead->trials, ahead->count);
    Diagnostic unused;
    int at = 0;
    bool kept = false;
    for (; at < ahead->count && !kept; at++) {
        if ((pack.fates[at] != PACKED_DONE && !has_time(shrinking)) ||
            !pack_judge(&pack, at, &unused))
            return false;
        kept = shows_symptom(shrinking, ahead->round, &pack.executions[at].outcome);
        name_table_set(&ahead->answers, keep_text(ahead->answers.arena, ahead->texts[at]),
                       kept ? REDUCE_KEEP : REDUCE_REJECT);
    }
    ahead->wanted = questions_to_ask(shrinking->sandbox, kept ? 0 : at);
    return true;
}

static Case reduce_in_packs(Shrinking *shrinking, const Case *original) {
    Arena memory = {0}, round = {0};
    int most = shrinking->sandbox->pack_size;
    Lookahead ahead = {{&memory},
                       &round,
                       questions_to_ask(shrinking->sandbox, 0),
                       0,
                       ARENA_ARRAY(&memory, const char *, most),
                       ARENA_ARRAY(&memory, Trial, most)};
    do {
        arena_reset(&round);
        ahead.count = 0;
        reduce_case(&round, original, look_ahead, &ahead);
    } while (ahead.count > 0 && answer_round(shrinking, &ahead));
    shrinking->failure->finished = ahead.count == 0;
    ahead.count = 0;
    ahead.wanted = 1;
    Case reduced = reduce_case(shrinking->arena, original, look_ahead, &ahead);
    arena_free(&round);
    arena_free(&memory);
    return reduced;
}

// Whether the case shows the symptom by itself. It is asked however late it is.
static bool fails_alone(Shrinking *shrinking, const Case *subject) {
    Trial trial = {*subject};
    Execution execution;
    Diagnostic unused;
    if (!reference_expect(shrinking->arena, subject, &trial.expectation, &unused) ||
        !judge_backend(shrinking->sandbox, shrinking->arena, &trial, &execution, &unused) ||
        !shows_symptom(shrinking, shrinking->arena, &execution.outcome))
        return false;
    keep_outcome(shrinking, &execution.outcome);
    return true;
}

// Reduces on an early layer or in packs, which is cheaper, if the result then fails as it should.
static bool take_shortcut(Shrinking *shrinking) {
    Sandbox *sandbox = shrinking->sandbox;
    Failure *failure = shrinking->failure, before = *failure;
    const char *layer = failure->outcome.layer;
    if (layer && strcmp(layer, sandbox->layers[sandbox->layer_count - 1]) != 0)
        sandbox->layer = layer;
    if (sandbox->layer && !fails_alone(shrinking, &before.subject))
        sandbox->layer = NULL;
    if (!sandbox->layer && sandbox->pack_size < 2)
        return false;
    int window = sandbox->window;
    sandbox->window = 0;
    Case reduced = sandbox->layer
                       ? reduce_case(shrinking->arena, &before.subject, fails_alike, shrinking)
                       : reduce_in_packs(shrinking, &before.subject);
    sandbox->layer = NULL;
    sandbox->window = window;
    bool holds = fails_alone(shrinking, &reduced);
    if (holds)
        failure->subject = reduced;
    else
        *failure = before;
    return holds;
}

void shrink_failure(Arena *arena, Sandbox *sandbox, Sandbox *control, const char *symptom,
                    double deadline, Failure *failure) {
    Shrinking shrinking = {arena, sandbox, control, symptom, deadline, failure};
    failure->finished = true;
    if (control || failure->needs_fresh || !take_shortcut(&shrinking))
        failure->subject = reduce_case(arena, &failure->subject, fails_alike, &shrinking);
}
