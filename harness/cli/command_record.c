// `record`. It stores only what passes: outputs that the reference rejects would make a case that
// fails on every backend, the right ones included.
#include "corpus/case/case_file.h"
#include "harness/cli/batch.h"

static bool record_case(Batch *batch, Sandbox *sandbox, Arena *scratch, const char *path,
                        CheckedCase *checked, Outcome *outcome) {
    Execution execution;
    if (!judge_backend(sandbox, scratch, checked, &execution, &batch->invocation->trouble))
        return false;
    *outcome = execution.outcome;
    if (outcome->verdict != VERDICT_PASS)
        return true;
    Case *subject = &checked->subject;
    for (int run = 0; run < subject->run_count; run++)
        run_store(scratch, &subject->program, &subject->runs[run], &execution.results[run]);
    subject->recorded_by = sandbox->version;
    Diagnostic diagnostic;
    if (!case_save(scratch, subject, path, &diagnostic))
        *outcome =
            (Outcome){VERDICT_INTERNAL, .message = arena_printf(scratch, "%s", diagnostic.message)};
    return true;
}

int command_record(Invocation *invocation) {
    Target target;
    Batch batch = {invocation, .fills_runs = true};
    if (!invocation_target(invocation, "reference", &target) ||
        !batch_run(&batch, &(Targets){1, &target}, record_case))
        return EXIT_TROUBLE;
    int64_t recorded = batch.verdicts[VERDICT_PASS];
    document_set_count(invocation->document, "recorded", recorded);
    console_print(invocation->out, "%s\nrecorded %s from %s%s\n", batch_summary(&batch),
                  console_amount(invocation->arena, recorded, "case"), target.label,
                  recorded < batch.result_count ? "; left the rest unchanged" : "");
    int code = batch_exit_code(&batch);
    return code == EXIT_CLEAN && recorded < batch.cases ? EXIT_TROUBLE : code;
}
