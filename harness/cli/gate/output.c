// The gate's decision on its way out: to files, to the terminal and to the JSON document.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/cli/gate/gate.h"
#include "reports/escape.h"
#include "reports/job_summary.h"
#include "reports/junit.h"
#include "reports/known_failure.h"
#include "reports/paths.h"

static const struct {
    Flag flag;
    const char *(*render)(Arena *arena, const Decision *decision);
} FILES[] = {{FLAG_MARKDOWN, job_summary}, {FLAG_JUNIT, junit_report}};

// Such as a pipe, or /dev/stdout even where that leads to a log: it cannot be replaced.
static bool is_stream(const char *path) {
    struct stat named, reached;
    if (lstat(path, &named) != 0 || stat(path, &reached) != 0 || S_ISDIR(reached.st_mode))
        return false;
    return !S_ISREG(reached.st_mode) ||
           (S_ISLNK(named.st_mode) && strncmp(path, "/dev/", strlen("/dev/")) == 0);
}

static bool append(const char *path, const char *text, Diagnostic *diagnostic) {
    fflush(stdout);
    FILE *stream = strcmp(path, "/dev/stdout") == 0 ? stdout : fopen(path, "ae");
    bool written = stream && fputs(text, stream) >= 0;
    if (stream && (stream == stdout ? fflush(stream) : fclose(stream)) != 0)
        written = false;
    return written || diagnose(diagnostic, "%s: cannot write: %s", path, strerror(errno));
}

static bool write_file(Arena *arena, const char *path, const char *text, Diagnostic *diagnostic) {
    if (is_stream(path))
        return append(path, text, diagnostic);
    Case subject;
    Diagnostic no_case;
    // As in `--junit cases/*.json`, where the flag's own value was forgotten.
    if (case_load(arena, path, &subject, &no_case))
        return diagnose(diagnostic, "%s is a case, and is not written over", path);
    return folder_make(path_folder(arena, path), diagnostic) &&
           file_replace(path, text, strlen(text), diagnostic);
}

static Check trouble_check(const char *path, const char *message) {
    return (Check){STANDING_TROUBLE, {path, .outcome = {VERDICT_INTERNAL, .message = message}}};
}

bool gate_begin_files(Gate *gate) {
    Invocation *invocation = gate->invocation;
    Check unfinished = trouble_check("gate", "the gate did not finish");
    for (int i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = invocation->arguments.values[FILES[i].flag];
        if (path && !is_stream(path) &&
            !write_file(invocation->arena, path,
                        FILES[i].render(invocation->arena, &(Decision){1, &unfinished}),
                        &invocation->trouble))
            return false;
    }
    return true;
}

void gate_write_files(Gate *gate) {
    Invocation *invocation = gate->invocation;
    for (int i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = invocation->arguments.values[FILES[i].flag];
        Diagnostic cause;
        if (!path ||
            write_file(invocation->arena, path, FILES[i].render(invocation->arena, &gate->decision),
                       &cause) ||
            invocation->trouble.message[0])
            continue;
        invocation->trouble = cause;
        Check check = trouble_check(path, invocation->trouble.message);
        gate_add_check(gate, &check);
    }
}

// A stored case's failure was shown when it ran, and trouble when it came up.
static void show_check(Gate *gate, const Check *check) {
    Arena *arena = gate->invocation->arena;
    FILE *out = gate->invocation->out;
    if (standing_is_fine(check->standing) || check->standing == STANDING_TROUBLE ||
        (check->standing == STANDING_NEW && !check->id))
        return;
    console_print(out, "%s on %s", escape_line(arena, check_name(arena, check)),
                  check->result.backend);
    if (check->result.planted)
        console_styled(out, STYLE_NOTICE, " with the planted fault %s", check->result.planted);
    console_print(out, ": %s\n", escape_line(arena, check_remark(arena, check)));
    console_block(out, check_reason(arena, check));
    if (!check->id)
        return;
    console_block(out, check->program);
    console_block(out, check->result.outcome.message);
    if (check->replay)
        console_print(out, "    Replay: %s\n", check->replay);
}

static void describe_standing(Arena *arena, cJSON *object, const Check *check) {
    document_set_text(object, "standing", standing_name(check->standing));
    if (!check->entry)
        return;
    cJSON *known = document_section(object, "known");
    document_set_text(known, "verdict", known_verdicts_text(arena, check->entry->verdicts));
    document_set_text(known, "says", check->entry->says);
    document_set_text(known, "got", check->entry->pin.got);
    document_set_text(known, "reason", known_reason(check->entry));
    document_set_text(known, "link", check->entry->link);
}

static void describe_check(Arena *arena, cJSON *object, const Check *check) {
    document_set_text(object, "id", check->id);
    document_set_text(object, "title", check->title);
    document_set_text(object, "case",
                      check->standing == STANDING_NO_PASS ||
                              (check->standing == STANDING_PENDING && !check->id)
                          ? NULL
                          : check->result.path);
    document_set_text(object, "backend", check->result.backend);
    document_set_text(object, "planted", check->result.planted);
    if (check->id) {
        outcome_write(object, &check->result.outcome);
        document_set_text(object, "remark", check->remark);
    } else {
        document_set_text(object, "message", check_remark(arena, check));
    }
    describe_standing(arena, object, check);
}

// The first checks are the batch's results, which the document has already, in the same order.
static void fill_document(Gate *gate) {
    Arena *arena = gate->invocation->arena;
    cJSON *document = gate->invocation->document;
    const Decision *decision = &gate->decision;
    cJSON *results = cJSON_GetObjectItemCaseSensitive(document, "results");
    cJSON *fuzz = cJSON_GetObjectItemCaseSensitive(document, "fuzz");
    cJSON *findings = fuzz ? cJSON_AddArrayToObject(fuzz, "findings") : NULL;
    cJSON *failures = cJSON_AddArrayToObject(document, "failures");
    cJSON *result = results ? results->child : NULL;
    for (int i = 0; i < decision->count; i++) {
        const Check *check = &decision->checks[i];
        if (result && check->result.backend) {
            describe_standing(arena, result, check);
            result = result->next;
        }
        if (check->id)
            describe_check(arena, document_append(findings), check);
        if (!standing_is_fine(check->standing))
            describe_check(arena, document_append(failures), check);
    }
    document_set_flag(document, "passed", decision_passes(decision));
}

static bool update_would_help(const Decision *decision) {
    return decision_count(decision, STANDING_TROUBLE) + decision_count(decision, STANDING_NO_PASS) +
                   decision_count(decision, STANDING_PENDING) ==
               0 &&
           !decision_passes(decision);
}

void gate_announce(Gate *gate) {
    const Decision *decision = &gate->decision;
    FILE *out = gate->invocation->out;
    fill_document(gate);
    for (int i = 0; i < decision->count; i++)
        show_check(gate, &decision->checks[i]);
    for (int i = 0; i < decision->summary.count; i++)
        console_print(out, "%s\n", decision->summary.lines[i]);
    if (gate->known.path && update_would_help(decision))
        console_print(out, "To accept this, run the gate again with --update-known%s.\n",
                      gate->plan.seconds > 0 ? " and this --seed" : "");
    bool passed = decision_passes(decision);
    const char *tally = decision_tally(gate->invocation->arena, decision);
    console_styled(out, passed ? STYLE_GOOD : STYLE_BAD, "gate %s", passed ? "passed" : "FAILED");
    console_print(out, "%s%s\n", *tally ? ": " : "", tally);
}
