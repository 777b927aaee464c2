// Runs stored cases one after another, each backend in one session.
#include "harness/cli/batch.h"

#include "harness/exec/pack.h"
#include "harness/support/search.h"
#include "harness/triage/confirm.h"
#include "reports/decision.h"
#include "reports/escape.h"

static const char *keep(const Batch *batch, const char *text) {
    return text ? arena_printf(batch->invocation->arena, "%s", text) : NULL;
}

static void add_result(Batch *batch, Result result) {
    result.outcome.phase = keep(batch, result.outcome.phase);
    result.outcome.message = keep(batch, result.outcome.message);
    result.outcome.layer = keep(batch, result.outcome.layer);
    result.outcome.digest = keep(batch, result.outcome.digest);
    ARENA_PUSH(batch->invocation->arena, batch->results, batch->result_count, result);
}

static void add_error(Batch *batch, const char *path, const char *message) {
    console_error(message);
    add_result(batch, (Result){path, .outcome = {VERDICT_INTERNAL, .message = message}});
    batch->errors++;
}

static bool is_worth_showing(const Batch *batch, const Result *result) {
    if (result->outcome.verdict == VERDICT_PASS)
        return false;
    return !batch->known || standing_of(result, known_case(batch->known, result->backend,
                                                           result->path)) != STANDING_KNOWN;
}

static void show_result(FILE *out, Arena *scratch, const Result *result) {
    console_print(out, "%s on %s", escape_line(scratch, result->path), result->backend);
    if (result->planted)
        console_styled(out, STYLE_NOTICE, " with the planted fault %s", result->planted);
    console_print(out, ": ");
    console_outcome(out, &result->outcome);
    console_print(out, "\n");
    console_block(out, result->outcome.message);
    fflush(out);
}

// The cases that are read together, so that they can be compiled together.
typedef struct {
    int count;
    const char **paths;
    CheckedCase *checked_cases;
} Group;

static Group load_group(Batch *batch, Arena *scratch, const Found *found, int count) {
    Group group = {0, ARENA_ARRAY(scratch, const char *, count),
                   ARENA_ARRAY(scratch, CheckedCase, count)};
    for (; count > 0; found++, count--) {
        Diagnostic diagnostic;
        if (found->error ||
            !(batch->fills_runs ? checked_case_load_filled : checked_case_load)(
                scratch, found->path, &group.checked_cases[group.count], &diagnostic))
            add_error(batch, found->path, found->error ? found->error : diagnostic.message);
        else
            group.paths[group.count++] = found->path;
    }
    return group;
}

static bool is_packed(const Pack *pack) {
    return pack->count > 1 && pack->sandbox->pack_size > 1;
}

// All come first, since only then is it known whether a pack has failed for no one case.
static bool judge_pack(Batch *batch, Pack *pack) {
    for (int at = 0; is_packed(pack) && at < pack->count; at++)
        if (!pack_judge(pack, at, &batch->invocation->trouble))
            return false;
    return true;
}

// For a case that passes alone. The verdict stays `pass` only if the pack's failure has another
// cause.
static bool blame_pack(Batch *batch, const Pack *pack, const Group *group, int at,
                       const PackFailure *failure, Outcome *outcome) {
    CheckedCase checked = {failure->subject, group->checked_cases[at].expectation};
    if (!confirm_stored_case(pack->sandbox, pack->arena, &checked, outcome,
                             &batch->invocation->trouble))
        return false;
    if (outcome->verdict == VERDICT_PASS && !failure->may_be_explained) {
        *outcome = failure->outcome;
        outcome->layer = LAYER_PACK;
        outcome->flaky = true;
    }
    if (outcome->verdict != VERDICT_PASS)
        outcome->message = arena_printf(
            pack->arena, "%s\nIt was compiled together with others of the cases from %s to %s.",
            outcome->message, group->paths[0], group->paths[group->count - 1]);
    return true;
}

// Whatever does not simply pass in a pack takes the step by itself.
static bool judge_member(Batch *batch, const Pack *pack, const Group *group, int at,
                         BatchStep *step, Outcome *outcome) {
    CheckedCase *checked = &group->checked_cases[at];
    const Outcome *packed = &pack->executions[at].outcome;
    *outcome = (Outcome){VERDICT_PASS, .oracle = packed->oracle};
    if ((!is_packed(pack) || packed->verdict != VERDICT_PASS ||
         judge_stored(pack->arena, checked).reference_disagrees) &&
        !step(batch, pack->sandbox, pack->arena, group->paths[at], checked, outcome))
        return false;
    if (outcome->verdict != VERDICT_PASS || !is_packed(pack))
        return true;
    if (verdict_is_divergence(packed->verdict))
        return blame_pack(batch, pack, group, at, &(PackFailure){at, pack_case(pack, at), *packed},
                          outcome);
    PackFailure *failures;
    for (int count = pack_failures(pack, &failures); count > 0; count--, failures++)
        if (failures->at == at)
            return blame_pack(batch, pack, group, at, failures, outcome);
    return true;
}

static bool run_group(Batch *batch, Sandbox *sandboxes, int count, Arena *scratch,
                      const Group *group, BatchStep *step) {
    Pack *packs = ARENA_ARRAY(scratch, Pack, count);
    for (int i = 0; i < count; i++) {
        packs[i] = pack_make(&sandboxes[i], scratch, group->checked_cases, group->count);
        if (!judge_pack(batch, &packs[i]))
            return false;
    }
    for (int at = 0; at < group->count; at++) {
        batch->cases++;
        for (int i = 0; i < count; i++) {
            const Target *target = sandboxes[i].target;
            Result result = {group->paths[at], target->label, target->config.fault};
            double started = process_clock();
            if (!judge_member(batch, &packs[i], group, at, step, &result.outcome))
                return false;
            result.seconds = process_clock() - started;
            batch->verdicts[result.outcome.verdict]++;
            add_result(batch, result);
            if (is_worth_showing(batch, &result))
                show_result(batch->invocation->out, scratch, &result);
        }
    }
    return true;
}

static bool run_files(Batch *batch, const Search *search, const Targets *targets, BatchStep *step) {
    Diagnostic *trouble = &batch->invocation->trouble;
    Sandbox *sandboxes = ARENA_ARRAY(batch->invocation->arena, Sandbox, targets->count);
    bool going = true;
    // Up front: a case may get its verdict without the backend, and must not hide that it is
    // broken.
    for (int i = 0; going && i < targets->count; i++) {
        sandboxes[i].target = &targets->items[i];
        going = sandbox_start(&sandboxes[i], trouble);
    }
    Arena scratch = {0};
    // A pack may hide a bug that a case shows alone, so stored cases are packed only on request.
    int size = targets->items[0].pack_size ? targets->items[0].pack_size : 1;
    for (int first = 0; going && first < search->count; first += size) {
        arena_reset(&scratch);
        int left = search->count - first;
        Group group = load_group(batch, &scratch, &search->found[first], left < size ? left : size);
        going = (!process_interrupted() || diagnose(trouble, "interrupted")) &&
                run_group(batch, sandboxes, targets->count, &scratch, &group, step);
    }
    arena_free(&scratch);
    for (int i = 0; i < targets->count; i++)
        sandbox_stop(&sandboxes[i]);
    return going;
}

static void fill_document(const Batch *batch) {
    cJSON *document = batch->invocation->document;
    cJSON *results = cJSON_AddArrayToObject(document, "results");
    cJSON *errors = cJSON_AddArrayToObject(document, "errors");
    for (int i = 0; i < batch->result_count; i++) {
        const Result *result = &batch->results[i];
        cJSON *entry = document_append(result->backend ? results : errors);
        document_set_text(entry, "case", result->path);
        document_set_text(entry, "backend", result->backend);
        document_set_text(entry, "planted", result->planted);
        if (result->backend)
            outcome_write(entry, &result->outcome);
        else
            document_set_text(entry, "message", result->outcome.message);
        document_set_text(entry, "oracle", oracle_name(result->outcome.oracle));
    }
    document_set_tally(document, batch->verdicts);
    document_set_count(document, "skipped", batch->skipped);
}

bool batch_run(Batch *batch, const Targets *targets, BatchStep *step) {
    Invocation *invocation = batch->invocation;
    Search search = search_cases(invocation->arena, &invocation->arguments.operands);
    batch->skipped = search.skipped;
    process_catch_interrupts();
    bool done = run_files(batch, &search, targets, step);
    fill_document(batch);
    return done;
}

const char *batch_summary(const Batch *batch) {
    Arena *arena = batch->invocation->arena;
    const char *fault = batch->invocation->arguments.values[FLAG_INJECT];
    Text text = {arena};
    text_add(&text, console_amount(arena, batch->cases, "case"));
    if (fault)
        text_printf(&text, " with the planted fault %s", fault);
    text_printf(&text, ": %s", console_tally(arena, batch->verdicts));
    int estimated = 0;
    for (int i = 0; i < batch->result_count; i++)
        estimated += batch->results[i].outcome.oracle == ORACLE_STOCHASTIC;
    if (estimated)
        text_printf(&text, "; %d judged by stochastic arithmetic", estimated);
    if (batch->errors)
        text_printf(&text, "; trouble with %s", console_amount(arena, batch->errors, "path"));
    if (batch->skipped)
        text_printf(&text, "; %s skipped", console_amount(arena, batch->skipped, "other file"));
    return text_string(&text);
}

int batch_exit_code(const Batch *batch) {
    if (batch->errors || batch->verdicts[VERDICT_INTERNAL])
        return EXIT_TROUBLE;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (batch->verdicts[verdict] && verdict_is_divergence((Verdict)verdict))
            return EXIT_DIVERGED;
    return EXIT_CLEAN;
}
