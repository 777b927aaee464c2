// `import`. Like `record`, it stores only outputs that the reference accepts.
#include <string.h>

#include "backends/external/importer.h"
#include "corpus/case/case_file.h"
#include "harness/cli/command.h"
#include "harness/exec/judge.h"
#include "reports/escape.h"
#include "reports/paths.h"

enum { MOST_PROGRAMS = 1000 };
static const double SCRIPT_SECONDS = 600;

static bool read_request(Invocation *invocation, ImportRequest *request, Target *target) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    const char *output = arguments->values[FLAG_OUTPUT], *path = arguments->operands.lines[0];
    uint64_t program = 1;
    *request = (ImportRequest){path, .config = &target->config, .seconds = SCRIPT_SECONDS};
    if (!output)
        return diagnose(trouble, "import needs -o FILE");
    if (strcmp(path_real(invocation->arena, path), path_real(invocation->arena, output)) == 0)
        return diagnose(trouble, "-o names the file that is imported");
    if (!arguments_number(arguments, FLAG_PICK, 1, MOST_PROGRAMS, &program, trouble) ||
        !arguments_seconds(arguments, FLAG_TIMEOUT, &request->seconds, trouble))
        return false;
    request->program = (int)program;
    request->kind = import_kind(path, trouble);
    return request->kind ? invocation_target(invocation, request->kind->reader.backend, target)
                         : diagnose_within(trouble, "%s", path);
}

// A case that no backend would be sent is of no use, but one that is only vague still shows a
// crash or a gross error.
static bool check_outputs(Arena *arena, CheckedCase *checked, Lines *notices, Diagnostic *trouble) {
    const Case *subject = &checked->subject;
    if (!reference_expect_deeply(arena, subject, &checked->expectation, trouble))
        return false;
    const char *doubt = expectation_inconclusive(subject, &checked->expectation);
    if (checked_case_conclusive_part(arena, checked).run_count == 0)
        return diagnose(trouble, "it has no one right answer: %s", doubt);
    Outcome stored = judge_stored(arena, checked);
    if (stored.reference_disagrees)
        return diagnose(trouble, "the reference disagrees with %s on the program as captured\n%s",
                        subject->recorded_by, stored.message);
    doubt = doubt ? doubt : expectation_vague(arena, subject, &checked->expectation);
    if (doubt)
        ARENA_PUSH(
            arena, notices->lines, notices->count,
            arena_printf(arena, "the case can fail, but is otherwise inconclusive: %s", doubt));
    return true;
}

static void describe(Arena *arena, const char *path, const Lines *notices, Case *subject) {
    Text note = {arena};
    for (int i = 0; i < notices->count; i++)
        text_printf(&note, "%s%s", i ? "\n" : "", notices->lines[i]);
    subject->note = note.bytes;
    subject->origin = path_name(path);
}

static void report(Invocation *invocation, const Case *subject) {
    Arena *arena = invocation->arena;
    const char *output = invocation->arguments.values[FLAG_OUTPUT];
    const Program *program = &subject->program;
    int64_t weights = case_weight_count(subject);
    console_print(invocation->out, "%s: %s, %s and %s, with outputs from %s\n",
                  escape_line(arena, output),
                  console_amount(arena, program->statement_count, "statement"),
                  console_amount(arena, weights, "weight"),
                  console_amount(arena, subject->run_count, "run"), subject->recorded_by);
    document_set_text(invocation->document, "case", output);
    document_set_count(invocation->document, "statements", program->statement_count);
    document_set_count(invocation->document, "weights", weights);
    document_set_count(invocation->document, "runs", subject->run_count);
    document_set_text(invocation->document, "recorded_by", subject->recorded_by);
}

int command_import(Invocation *invocation) {
    Arena *arena = invocation->arena;
    Diagnostic *trouble = &invocation->trouble;
    ImportRequest request;
    Target target;
    if (!read_request(invocation, &request, &target))
        return EXIT_TROUBLE;
    CheckedCase checked;
    Lines notices = {0};
    bool imported = import_file(arena, &request, &checked.subject, &notices, trouble) &&
                    check_outputs(arena, &checked, &notices, trouble);
    for (int i = 0; i < notices.count; i++)
        console_styled(invocation->out, STYLE_NOTICE, "Note: %s\n", notices.lines[i]);
    document_set_lines(invocation->document, "notes", &notices);
    if (!imported) {
        diagnose_within(trouble, "%s: cannot import it", request.path);
        return EXIT_TROUBLE;
    }
    describe(arena, request.path, &notices, &checked.subject);
    if (!case_save(arena, &checked.subject, invocation->arguments.values[FLAG_OUTPUT], trouble))
        return EXIT_TROUBLE;
    report(invocation, &checked.subject);
    return EXIT_CLEAN;
}
