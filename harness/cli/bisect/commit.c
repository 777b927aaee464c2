// `bisect --git`: the checkout's present build, in the exit codes of `git bisect run`.
#include "backends/external/own_python.h"
#include "harness/cli/bisect/bisect.h"

enum { GIT_OLD = 0, GIT_NEW = 1, GIT_SKIP = 125 };

// The release from `setup` would give the same answer at every commit, and must not stand in at one
// whose build is missing either.
static bool choose_build(Bisect *bisect) {
    Target *target = &bisect->target;
    const char *given = bisect->invocation->arguments.values[FLAG_PYTHON];
    if (given || own_python())
        targets_use_python(target->arena, &(Targets){1, target}, given ? given : own_python());
    return target->backend->suffix || !target->backend->python ||
           backend_option(&target->config, "python") ||
           diagnose(&bisect->invocation->trouble,
                    "--git needs --python PATH, the interpreter that imports your build");
}

int bisect_commit(Bisect *bisect) {
    Invocation *invocation = bisect->invocation;
    Build *build = ARENA_NEW(invocation->arena, Build);
    build->name = bisect->target.label;
    bisect->bisection.builds = build;
    bisect->bisection.count = 1;
    if (!choose_build(bisect) || !bisect_try(bisect, bisect->target, build))
        return EXIT_TROUBLE;
    bisect_describe(bisect, 0, invocation->document);
    BuildStanding standing = bisection_standing(&bisect->bisection, 0);
    if (standing == BUILD_SKIPPED) {
        console_print(invocation->out, "That is neither a pass nor the failure that is sought.\n");
        return GIT_SKIP;
    }
    BuildStanding newer = invocation->arguments.values[FLAG_FIND_FIX] ? BUILD_PASSES : BUILD_FAILS;
    return standing == newer ? GIT_NEW : GIT_OLD;
}
