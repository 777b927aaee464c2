// `export`.
#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/cli/command.h"
#include "harness/exec/judge.h"
#include "harness/exec/wanted.h"
#include "harness/support/search.h"
#include "harness/triage/essentials.h"
#include "harness/triage/evidence.h"
#include "harness/triage/localize.h"
#include "reports/bug_report.h"
#include "reports/escape.h"

static const char REPORT[] = "report.md", CASE_FILE[] = "case.json";

// The conclusive runs under our own names, with the reference's outputs stored.
static CheckedCase plain_checked(Arena *arena, const CheckedCase *checked) {
    Case subject = checked_case_conclusive_part(arena, checked);
    subject.program = program_renamed(arena, &subject.program);
    RunExpectation *kept = ARENA_ARRAY(arena, RunExpectation, subject.run_count);
    for (int run = 0, count = 0; run < checked->subject.run_count; run++) {
        if (checked->expectation.runs[run].inconclusive)
            continue;
        kept[count] = checked->expectation.runs[run];
        RunResult result = expectation_result(arena, &subject, &kept[count]);
        run_store(arena, &subject.program, &subject.runs[count++], &result);
    }
    return (CheckedCase){subject, {kept}};
}

// A case that passes is exported too: its script is the test for a fix.
static bool see_outcome(Invocation *invocation, Sandbox *sandbox, const CheckedCase *checked,
                        Execution *execution) {
    Diagnostic *trouble = &invocation->trouble;
    Outcome *outcome = &execution->outcome;
    *execution = (Execution){judge_stored(invocation->arena, checked)};
    if (!outcome->reference_disagrees &&
        (!judge_with_texts(sandbox, invocation->arena, checked, execution, trouble) ||
         (verdict_is_divergence(outcome->verdict) &&
          !localize_layer(sandbox, invocation->arena, checked, outcome, trouble))))
        return false;
    return outcome->verdict == VERDICT_PASS ||
           (verdict_is_divergence(outcome->verdict) && !outcome->reference_disagrees) ||
           diagnose(trouble, "%s: nothing to report to %s (%s): %s",
                    invocation->arguments.operands.lines[0], sandbox->target->label,
                    verdict_name(outcome->verdict), outcome->message);
}

// The case that a backend without aliases was really given: the first to fail, or else the last.
static bool see_inlined(Invocation *invocation, Sandbox *sandbox, CheckedCase *checked,
                        Execution *execution) {
    Arena *arena = invocation->arena;
    const Case whole = checked_case_conclusive_part(arena, checked);
    *execution = (Execution){{VERDICT_PASS}};
    for (int run = 0; run < whole.run_count && execution->outcome.verdict == VERDICT_PASS;
         run += checked->subject.run_count) {
        checked->subject = aliases_inlined(arena, &whole, run);
        if (!reference_expect_deeply(arena, &checked->subject, &checked->expectation,
                                     &invocation->trouble) ||
            !see_outcome(invocation, sandbox, checked, execution))
            return false;
    }
    return true;
}

// A finding's record saves the search.
static bool name_culprit(Invocation *invocation, Sandbox *sandbox, const Case *stored,
                         const CheckedCase *plain, Outcome *outcome) {
    Arena *arena = invocation->arena;
    Finding finding;
    if (!finding_read(arena, stored, &finding) || !finding.outcome.culprit ||
        strcmp(finding.backend, sandbox->target->label) != 0 ||
        !signature_same_symptom(arena, &finding.outcome, outcome))
        return localize_culprit(sandbox, arena, plain, outcome, NULL, &invocation->trouble);
    outcome->culprit = finding.outcome.culprit;
    outcome->cause = finding.outcome.cause;
    return true;
}

// Gives the case as the script has it, with only the runs and settings that its failure needs.
static bool examine(Invocation *invocation, Sandbox *sandbox, CheckedCase *checked,
                    Execution *execution) {
    Arena *arena = invocation->arena;
    const Case stored = checked->subject;
    if (!see_outcome(invocation, sandbox, checked, execution) ||
        (!sandbox->takes_aliases && case_has_aliases(&stored) &&
         !see_inlined(invocation, sandbox, checked, execution)))
        return false;
    checked->subject.settings = target_own_settings(arena, sandbox->target, &stored.settings);
    *checked = plain_checked(arena, checked);
    if (execution->outcome.verdict == VERDICT_PASS)
        return true;
    const char *layer = execution->outcome.layer;
    if (!essentials_keep(sandbox, arena, checked, execution, &invocation->trouble))
        return false;
    execution->outcome.layer = layer;
    return name_culprit(invocation, sandbox, &stored, checked, &execution->outcome);
}

static bool write_text(Reproducer *reproducer, const char *name, const char *text,
                       Diagnostic *diagnostic) {
    return reproducer_write(reproducer, name, text, strlen(text), diagnostic);
}

static bool is_free_name(const Reproducer *reproducer, const char *name) {
    for (int i = 0; i < reproducer->files.count; i++)
        if (strcmp(reproducer->files.lines[i], name) == 0)
            return false;
    return *name && *name != '.' && !strchr(name, '/');
}

static bool write_rest(Reproducer *reproducer, const Target *target, const CheckedCase *plain,
                       const Execution *execution, Diagnostic *diagnostic) {
    Arena *arena = reproducer->arena;
    Text script = {arena};
    if (!file_read(search_join(arena, reproducer->folder, reproducer->script), MAX_RUN_BYTES,
                   &script, diagnostic))
        return false;
    BugReport report = {target->label,        reproducer->version,  &plain->subject,
                        &execution->outcome,  text_string(&script), reproducer->command,
                        reproducer->log,      reproducer->python,   reproducer->system,
                        reproducer->processor};
    bool written =
        write_text(reproducer, REPORT, bug_report_markdown(arena, &report), diagnostic) &&
        write_text(reproducer, CASE_FILE, case_encode(arena, &plain->subject), diagnostic);
    const Lines *texts = &execution->texts;
    for (int i = 0; written && i < texts->count; i += 2)
        if (is_free_name(reproducer, texts->lines[i]))
            written = write_text(reproducer, texts->lines[i], texts->lines[i + 1], diagnostic);
    return written;
}

static void show(Invocation *invocation, const Target *target, const Reproducer *reproducer,
                 const Outcome *outcome) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    cJSON *document = invocation->document, *files = cJSON_AddArrayToObject(document, "files");
    console_print(out, "On %s: ", target->label);
    console_outcome(out, outcome);
    console_print(out, "%s\n",
                  outcome->verdict == VERDICT_PASS ? ", so the script passes too" : "");
    for (int i = 0; i < reproducer->files.count; i++) {
        const char *path = search_join(arena, reproducer->folder, reproducer->files.lines[i]);
        document_append_text(files, path);
        if (!strchr(reproducer->files.lines[i], '/'))
            console_print(out, "wrote %s\n", escape_line(arena, path));
    }
    bool fails = reproducer->log != NULL;
    if (outcome->verdict != VERDICT_PASS && !fails)
        console_print(out, "The script was tried, and did not fail in that way.\n");
    document_set_flag(document, "script_fails", fails);
    const char *script = search_join(arena, reproducer->folder, reproducer->script);
    console_print(
        out, "Run: %s %s\n", escape_shell(arena, reproducer->interpreter),
        escape_shell(arena, *script == '-' ? arena_printf(arena, "./%s", script) : script));
    document_set_text(document, "backend", target->label);
    document_set_text(document, "script", script);
    document_set_text(document, "python", reproducer->interpreter);
    outcome_write(document, outcome);
}

static bool export_checked(Invocation *invocation, Sandbox *sandbox, CheckedCase *checked) {
    Arena *arena = invocation->arena;
    Diagnostic *trouble = &invocation->trouble;
    const Target *target = sandbox->target;
    Execution execution;
    bool seen = examine(invocation, sandbox, checked, &execution);
    sandbox_stop(sandbox);
    if (!seen)
        return false;
    const Outcome *outcome = &execution.outcome;
    const Contrast *contrast = verdict_is_wrong_result(outcome->verdict)
                                   ? evidence_contrast(arena, checked, &execution)
                                   : NULL;
    Reproducer reproducer = {arena,
                             invocation->arguments.values[FLAG_OUTPUT],
                             &checked->subject,
                             wanted_runs(arena, checked),
                             outcome->verdict,
                             .version = sandbox->version,
                             .timeout_seconds = target->timeout_seconds,
                             .message = outcome->message ? outcome->message : ""};
    if (contrast)
        ARENA_PUSH(arena, reproducer.files.lines, reproducer.files.count, REPRODUCER_DIFFERENCE);
    if (!folder_make(reproducer.folder, trouble) ||
        !evidence_leave_difference(arena, contrast, reproducer.folder, trouble) ||
        !target->backend->reproduce(&target->config, &reproducer, trouble) ||
        !write_rest(&reproducer, target, checked, &execution, trouble))
        return false;
    show(invocation, target, &reproducer, outcome);
    return true;
}

int command_export(Invocation *invocation) {
    Diagnostic *trouble = &invocation->trouble;
    if (!invocation->arguments.values[FLAG_OUTPUT] || !invocation->arguments.backends.count) {
        diagnose(trouble, "export needs -b B and -o DIR");
        return EXIT_TROUBLE;
    }
    Target target;
    CheckedCase checked;
    if (!invocation_target(invocation, NULL, &target) ||
        !checked_case_load(invocation->arena, invocation->arguments.operands.lines[0], &checked,
                           trouble))
        return EXIT_TROUBLE;
    if (!target.backend->reproduce) {
        diagnose(trouble, "%s runs only inside edgewise, so the case file is its reproducer",
                 target.label);
        return EXIT_TROUBLE;
    }
    process_catch_interrupts();
    return export_checked(invocation, &(Sandbox){&target}, &checked) ? EXIT_CLEAN : EXIT_TROUBLE;
}
