// `show`.
#include <string.h>

#include "backends/compiler/compiler.h"
#include "backends/external/sources.h"
#include "harness/cli/command.h"
#include "harness/exec/judge.h"

static const char *const FORMS[] = {"torch", "onnx",   "stablehlo", "ir",
                                    "c",     "opencl", "cuda",      "triton"};

// The backend lends its options; it need not be able to run here.
static bool choose_compiler(Invocation *invocation, Target *target) {
    const Arguments *arguments = &invocation->arguments;
    Lines specs =
        arguments->backends.count ? arguments->backends : (Lines){1, (const char *[]){"cpu"}};
    Targets targets;
    if (!targets_parse(invocation->arena, &specs, arguments->values[FLAG_INJECT], 0, &targets,
                       &invocation->trouble))
        return false;
    *target = targets.items[0];
    return (targets.count == 1 && target->backend->takes_faults) ||
           diagnose(&invocation->trouble, "show takes one backend of the included compiler");
}

static const char *render(Arena *arena, const Case *subject, const char *form, const Target *target,
                          Diagnostic *diagnostic) {
    if (!form && backend_option(&target->config, "dump"))
        form = "ir";
    if (!form)
        return console_program(arena, subject);
    if (source_form(form)) {
        Emitted emitted = source_form(form)->emit(arena, subject);
        if (emitted.unsupported)
            diagnose(diagnostic, "%s", emitted.unsupported);
        return emitted.text;
    }
    return compiler_show(arena, subject, form, &target->config, target->backend->on_grid,
                         diagnostic);
}

int command_show(Invocation *invocation) {
    Diagnostic *trouble = &invocation->trouble;
    const char *path = invocation->arguments.operands.lines[0];
    const char *form = invocation->arguments.values[FLAG_AS];
    CheckedCase checked;
    Target target;
    if ((form && !name_check("form", form, FORMS, COUNT_OF(FORMS), trouble)) ||
        !choose_compiler(invocation, &target) ||
        !checked_case_load(invocation->arena, path, &checked, trouble))
        return EXIT_TROUBLE;
    Diagnostic cause;
    const char *text = render(invocation->arena, &checked.subject, form, &target, &cause);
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
