// `show`.
#include <string.h>

#include "backends/compiler/compiler.h"
#include "backends/external/sources.h"
#include "harness/command.h"
#include "harness/judge.h"

static const char *const FORMS[] = {"torch", "onnx", "ir", "c"};
static const char *const RESERVED_FORMS[] = {"opencl", "cuda", "triton"};

static bool check_form(const char *form, Diagnostic *diagnostic) {
    for (int i = 0; i < COUNT_OF(RESERVED_FORMS); i++)
        if (strcmp(form, RESERVED_FORMS[i]) == 0)
            return diagnose(diagnostic, "--as %s is not available in this version", form);
    return name_check("form", form, FORMS, COUNT_OF(FORMS), diagnostic);
}

static const char *render(Arena *arena, const Case *subject, const char *form,
                          Diagnostic *diagnostic) {
    if (!form)
        return console_program(arena, subject);
    if (source_form(form))
        return source_form(form)->emit(arena, subject).text;
    return compiler_show(arena, subject, form, NULL, diagnostic);
}

int command_show(Invocation *invocation) {
    Diagnostic *trouble = &invocation->trouble;
    const char *path = invocation->arguments.operands.lines[0];
    const char *form = invocation->arguments.values[FLAG_AS];
    Trial trial;
    if ((form && !check_form(form, trouble)) ||
        !trial_load(invocation->arena, path, &trial, trouble))
        return EXIT_TROUBLE;
    Diagnostic cause;
    const char *text = render(invocation->arena, &trial.subject, form, &cause);
    if (!text) {
        diagnose(trouble, "%s: %s", path, cause.message);
        return EXIT_TROUBLE;
    }
    if (!invocation->arguments.values[FLAG_JSON])
        console_print(invocation->out, "%s", text);
    document_set_text(invocation->document, "case", path);
    document_set_text(invocation->document, "text", text);
    return EXIT_CLEAN;
}
