// "Fails the same way" means the same verdict, phase and normalized message.
#include "harness/triage/reduction.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/name_table.h"
#include "generators/reduce.h"
#include "harness/exec/pack.h"
#include "harness/support/process.h"
#include "reports/signature.h"

SandboxPair sandbox_pair_make(Arena *arena, const Target *target) {
    SandboxPair pair = {.sandbox = {target}};
    if (target->config.fault) {
        Target sound = target_without_fault(target);
        pair.control.target = arena_copy(arena, &sound, sizeof sound);
    }
    return pair;
}

void sandbox_pair_stop(SandboxPair *pair) {
    sandbox_stop(&pair->sandbox);
    sandbox_stop(&pair->control);
}

typedef struct {
    Arena *arena;
    Sandbox *sandbox, *control;
    const char *symptom;
    double deadline;
    Failure *failure;
} Reduction;

static bool has_time(const Reduction *reduction) {
    return !process_interrupted() && process_clock() <= reduction->deadline;
}

static ReduceAnswer give_up(Reduction *reduction) {
    reduction->failure->finished = false;
    return REDUCE_STOP;
}

static const char *keep_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static bool shows_symptom(const Reduction *reduction, Arena *scratch, const Outcome *outcome) {
    return reduction->symptom ? strcmp(signature_symptom(scratch, outcome), reduction->symptom) == 0
                              : signature_is_miscompilation(outcome);
}

static void keep_outcome(Reduction *reduction, const Outcome *outcome) {
    Outcome *kept = &reduction->failure->outcome;
    kept->verdict = outcome->verdict;
    kept->phase = keep_text(reduction->arena, outcome->phase);
    kept->message = keep_text(reduction->arena, outcome->message);
}

static ReduceAnswer fails_alike(void *context, Arena *scratch, const Case *candidate,
                                const Expectation *expectation) {
    Reduction *reduction = context;
    const CheckedCase checked = {*candidate, *expectation};
    Execution tried, control = {{VERDICT_PASS}};
    Diagnostic unused;
    reduction->sandbox->fresh = reduction->failure->needs_fresh;
    if (!has_time(reduction) ||
        !judge_backend(reduction->sandbox, scratch, &checked, &tried, &unused))
        return give_up(reduction);
    if (!shows_symptom(reduction, scratch, &tried.outcome))
        return REDUCE_REJECT;
    if (reduction->control &&
        !judge_backend(reduction->control, scratch, &checked, &control, &unused))
        return give_up(reduction);
    if (control.outcome.verdict != VERDICT_PASS)
        return REDUCE_REJECT;
    keep_outcome(reduction, &tried.outcome);
    return REDUCE_KEEP;
}

// The reducer asks one question at a time, and a pack answers many. So it is run again and again,
// on the answers known so far; told "no" to new questions, it shows which would come next.
typedef struct {
    NameTable answers; // by the candidate's text
    Arena *round;
    int wanted, count;
    const char **texts;
    CheckedCase *checked_cases;
} Lookahead;

static ReduceAnswer look_ahead(void *context, Arena *scratch, const Case *candidate,
                               const Expectation *expectation) {
    (void)scratch, (void)expectation;
    Lookahead *ahead = context;
    const char *text = case_encode(ahead->round, candidate);
    int known = name_table_get(&ahead->answers, text);
    if (known >= 0)
        return (ReduceAnswer)known;
    CheckedCase *checked = &ahead->checked_cases[ahead->count];
    Diagnostic cause;
    if (!case_decode(ahead->round, text, strlen(text), &checked->subject, &cause) ||
        !reference_expect(ahead->round, &checked->subject, &checked->expectation, &cause))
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
static bool answer_round(Reduction *reduction, Lookahead *ahead) {
    Pack pack = pack_make(reduction->sandbox, ahead->round, ahead->checked_cases, ahead->count);
    Diagnostic unused;
    int at = 0;
    bool kept = false;
    for (; at < ahead->count && !kept; at++) {
        if ((pack.fates[at] != PACKED_DONE && !has_time(reduction)) ||
            !pack_judge(&pack, at, &unused))
            return false;
        kept = shows_symptom(reduction, ahead->round, &pack.executions[at].outcome);
        name_table_set(&ahead->answers, keep_text(ahead->answers.arena, ahead->texts[at]),
                       kept ? REDUCE_KEEP : REDUCE_REJECT);
    }
    ahead->wanted = questions_to_ask(reduction->sandbox, kept ? 0 : at);
    return true;
}

static Case reduce_in_packs(Reduction *reduction, const Case *original) {
    Arena memory = {0}, round = {0};
    int most = reduction->sandbox->pack_size;
    Lookahead ahead = {{&memory},
                       &round,
                       questions_to_ask(reduction->sandbox, 0),
                       0,
                       ARENA_ARRAY(&memory, const char *, most),
                       ARENA_ARRAY(&memory, CheckedCase, most)};
    do {
        arena_reset(&round);
        ahead.count = 0;
        reduce_case(&round, original, look_ahead, &ahead);
    } while (ahead.count > 0 && answer_round(reduction, &ahead));
    reduction->failure->finished = ahead.count == 0;
    ahead.count = 0;
    ahead.wanted = 1;
    Case reduced = reduce_case(reduction->arena, original, look_ahead, &ahead);
    arena_free(&round);
    arena_free(&memory);
    return reduced;
}

// Whether the case shows the symptom by itself. It is asked however late it is.
static bool fails_alone(Reduction *reduction, const Case *subject) {
    CheckedCase checked = {*subject};
    Execution execution;
    Diagnostic unused;
    if (!reference_expect(reduction->arena, subject, &checked.expectation, &unused) ||
        !judge_backend(reduction->sandbox, reduction->arena, &checked, &execution, &unused) ||
        !shows_symptom(reduction, reduction->arena, &execution.outcome))
        return false;
    keep_outcome(reduction, &execution.outcome);
    return true;
}

// Reduces on an early layer or in packs, which is cheaper, if the result then fails as it should.
static bool take_shortcut(Reduction *reduction) {
    Sandbox *sandbox = reduction->sandbox;
    Failure *failure = reduction->failure, before = *failure;
    const char *layer = failure->outcome.layer;
    if (layer && strcmp(layer, sandbox->layers[sandbox->layer_count - 1]) != 0)
        sandbox->layer = layer;
    if (sandbox->layer && !fails_alone(reduction, &before.subject))
        sandbox->layer = NULL;
    if (!sandbox->layer && sandbox->pack_size < 2)
        return false;
    int window = sandbox->window;
    sandbox->window = 0;
    Case reduced = sandbox->layer
                       ? reduce_case(reduction->arena, &before.subject, fails_alike, reduction)
                       : reduce_in_packs(reduction, &before.subject);
    sandbox->layer = NULL;
    sandbox->window = window;
    bool holds = fails_alone(reduction, &reduced);
    if (holds)
        failure->subject = reduced;
    else
        *failure = before;
    return holds;
}

void reduction_run(Arena *arena, Sandbox *sandbox, Sandbox *control, const char *symptom,
                   double deadline, Failure *failure) {
    Reduction reduction = {arena, sandbox, control, symptom, deadline, failure};
    failure->finished = true;
    if (control || failure->needs_fresh || !take_shortcut(&reduction))
        failure->subject = reduce_case(arena, &failure->subject, fails_alike, &reduction);
}
