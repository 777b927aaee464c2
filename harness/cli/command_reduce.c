// `reduce`.
#include <math.h>

#include "corpus/case/case_file.h"
#include "harness/cli/command.h"
#include "harness/triage/reduction.h"
#include "reports/escape.h"
#include "reports/finding.h"

// Fails, with the cause, unless the backend gets the case wrong, and a planted fault is to blame.
static bool see_failure(Invocation *invocation, SandboxPair *pair, const CheckedCase *checked,
                        Outcome *outcome) {
    Diagnostic *trouble = &invocation->trouble;
    const char *path = invocation->arguments.operands.lines[0];
    const char *label = pair->sandbox.target->label;
    if (!judge_case(&pair->sandbox, invocation->arena, checked, outcome, trouble))
        return false;
    if (outcome->reference_disagrees)
        return diagnose(trouble,
                        "%s: nothing to reduce: the stored outputs are what is wrong, not %s; "
                        "`edgewise record` stores them afresh\n%s",
                        path, label, outcome->message);
    if (verdict_is_divergence(outcome->verdict) &&
        !judge_layers(&pair->sandbox, invocation->arena, checked, outcome, trouble))
        return false;
    if (!verdict_is_divergence(outcome->verdict))
        return diagnose(trouble, "%s: nothing to reduce: the case does not fail on %s (%s%s%s)",
                        path, label, verdict_name(outcome->verdict), outcome->message ? ": " : "",
                        outcome->message ? outcome->message : "");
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

// The reduced case is saved already, so a search that fails is no trouble.
static void name_culprit(Arena *arena, Sandbox *sandbox, Failure *failure) {
    CheckedCase reduced = {failure->subject};
    Diagnostic unused;
    if (reference_expect(arena, &reduced.subject, &reduced.expectation, &unused))
        judge_culprit(sandbox, arena, &reduced, &failure->outcome, NULL, &unused);
}

static void report(Invocation *invocation, const Target *target, const Case *original,
                   const Failure *failure) {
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
    document_set_outcome(invocation->document, &failure->outcome);
    document_set_count(invocation->document, "statements", statements);
}

static bool reduce_and_save(Invocation *invocation, SandboxPair *pair, const CheckedCase *checked) {
    Arena *arena = invocation->arena;
    Failure failure = {checked->subject};
    if (!see_failure(invocation, pair, checked, &failure.outcome))
        return false;
    reduction_run(arena, &pair->sandbox, pair->control.target ? &pair->control : NULL,
                  signature_symptom(arena, &failure.outcome), INFINITY, &failure);
    finding_detach(arena, &failure.subject); // it describes the case as it was
    if (!case_save(arena, &failure.subject, invocation->arguments.values[FLAG_OUTPUT],
                   &invocation->trouble))
        return false;
    if (failure.finished)
        name_culprit(arena, &pair->sandbox, &failure);
    report(invocation, pair->sandbox.target, &checked->subject, &failure);
    return failure.finished ||
           diagnose(&invocation->trouble, "%s; saved the smallest case so far",
                    process_interrupted() ? "interrupted" : "the backend would not start again");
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
