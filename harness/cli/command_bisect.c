// `bisect`: from flags to one of its two searches.
#include "harness/cli/bisect/bisect.h"

static bool check_flags(Invocation *invocation) {
    const char *const *values = invocation->arguments.values;
    Diagnostic *trouble = &invocation->trouble;
    if (invocation->arguments.backends.count != 1)
        return diagnose(trouble, "bisect needs one backend, as -b B");
    if (!values[FLAG_GIT])
        return !values[FLAG_FIND_FIX] ||
               diagnose(trouble,
                        "--find-fix needs --git; among releases, a fix is found without it");
    if (values[FLAG_FROM] || values[FLAG_TO])
        return diagnose(trouble,
                        "--from and --to name releases; give commits to `git bisect start`");
    return values[FLAG_VERDICT] ||
           diagnose(trouble, "--git needs --verdict, so that no other failure is taken for the one "
                             "that you seek; `edgewise replay` shows it");
}

static bool read_sought(Invocation *invocation, KnownEntry *sought) {
    const char *name = invocation->arguments.values[FLAG_VERDICT];
    Verdict verdict = VERDICT_PASS;
    if (name && !(verdict_parse(name, &verdict) && verdict_is_divergence(verdict)))
        return diagnose(&invocation->trouble, "--verdict takes one of %s, not '%s'",
                        flag_info(FLAG_VERDICT)->choices, name);
    sought->verdicts = name ? known_verdict_bit(verdict) : 0;
    sought->says = invocation->arguments.values[FLAG_SAYS];
    return !sought->says || verdict == VERDICT_ERROR || verdict == VERDICT_CRASH ||
           diagnose(&invocation->trouble, "--says needs --verdict error or --verdict crash");
}

static bool read_target(Invocation *invocation, Target *target) {
    const Arguments *arguments = &invocation->arguments;
    double timeout = 0;
    Targets targets;
    if (!arguments_seconds(arguments, FLAG_TIMEOUT, &timeout, &invocation->trouble) ||
        !targets_parse(invocation->arena, &arguments->backends, arguments->values[FLAG_INJECT],
                       timeout, &targets, &invocation->trouble))
        return false;
    *target = targets.items[0];
    return true;
}

static bool read_case(Invocation *invocation, CheckedCase *checked) {
    const char *path = invocation->arguments.operands.lines[0];
    if (!checked_case_load(invocation->arena, path, checked, &invocation->trouble))
        return false;
    Outcome stored = judge_stored(invocation->arena, checked);
    return !stored.reference_disagrees ||
           diagnose(&invocation->trouble, "%s would fail on every build: %s", path, stored.message);
}

static int run_search(Invocation *invocation) {
    Bisect bisect = {invocation, .bisection = {invocation->arena}};
    if (!check_flags(invocation) || !read_sought(invocation, &bisect.bisection.sought) ||
        !read_target(invocation, &bisect.target) || !read_case(invocation, &bisect.checked))
        return EXIT_TROUBLE;
    document_set_text(invocation->document, "case", invocation->arguments.operands.lines[0]);
    document_set_text(invocation->document, "backend", bisect.target.label);
    process_catch_interrupts();
    return invocation->arguments.values[FLAG_GIT] ? bisect_commit(&bisect)
                                                  : bisect_releases(&bisect);
}

int command_bisect(Invocation *invocation) {
    // A bug of ours then ends in a signal, which stops git too.
    if (invocation->arguments.values[FLAG_GIT])
        process_default_signals();
    return run_search(invocation);
}
