#include "harness/triage/evidence.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "backends/scratch.h"
#include "corpus/case/aliases.h"
#include "corpus/case/files.h"
#include "harness/exec/wanted.h"
#include "harness/support/process.h"
#include "harness/support/search.h"

enum { LONGEST_SCRIPT = 256 << 10 };

const Contrast *evidence_contrast(Arena *arena, const CheckedCase *checked,
                                  const Execution *execution) {
    const Contrast *contrast = NULL;
    for (int run = 0, sent = 0; !contrast && sent < execution->result_count; run++)
        if (!checked->expectation.runs[run].inconclusive)
            contrast = contrast_make(arena, &checked->subject, &checked->expectation, run,
                                     &execution->results[sent++]);
    return contrast;
}

bool evidence_leave_difference(Arena *arena, const Contrast *contrast, const char *folder,
                               Diagnostic *diagnostic) {
    const char *path = search_join(arena, folder, REPRODUCER_DIFFERENCE);
    if (!contrast) // one may be left from an earlier export
        return remove(path) == 0 || errno == ENOENT ||
               diagnose(diagnostic, "%s: %s", path, strerror(errno));
    cJSON *record = cJSON_CreateObject();
    contrast_write(record, contrast);
    const char *text = document_print(arena, record);
    cJSON_Delete(record);
    return file_replace(path, text, strlen(text), diagnostic);
}

static const char *afterwards(Arena *arena, const Case *subject, int input) {
    return arena_printf(arena, "%s afterwards", program_input_name(&subject->program, input));
}

// Under the names of `plain`. The runs are the same, since all of a finding's are conclusive.
static const Contrast *renamed(Arena *arena, const Contrast *contrast, const Case *subject,
                               const Case *plain) {
    if (!contrast)
        return NULL;
    Contrast *own = arena_copy(arena, contrast, sizeof *contrast);
    for (int i = 0; i < plain->program.input_count; i++)
        if (strcmp(contrast->tensor, afterwards(arena, subject, i)) == 0)
            own->tensor = afterwards(arena, plain, i);
    return own;
}

static const Contrast *see_contrast(Arena *arena, Sandbox *sandbox, const CheckedCase *checked) {
    Execution execution;
    Diagnostic unused;
    sandbox->fresh = true;
    bool judged = judge_backend(sandbox, arena, checked, &execution, &unused);
    sandbox->fresh = true; // a wrong result may come of a wild write
    return judged ? evidence_contrast(arena, checked, &execution) : NULL;
}

typedef struct {
    const Target *target;
    Reproducer *reproducer;
    const char *result; // where to leave the script
} Errand;

static bool reproduce(void *context) {
    const Errand *errand = context;
    Reproducer *reproducer = errand->reproducer;
    Diagnostic unused;
    return errand->target->backend->reproduce(&errand->target->config, reproducer, &unused) &&
           rename(search_join(reproducer->arena, reproducer->folder, reproducer->script),
                  errand->result) == 0;
}

// Each of these two returns the script's path, or NULL. This one starts the backend's Python, which
// must not outlive us.
static const char *write_apart(Arena *arena, const Sandbox *sandbox, const CheckedCase *checked,
                               const Case *plain, Verdict verdict, const char *folder) {
    const Target *target = sandbox->target;
    Reproducer reproducer = {arena,
                             folder,
                             plain,
                             wanted_runs(arena, checked),
                             verdict,
                             sandbox->version,
                             target->timeout_seconds};
    Errand errand = {target, &reproducer, search_join(arena, folder, "script")};
    return process_run_apart(reproduce, &errand, CHILD_START_SECONDS) ? errand.result : NULL;
}

static const char *write_within(Arena *arena, Sandbox *sandbox, const Case *plain,
                                const Outcome *outcome, const char *folder) {
    Execution execution;
    if (!sandbox->target->backend->reproduce_in ||
        (case_has_aliases(plain) && !sandbox->takes_aliases))
        return NULL;
    sandbox->inquiry = outcome;
    sandbox->folder = folder;
    bool ran = sandbox_execute(sandbox, arena, plain, &execution, &(Diagnostic){0});
    sandbox->inquiry = NULL;
    sandbox->folder = NULL;
    sandbox->fresh = true;
    return ran && execution.texts.count == 2 ? search_join(arena, folder, execution.texts.lines[1])
                                             : NULL;
}

// As `export` would write it.
static const char *write_script(Arena *arena, Sandbox *sandbox, const CheckedCase *checked,
                                const Finding *finding) {
    const Outcome *outcome = &finding->outcome;
    Case plain = checked_case_conclusive_part(arena, checked);
    plain.program = program_renamed(arena, &plain.program);
    plain.settings = target_own_settings(arena, sandbox->target, &plain.settings);
    Scratch scratch = {0};
    Diagnostic unused;
    if (!scratch_take(arena, &scratch, &unused))
        return NULL;
    const Contrast *contrast = verdict_is_wrong_result(outcome->verdict)
                                   ? renamed(arena, finding->contrast, &checked->subject, &plain)
                                   : NULL;
    bool ready = evidence_leave_difference(arena, contrast, scratch.path, &unused);
    const char *path = ready ? write_within(arena, sandbox, &plain, outcome, scratch.path) : NULL;
    if (ready && !path)
        path = write_apart(arena, sandbox, checked, &plain, outcome->verdict, scratch.path);
    Text script = {arena};
    bool written = path && file_read(path, LONGEST_SCRIPT, &script, &unused);
    scratch_give_back(&scratch);
    return written ? text_string(&script) : NULL;
}

bool evidence_add(Arena *arena, Sandbox *sandbox, const Case *subject, Finding *finding) {
    const Finding before = *finding;
    Verdict verdict = finding->outcome.verdict;
    Expectation expectation;
    Diagnostic unused;
    if (outcome_needs_pack(&finding->outcome) ||
        !reference_expect_deeply(arena, subject, &expectation, &unused) ||
        expectation_inconclusive(subject, &expectation))
        return false;
    const CheckedCase checked = {*subject, expectation};
    if (!finding->contrast && verdict_is_wrong_result(verdict) && !process_interrupted())
        finding->contrast = see_contrast(arena, sandbox, &checked);
    if (!finding->script && sandbox->target->backend->reproduce && !process_interrupted())
        finding->script = write_script(arena, sandbox, &checked, finding);
    return finding->contrast != before.contrast || finding->script != before.script;
}
