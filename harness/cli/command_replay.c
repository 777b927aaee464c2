// `replay`.
#include "harness/cli/replay.h"

#include "harness/triage/confirm.h"

bool replay_case(Batch *batch, Sandbox *sandbox, Arena *scratch, const char *path,
                 CheckedCase *checked, Outcome *outcome) {
    (void)path;
    return confirm_stored_case(sandbox, scratch, checked, outcome, &batch->invocation->trouble);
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
