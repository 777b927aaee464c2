// `replay`.
#include "harness/cli/replay.h"

bool replay_case(Batch *batch, Sandbox *sandbox, Arena *scratch, const char *path,
                 CheckedCase *checked, Outcome *outcome) {
    (void)path;
    Diagnostic *trouble = &batch->invocation->trouble;
    if (!judge_case(sandbox, scratch, checked, outcome, trouble))
        return false;
    return !verdict_is_divergence(outcome->verdict) || outcome->reference_disagrees ||
           judge_divergence(sandbox, scratch, checked, outcome, trouble);
}

int command_replay(Invocation *invocation) {
    Batch batch = {invocation};
    Targets targets;
    if (!invocation_add_corpus(invocation) || !invocation_targets(invocation, "cpu", &targets) ||
        !batch_run(&batch, &targets, replay_case))
        return EXIT_TROUBLE;
    console_print(invocation->out, "%s\n", batch_summary(&batch));
    return batch_exit_code(&batch);
}
