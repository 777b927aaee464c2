// Runs stored cases one after another, each backend in one session.
#include "harness/batch.h"

#include "harness/search.h"
#include "reports/escape.h"

static const char *keep(const Batch *batch, const char *text) {
    return text ? arena_printf(batch->invocation->arena, "%s", text) : NULL;
}

static void add_result(Batch *batch, Result result) {
    result.outcome.phase = keep(batch, result.outcome.phase);
    result.outcome.message = keep(batch, result.outcome.message);
    ARENA_PUSH(batch->invocation->arena, batch->results, batch->result_count, result);
}

void batch_add_error(Batch *batch, const char *path, const char *message) {
    console_error(message);
    add_result(batch, (Result){path, .outcome = {VERDICT_INTERNAL, .message = message}});
    batch->errors++;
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

static bool run_file(Batch *batch, Sandbox *sandboxes, int count, Arena *scratch,
                     const Found *found, BatchStep *step) {
    Trial trial;
    Diagnostic diagnostic;
    if (found->error || !trial_load(scratch, found->path, &trial, &diagnostic)) {
        batch_add_error(batch, found->path, found->error ? found->error : diagnostic.message);
        return true;
    }
    batch->cases++;
    for (Sandbox *sandbox = sandboxes; sandbox < sandboxes + count; sandbox++) {
        Result result = {found->path, sandbox->target->label, sandbox->target->config.fault};
        double started = process_clock();
        if (!step(batch, sandbox, scratch, found->path, &trial, &result.outcome))
            return false;
        result.seconds = process_clock() - started;
        batch->verdicts[result.outcome.verdict]++;
        add_result(batch, result);
        if (result.outcome.verdict != VERDICT_PASS)
            show_result(batch->invocation->out, scratch, &result);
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
    for (int i = 0; going && i < search->count; i++) {
        arena_reset(&scratch);
        going = (!process_interrupted() || diagnose(trouble, "interrupted")) &&
                run_file(batch, sandboxes, targets->count, &scratch, &search->found[i], step);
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
            document_set_outcome(entry, &result->outcome);
        else
            document_set_text(entry, "message", result->outcome.message);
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
