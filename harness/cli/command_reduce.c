// `reduce`.
#include <math.h>

#include "corpus/case/case_file.h"
#include "harness/cli/command.h"
#include "harness/exec/observe.h"
#include "harness/triage/triage.h"
#include "reports/escape.h"
#include "reports/finding.h"

static bool refuse(Invocation *invocation, const char *label, const Outcome *outcome) {
    return diagnose(&invocation->trouble,
                    "%s: nothing to reduce: the case does not fail on %s (%s%s%s)",
                    invocation->arguments.operands.lines[0], label, verdict_name(outcome->verdict),
                    outcome->message ? ": " : "", outcome->message ? outcome->message : "");
}

// Fails, with the cause, unless the backend gets the case wrong, and a planted fault is to blame.
static bool see_failure(Invocation *invocation, SandboxPair *pair, const CheckedCase *checked,
                        Outcome *outcome) {
    Diagnostic *trouble = &invocation->trouble;
    const char *path = invocation->arguments.operands.lines[0];
    const char *label = pair->sandbox.target->label;
    if (!observe_case(&pair->sandbox, invocation->arena, checked, outcome, trouble))
        return false;
    if (outcome->reference_disagrees)
        return diagnose(trouble,
                        "%s: nothing to reduce: the stored outputs are what is wrong, not %s; "
                        "`edgewise record` stores them afresh\n%s",
                        path, label, outcome->message);
    if (!verdict_is_divergence(outcome->verdict))
        return refuse(invocation, label, outcome);
    if (!pair->control.target)
        return true;
    Outcome control;
    return judge_case(&pair->control, invocation->arena, checked, &control, trouble) &&
           (!verdict_is_divergence(control.verdict) ||
            diagnose(trouble,
                     "%s: the case fails on %s without the planted fault too (%s); "
                     "reduce it without --inject",
                     path, label, verdict_name(control.verdict)));
}

static void report(Invocation *invocation, const Target *target, const Case *original,
                   const TriageResult *failure) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    const char *output = invocation->arguments.values[FLAG_OUTPUT], *fault = target->config.fault;
    int statements = failure->subject.program.statement_count;
    console_print(out, "%s: from %s to %d before the return; ", escape_line(arena, output),
                  console_amount(arena, original->program.statement_count, "statement"),
                  statements);
    console_outcome(out, &failure->outcome);
    console_print(out, " on %s", target->label);
    if (fault)
        console_styled(out, STYLE_NOTICE, " with the planted fault %s", fault);
    if (failure->outcome.culprit)
        console_print(out, "; the culprit is %s", escape_line(arena, failure->outcome.culprit));
    console_print(out, "\n\n");
    console_block(out, console_program(arena, &failure->subject));
    console_print(out, "\n");
    console_block(out, failure->outcome.message);
    console_print(out, "\nReplay: %s\n",
                  invocation_replay_command(invocation, output, target->label, fault));

    document_set_text(invocation->document, "case", output);
    document_set_text(invocation->document, "backend", target->label);
    document_set_text(invocation->document, "planted", fault);
    outcome_write(invocation->document, &failure->outcome);
    document_set_count(invocation->document, "statements", statements);
}

static bool reduce_and_save(Invocation *invocation, SandboxPair *pair, const CheckedCase *checked) {
    Arena *arena = invocation->arena;
    Pending failure = {.subject = checked->subject};
    Triage triage = {arena, &pair->sandbox, pair->control.target ? &pair->control : NULL, INFINITY,
                     .keeps_symptom = true};
    TriageResult result;
    if (!see_failure(invocation, pair, checked, &failure.outcome))
        return false;
    bool ran = triage_run(&triage, &failure, &result, &invocation->trouble);
    if (result.end == TRIAGE_CLEARED)
        return refuse(invocation, pair->sandbox.target->label, &result.outcome);
    if (result.end == TRIAGE_UNFINISHED) {
        if (!ran && !failure.progress.confirmed)
            return false;
        result.subject = failure.progress.confirmed ? failure.progress.smallest : failure.subject;
        result.outcome = failure.progress.confirmed ? failure.progress.outcome : failure.outcome;
    }
    // These describe the case as it was.
    finding_detach(arena, &result.subject);
    queue_detach(arena, &result.subject);
    if (!case_save(arena, &result.subject, invocation->arguments.values[FLAG_OUTPUT],
                   &invocation->trouble))
        return false;
    report(invocation, pair->sandbox.target, &checked->subject, &result);
    return result.end != TRIAGE_UNFINISHED ||
           diagnose(&invocation->trouble, "%s; saved the smallest case so far",
                    ran ? "interrupted" : "the backend would not start again");
}

int command_reduce(Invocation *invocation) {
    if (!invocation->arguments.values[FLAG_OUTPUT]) {
        diagnose(&invocation->trouble, "reduce needs -o FILE");
        return EXIT_TROUBLE;
    }
    Target target;
    CheckedCase checked;
    if (!invocation_target(invocation, "cpu", &target) ||
        !checked_case_load(invocation->arena, invocation->arguments.operands.lines[0], &checked,
                           &invocation->trouble))
        return EXIT_TROUBLE;
    process_catch_interrupts();
    SandboxPair pair = sandbox_pair_make(invocation->arena, &target);
    bool done = reduce_and_save(invocation, &pair, &checked);
    sandbox_pair_stop(&pair);
    return done ? EXIT_CLEAN : EXIT_TROUBLE;
}
