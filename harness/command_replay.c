// `replay` and `gate`.
#include <string.h>

#include "corpus/case/files.h"
#include "harness/batch.h"
#include "reports/junit.h"

static bool replay_case(Batch *batch, Sandbox *sandbox, Arena *scratch, const char *path,
                        Trial *trial, Outcome *outcome) {
    (void)path;
    Diagnostic *trouble = &batch->invocation->trouble;
    if (!judge_case(sandbox, scratch, trial, outcome, trouble))
        return false;
    return !verdict_is_divergence(outcome->verdict) || outcome->reference_disagrees ||
           (judge_confirm(sandbox, scratch, trial, outcome, &(Confirmation){.attempts = 1},
                          trouble) &&
            judge_layers(sandbox, scratch, trial, outcome, trouble));
}

static int replay_all(Batch *batch) {
    Targets targets;
    if (!invocation_targets(batch->invocation, "cpu", &targets) ||
        !batch_run(batch, &targets, replay_case))
        return EXIT_TROUBLE;
    console_print(batch->invocation->out, "%s\n", batch_summary(batch));
    return batch_exit_code(batch);
}

int command_replay(Invocation *invocation) {
    return replay_all(&(Batch){invocation});
}

// Written however the gate ends, or a CI system would show the last run's file.
static bool write_junit(Batch *batch, const char *path) {
    Invocation *invocation = batch->invocation;
    if (invocation->trouble.message[0])
        ARENA_PUSH(invocation->arena, batch->results, batch->result_count,
                   (Result){"gate",
                            .outcome = {VERDICT_INTERNAL, .message = invocation->trouble.message}});
    const char *xml = junit_report(invocation->arena, batch->results, batch->result_count);
    const char *slash = strrchr(path, '/');
    Diagnostic diagnostic;
    if ((!slash || slash == path ||
         folder_make(arena_string(invocation->arena, path, (size_t)(slash - path)), &diagnostic)) &&
        file_replace(path, xml, strlen(xml), &diagnostic))
        return true;
    batch_add_error(batch, path, diagnostic.message);
    return false;
}

int command_gate(Invocation *invocation) {
    static const Flag LATER[] = {FLAG_MARKDOWN, FLAG_KNOWN, FLAG_UPDATE_KNOWN, FLAG_FUZZ,
                                 FLAG_SEED,     FLAG_JOBS,  FLAG_OUTPUT};
    for (int i = 0; i < COUNT_OF(LATER); i++)
        if (invocation->arguments.values[LATER[i]]) {
            diagnose(&invocation->trouble,
                     "a flag that was given is not available in this version");
            return EXIT_TROUBLE;
        }
    Batch batch = {invocation};
    int code = replay_all(&batch);
    if (code == EXIT_CLEAN && batch.verdicts[VERDICT_PASS] < batch.result_count)
        code = EXIT_DIVERGED;
    const char *junit = invocation->arguments.values[FLAG_JUNIT];
    if (junit && !write_junit(&batch, junit))
        code = EXIT_TROUBLE;
    bool passed = code == EXIT_CLEAN;
    document_set_flag(invocation->document, "passed", passed);
    console_styled(invocation->out, passed ? STYLE_GOOD : STYLE_BAD, "gate %s",
                   passed ? "passed" : "FAILED");
    console_print(invocation->out, "\n");
    return code;
}
