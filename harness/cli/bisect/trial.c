// The case on one build, and what is said of that.
#include "harness/cli/bisect/bisect.h"
#include "harness/triage/confirm.h"
#include "reports/escape.h"

bool bisect_try(Bisect *bisect, Target target, Build *build) {
    Arena *arena = bisect->invocation->arena;
    Sandbox sandbox = {&target};
    Diagnostic cause;
    if (!target_available(&target, &cause) || !sandbox_start(&sandbox, &cause) ||
        !confirm_stored_case(&sandbox, arena, &bisect->checked, &build->outcome, &cause))
        build->obstacle = arena_printf(arena, "%s", cause.message);
    sandbox_stop(&sandbox);
    if (process_interrupted()) {
        *build = (Build){build->name};
        return diagnose(&bisect->invocation->trouble, "interrupted");
    }
    build->tried = true;
    bisect_show(bisect, build);
    return true;
}

void bisect_show(const Bisect *bisect, const Build *build) {
    Arena *arena = bisect->invocation->arena;
    FILE *out = bisect->invocation->out;
    console_print(out, "%s: ", escape_line(arena, build->name));
    if (build->obstacle)
        console_styled(out, STYLE_NOTICE, "cannot be judged");
    else
        console_outcome(out, &build->outcome);
    console_print(out, "\n");
    const char *message = build->obstacle ? build->obstacle : build->outcome.message;
    if (message)
        console_block(out, arena_string(arena, message, strcspn(message, "\n")));
    fflush(out);
}

void bisect_describe(const Bisect *bisect, int at, cJSON *object) {
    static const char *const NAMES[] = {[BUILD_UNTRIED] = "untried",
                                        [BUILD_PASSES] = "passes",
                                        [BUILD_FAILS] = "fails",
                                        [BUILD_SKIPPED] = "skipped"};
    const Build *build = &bisect->bisection.builds[at];
    document_set_text(object, "standing", NAMES[bisection_standing(&bisect->bisection, at)]);
    if (build->obstacle)
        document_set_text(object, "message", build->obstacle);
    else if (build->tried)
        outcome_write(object, &build->outcome);
}
