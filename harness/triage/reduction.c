// Read from reduction_run, at the end, upwards.
#include "harness/triage/reduction.h"

#include <stdlib.h>
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/name_table.h"
#include "corpus/case/settings.h"
#include "harness/exec/observe.h"
#include "harness/exec/pack.h"
#include "harness/support/process.h"
#include "harness/triage/baseline.h"
#include "harness/triage/slippage.h"
#include "oracles/survey.h"
#include "reports/signature.h"

#define ALL_STEPS (~0U)

enum { MOST_PACKED_ELEMENTS = 1 << 18 };

typedef struct {
    const char *text, *hash;
    ReduceStep step;
} Question;

typedef struct {
    Arena *arena;
    const Reduction *setup;
    Failure *failure;
    NameTable refused;
    bool is_over; // by the hook's word, or cut short

    // Of one call of the reducer.
    unsigned steps; // bit 1 << ReduceStep for those that may be taken
    bool tracing;
    NameTable kept;
    const Case *start;
    Behaviour best; // of the latest case that was kept; a pass until it is needed
    int calls;      // likewise
    bool is_costly; // likewise: see is_costly
    bool retyped, lost_calls_by_retyping;

    // In packs: the questions that would come next.
    Arena round;
    int wanted, count;
    int refusals; // since the last "yes"
    Question *questions;
    CheckedCase *asked;
} Search;

// One wrong value or size may show further on in any way at all. A slow backend has no time to
// look behind each error and crash.
bool reduction_may_find_cause(const Sandbox *sandbox, const Outcome *outcome) {
    bool raised = outcome->verdict == VERDICT_ERROR && outcome->phase &&
                  strcmp(outcome->phase, PHASE_RUN) == 0;
    return sandbox->target->backend->slow ? verdict_is_wrong_result(outcome->verdict)
                                          : raised || signature_is_miscompilation(outcome);
}

static bool cut_short(Search *search) {
    search->failure->finished = false;
    search->is_over = true;
    return false;
}

static bool has_time(Search *search) {
    return (!process_interrupted() && process_clock() <= search->setup->deadline) ||
           cut_short(search);
}

static bool execute(Search *search, Sandbox *sandbox, Arena *scratch, const CheckedCase *checked,
                    Execution *execution) {
    Diagnostic unused;
    sandbox->fresh |= search->setup->needs_fresh;
    CheckedCase accompanied = *checked; // by those of the original, if it has companions
    accompanied.subject.attachments = search->failure->subject.attachments;
    accompanied.subject.attachment_count = search->failure->subject.attachment_count;
    return observe_backend(sandbox, scratch, &accompanied, execution, &unused) || cut_short(search);
}

// A wrong result never turns into a crash, or a known crash could excuse it.
static bool fails_alike(const Search *search, Arena *scratch, const Outcome *outcome) {
    const Outcome *wanted = &search->failure->outcome;
    if (outcome_needs_pack(outcome) != outcome_needs_pack(wanted))
        return false;
    if (search->tracing &&
        (verdict_is_wrong_result(outcome->verdict) ||
         (!verdict_is_wrong_result(wanted->verdict) && signature_is_miscompilation(outcome))))
        return true;
    return signature_same_symptom(scratch, outcome, wanted) ||
           (search->setup->traces && signature_may_share_corruption(outcome, wanted));
}

static bool learn_start(Search *search, Arena *scratch) {
    CheckedCase checked = {*search->start};
    Execution execution;
    Diagnostic unused;
    if (!reference_expect_deeply(scratch, search->start, &checked.expectation, &unused) ||
        !execute(search, search->setup->sandbox, scratch, &checked, &execution))
        return false;
    search->best = behaviour_of(search->arena, &checked, &execution);
    search->best.verdict = search->failure->outcome.verdict; // it may be flaky
    return true;
}

static bool is_general(Search *search, Arena *scratch, const Case *candidate,
                       const Behaviour *behaviour) {
    CheckedCase *controls;
    int count = slippage_controls(scratch, &search->best, behaviour, candidate, &controls);
    for (int i = 0; i < count; i++) {
        Execution execution;
        if (!execute(search, search->setup->sandbox, scratch, &controls[i], &execution))
            return false;
        if (signature_same_symptom(scratch, &execution.outcome, &search->failure->outcome))
            return true;
    }
    return false;
}

// Where a message names the bug, the symptom is proof enough; unless a culprit is named too.
static bool may_slip(const Search *search) {
    const Backend *backend = search->setup->sandbox->target->backend;
    return signature_needs_traits(&search->failure->outcome) ||
           (backend->inquire && !backend->slow);
}

static bool is_same_bug(Search *search, Arena *scratch, const CheckedCase *checked,
                        const Behaviour *behaviour, ReduceStep step) {
    if (step == STEP_STRUCTURE || step == STEP_INLINE || !may_slip(search))
        return true;
    if (search->best.verdict == VERDICT_PASS && !learn_start(search, scratch))
        return false;
    Slippage slippage = slippage_judge(&search->best, behaviour, step);
    return slippage == SLIPPAGE_NONE || (slippage == SLIPPAGE_UNLESS_GENERAL &&
                                         is_general(search, scratch, &checked->subject, behaviour));
}

static bool passes_control(Search *search, Arena *scratch, const CheckedCase *checked) {
    Execution control;
    return !search->setup->control ||
           (execute(search, search->setup->control, scratch, checked, &control) &&
            control.outcome.verdict == VERDICT_PASS);
}

static bool is_unshared(Search *search, Arena *scratch, const CheckedCase *checked,
                        const Execution *execution) {
    Sandbox *baseline = search->setup->baseline;
    bool shares = false;
    if (baseline &&
        !baseline_shares(baseline, scratch, checked, execution, &shares, &(Diagnostic){0}))
        return cut_short(search);
    return !shares;
}

static const char *keep_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static void keep(Search *search, Arena *scratch, const Case *candidate, const Outcome *outcome,
                 ReduceStep step) {
    Outcome *kept = &search->failure->outcome;
    kept->verdict = outcome->verdict;
    kept->phase = keep_text(search->arena, outcome->phase);
    kept->message = keep_text(search->arena, outcome->message);
    kept->digest = NULL;
    int calls = program_operator_count(&candidate->program);
    search->lost_calls_by_retyping |= search->retyped && calls < search->calls && may_slip(search);
    search->retyped |= step == STEP_DTYPE;
    search->calls = calls;
    const Reduction *setup = search->setup;
    if (setup->hook && !search->lost_calls_by_retyping)
        search->is_over |= setup->hook(setup->context, scratch, candidate, kept);
}

// Returns whether the candidate is kept. A question that was cut short stays open.
static bool answer(Search *search, Arena *scratch, const Question *question,
                   const CheckedCase *checked, const Execution *execution) {
    bool kept = fails_alike(search, scratch, &execution->outcome) &&
                passes_control(search, scratch, checked) &&
                is_unshared(search, scratch, checked, execution);
    Behaviour behaviour = kept ? behaviour_of(search->arena, checked, execution) : (Behaviour){0};
    kept = kept && is_same_bug(search, scratch, checked, &behaviour, question->step);
    if (search->is_over)
        return false;
    const char *hash = keep_text(search->arena, question->hash);
    name_table_set(kept ? &search->kept : &search->refused, hash, 0);
    if (kept) {
        search->best = behaviour;
        keep(search, scratch, &checked->subject, &execution->outcome, question->step);
    } else {
        Lines *refused = &search->failure->refused;
        ARENA_PUSH(search->arena, refused->lines, refused->count, hash);
    }
    return kept;
}

// A kernel may count on sizes that are declared equal, where its twin would broadcast.
static bool keeps_equal_sizes(const Program *old, const Program *candidate) {
    for (int one = 0; one < old->input_count * MAX_RANK; one++) {
        for (int other = 0; other < one; other++) {
            int i = one / MAX_RANK, j = other / MAX_RANK, a = one % MAX_RANK, b = other % MAX_RANK;
            if (a < old->inputs[i].rank && b < old->inputs[j].rank &&
                dim_equal(&old->inputs[i].dims[a], &old->inputs[j].dims[b]) &&
                !dim_equal(&candidate->inputs[i].dims[a], &candidate->inputs[j].dims[b]))
                return false;
        }
    }
    return true;
}

static bool has_same_code(Arena *arena, const Program *old, const Program *candidate) {
    Program resized = program_renamed(arena, old);
    if (resized.input_count != candidate->input_count)
        return false;
    for (int i = 0; i < resized.input_count; i++) {
        memcpy(resized.inputs[i].dims, candidate->inputs[i].dims, sizeof resized.inputs[i].dims);
        resized.inputs[i].layout = candidate->inputs[i].layout;
    }
    return program_equal(&resized, candidate) && keeps_equal_sizes(old, candidate);
}

// False if the answer takes a run of the backend.
static bool look_up(const Search *search, Arena *arena, const Case *candidate, Question *question,
                    ReduceAnswer *known) {
    *known = REDUCE_REJECT;
    if (!(search->steps & 1U << question->step) ||
        (search->setup->keeps_program &&
         !has_same_code(arena, &search->failure->subject.program, &candidate->program)))
        return true;
    question->text = case_encode(arena, candidate);
    question->hash = signature_hash(
        arena, arena_printf(arena, "%d %d %s", search->tracing, question->step, question->text));
    if (name_table_get(&search->kept, question->hash) >= 0)
        *known = REDUCE_KEEP;
    else if (name_table_get(&search->refused, question->hash) >= 0)
        *known = REDUCE_REJECT;
    else if (search->is_over)
        *known = REDUCE_STOP;
    else
        return false;
    return true;
}

static ReduceAnswer ask_alone(void *context, Arena *scratch, const Case *candidate,
                              const Expectation *expectation, ReduceStep step) {
    Search *search = context;
    Question question = {.step = step};
    ReduceAnswer known;
    if (look_up(search, scratch, candidate, &question, &known))
        return known;
    const CheckedCase checked = {*candidate, *expectation};
    Execution execution;
    if (!has_time(search) ||
        !execute(search, search->setup->sandbox, scratch, &checked, &execution))
        return REDUCE_STOP;
    return answer(search, scratch, &question, &checked, &execution) ? REDUCE_KEEP : REDUCE_REJECT;
}

// Packs run the reducer again for each round, which is for cases that the reference is quick with.
static bool is_costly(const Case *subject) {
    int64_t elements = 0;
    for (int i = 0; i < subject->program.input_count; i++)
        elements += tensor_count(&subject->runs[0].inputs[i]);
    if (elements > MOST_PACKED_ELEMENTS)
        return true;
    Arena scratch = {0};
    Expectation own;
    bool costly =
        reference_expect(&scratch, subject, &own, &(Diagnostic){0}) &&
        (expectation_inconclusive(subject, &own) || expectation_vague(&scratch, subject, &own));
    arena_free(&scratch);
    return costly;
}

static ReduceAnswer ask_while_costly(void *context, Arena *scratch, const Case *candidate,
                                     const Expectation *expectation, ReduceStep step) {
    Search *search = context;
    if (!search->is_costly)
        return REDUCE_STOP;
    ReduceAnswer given = ask_alone(search, scratch, candidate, expectation, step);
    search->is_costly = given != REDUCE_KEEP || is_costly(candidate);
    return given;
}

static ReduceAnswer replay_answers(void *context, Arena *scratch, const Case *candidate,
                                   const Expectation *expectation, ReduceStep step) {
    (void)expectation;
    ReduceAnswer known;
    look_up(context, scratch, candidate, &(Question){.step = step}, &known);
    return known;
}

// The reducer asks one question at a time, and a pack answers many. So it is run again and again,
// on the answers known so far; told "no" to new questions, it shows which would come next.
static ReduceAnswer look_ahead(void *context, Arena *scratch, const Case *candidate,
                               const Expectation *expectation, ReduceStep step) {
    (void)scratch, (void)expectation;
    Search *search = context;
    Question question = {.step = step};
    ReduceAnswer known;
    if (look_up(search, &search->round, candidate, &question, &known))
        return known;
    CheckedCase *checked = &search->asked[search->count];
    Diagnostic cause;
    if (!case_decode(&search->round, question.text, strlen(question.text), &checked->subject,
                     &cause) ||
        !reference_expect_deeply(&search->round, &checked->subject, &checked->expectation, &cause))
        return REDUCE_REJECT; // too large for a file
    search->questions[search->count++] = question;
    return search->count == search->wanted ? REDUCE_STOP : REDUCE_REJECT;
}

// About half the answers are "yes", so looking far ahead pays only where a compile's fixed cost is
// large beside that of a case. A large pack size tells that, and so does a small case if each has a
// compile of its own. It also pays after many a "no".
static int questions_to_ask(const Search *search) {
    const Sandbox *sandbox = search->setup->sandbox;
    int wanted = 1 + sandbox->pack_size / 8 + 2 * search->refusals;
    int most = sandbox->compiles_apart
                   ? 2 + sandbox->pack_size / (1 + search->calls) + search->refusals / 2
                   : wanted;
    wanted = wanted < most ? wanted : most;
    return wanted < sandbox->pack_size ? wanted : sandbox->pack_size;
}

// Up to the first "yes", after which the questions would have been others.
static void answer_round(Search *search) {
    Sandbox *sandbox = search->setup->sandbox;
    Pack pack = pack_make(sandbox, &search->round, search->asked, search->count);
    Diagnostic unused;
    int at = 0;
    bool kept = false;
    for (; at < search->count && !kept && !search->is_over; at++)
        if ((pack.fates[at] == PACKED_DONE || has_time(search)) &&
            (pack_judge(&pack, at, &unused) || cut_short(search)))
            kept = answer(search, &search->round, &search->questions[at], &search->asked[at],
                          &pack.executions[at]);
    search->refusals = kept ? 0 : search->refusals + at;
    search->wanted = questions_to_ask(search);
}

static Case reduce_in_packs(Search *search) {
    Sandbox *sandbox = search->setup->sandbox;
    search->questions = ARENA_ARRAY(search->arena, Question, sandbox->pack_size);
    search->asked = ARENA_ARRAY(search->arena, CheckedCase, sandbox->pack_size);
    search->refusals = 0;
    search->wanted = questions_to_ask(search);
    int window = sandbox->window;
    sandbox->window = 0;
    do {
        arena_reset(&search->round);
        search->count = 0;
        reduce_case(&search->round, search->start, look_ahead, search);
        answer_round(search);
    } while (search->count > 0 && !search->is_over);
    sandbox->window = window;
    return reduce_case(search->arena, search->start, replay_answers, search);
}

static Case reduce_alone_then_in_packs(Search *search) {
    search->is_costly = is_costly(search->start);
    if (search->is_costly) {
        Case *cheaper = ARENA_NEW(search->arena, Case);
        *cheaper = reduce_case(search->arena, search->start, ask_while_costly, search);
        search->start = cheaper;
    }
    return search->is_costly ? *search->start : reduce_in_packs(search);
}

static void take_steps(Search *search, unsigned steps) {
    const Reduction *setup = search->setup;
    Failure *failure = search->failure;
    if (search->is_over)
        return;
    const Case start = failure->subject;
    search->steps = steps;
    search->kept = (NameTable){search->arena};
    search->start = &start;
    search->calls = program_operator_count(&start.program);
    search->retyped = search->lost_calls_by_retyping = false;
    bool in_packs = setup->sandbox->pack_size > 1 && !setup->sandbox->layer && !setup->control &&
                    !setup->needs_fresh && !outcome_needs_pack(&failure->outcome);
    failure->subject = in_packs ? reduce_alone_then_in_packs(search)
                                : reduce_case(search->arena, &start, ask_alone, search);
    search->start = NULL;
}

// Code that is needed in one dtype and not in another belongs to two bugs. Returns whether the
// steps are kept; if not, the dtypes stay and all other steps are taken.
static bool try_steps(Search *search, unsigned steps) {
    Failure *failure = search->failure;
    const Case before = failure->subject;
    const Outcome outcome = failure->outcome;
    const Behaviour behaviour = search->best;
    take_steps(search, steps);
    if (!search->lost_calls_by_retyping)
        return true;
    failure->subject = before;
    failure->outcome = outcome;
    search->best = behaviour;
    search->lost_calls_by_retyping = false;
    take_steps(search, steps & ~(1U << STEP_DTYPE));
    return false;
}

static void take_all_steps(Search *search, unsigned steps) {
    if (!try_steps(search, steps)) // the code may have gone for another reason, and has by now
        try_steps(search, steps);
}

// Beside a culprit, a signature has only the dtype, and whether the case needs a special float.
static bool has_special_float(const Search *search) {
    Traits traits = traits_essential(search->arena, &search->failure->subject);
    return traits.edges & 1U << EDGE_SPECIAL && dtype_is_float(traits.dtype);
}

static bool try_settings(Search *search, Settings settings) {
    Case candidate = search->failure->subject;
    Expectation expectation;
    Arena scratch = {0};
    candidate.settings = settings;
    bool kept =
        reference_expect_deeply(&scratch, &candidate, &expectation, &(Diagnostic){0}) &&
        ask_alone(search, &scratch, &candidate, &expectation, STEP_STRUCTURE) == REDUCE_KEEP;
    if (kept)
        search->failure->subject.settings = settings;
    arena_free(&scratch);
    return kept;
}

static int compare_settings(const void *one, const void *other) {
    return strcmp(((const Setting *)one)->key, ((const Setting *)other)->key);
}

// Most failures need none. Those that stay are sorted, since the signature lists them.
static void drop_settings(Search *search) {
    Settings *settings = &search->failure->subject.settings;
    *settings = target_own_settings(search->arena, search->setup->sandbox->target, settings);
    search->steps = ALL_STEPS;
    search->kept = (NameTable){search->arena};
    search->calls = program_operator_count(&search->failure->subject.program);
    search->retyped = search->lost_calls_by_retyping = false;
    if (settings->count == 0 || try_settings(search, (Settings){0}))
        return;
    qsort((void *)settings->items, (size_t)settings->count, sizeof(Setting), compare_settings);
    for (int place = settings->count - 1; place >= 0 && settings->count > 1; place--)
        try_settings(search, settings_without(search->arena, settings, place));
}

// Whether the case still fails alike when it is sent as the sandbox is now set up.
static bool still_fails(Search *search) {
    CheckedCase checked = {search->failure->subject};
    Execution execution;
    Diagnostic unused;
    bool fails =
        reference_expect_deeply(search->arena, &checked.subject, &checked.expectation, &unused) &&
        execute(search, search->setup->sandbox, search->arena, &checked, &execution) &&
        fails_alike(search, search->arena, &execution.outcome);
    if (fails)
        search->best = behaviour_of(search->arena, &checked, &execution);
    return fails;
}

// An early layer is cheaper than the whole backend, and so are a backend's shortcuts; if they show
// the same symptom.
static void choose_path(Search *search) {
    Sandbox *sandbox = search->setup->sandbox;
    const Outcome *outcome = &search->failure->outcome;
    if (search->setup->control || search->setup->needs_fresh || outcome_needs_pack(outcome))
        return;
    if (outcome->layer && sandbox->layer_count > 0 &&
        strcmp(outcome->layer, sandbox->layers[sandbox->layer_count - 1]) != 0) {
        sandbox->layer = outcome->layer;
        if (still_fails(search))
            return;
        sandbox->layer = NULL;
    }
    sandbox->may_screen = sandbox->target->backend->slow && sandbox->pack_size > 1;
    sandbox->may_screen = sandbox->may_screen && (outcome->screened || still_fails(search));
}

// Only where nothing is left that the failure does not need may it turn into its cause. Returns
// whether it has become a failure of another kind.
static bool find_cause(Search *search) {
    const Outcome *outcome = &search->failure->outcome;
    Verdict before = outcome->verdict;
    search->tracing =
        search->setup->traces && reduction_may_find_cause(search->setup->sandbox, outcome);
    if (search->setup->sandbox->target->backend->slow) // a lone call is its own cause
        search->tracing &= program_operator_count(&search->failure->subject.program) > 1;
    if (search->tracing)
        take_steps(search, 1U << STEP_STRUCTURE);
    search->tracing = false; // other data or another dtype may wake another bug
    return outcome->verdict != before;
}

static void simplify_what_is_left(Search *search) {
    Failure *failure = search->failure;
    bool may_stay_rough = search->setup->may_stay_rough;
    find_cause(search);
    failure->needed = traits_present(search->arena, &failure->subject);
    failure->needed_calls = program_operator_count(&failure->subject.program);
    if (may_stay_rough)
        take_all_steps(search, 1U << STEP_DTYPE);
    failure->is_rough = may_stay_rough && !has_special_float(search);
    take_all_steps(search, failure->is_rough ? 1U << STEP_INLINE : ALL_STEPS);
    // A composite that has been written out since may have hidden the wrong result.
    if (!verdict_is_wrong_result(failure->outcome.verdict) && find_cause(search))
        take_all_steps(search, ALL_STEPS);
    drop_settings(search); // the smaller case may need fewer
}

void reduction_run(Arena *arena, const Reduction *reduction, Failure *failure) {
    Search search = {arena, reduction, failure, {arena}};
    Diagnostic unused;
    failure->finished = true;
    for (int i = 0; i < failure->refused.count; i++)
        name_table_set(&search.refused, failure->refused.lines[i], 0);
    if (sandbox_start(reduction->sandbox, &unused) || cut_short(&search))
        choose_path(&search);
    drop_settings(&search);
    take_steps(&search, 1U << STEP_STRUCTURE);
    if (!reduction->only_removes)
        simplify_what_is_left(&search);
    reduction->sandbox->layer = NULL;
    reduction->sandbox->may_screen = false;
    arena_free(&search.round);
}
