#include "harness/cli/campaign_flags.h"

#include <errno.h>
#include <unistd.h>

#include "harness/campaign/shared_state.h"
#include "harness/cli/motif_files.h"

static bool some_may_take_aliases(const Targets *targets) {
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i].backend->takes_aliases)
            return true;
    return false;
}

// The included compiler knows only primitives, and is quick enough for the generator to hold it up.
static bool all_are_outside(const Targets *targets) {
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i].backend->takes_faults)
            return false;
    return true;
}

static bool check_engine(const Arguments *arguments, Diagnostic *trouble) {
    static const Flag OF_RANDOM[] = {FLAG_MOTIFS, FLAG_REQUIRE_OP, FLAG_AROUND, FLAG_INPUTS_OF};
    const char *engine = arguments->values[FLAG_ENGINE];
    for (int i = 0; engine && strcmp(engine, "random") != 0 && i < COUNT_OF(OF_RANDOM); i++)
        if (arguments->values[OF_RANDOM[i]])
            return diagnose(trouble,
                            "%s needs --engine random: the others generate their cases in a "
                            "program of their own",
                            flag_info(OF_RANDOM[i])->name);
    return true;
}

static bool choose_baseline(Invocation *invocation, Plan *plan) {
    const char *spec = invocation->arguments.values[FLAG_BASELINE];
    Targets chosen;
    if (!spec)
        return true;
    if (plan->only_queues)
        return diagnose(&invocation->trouble,
                        "with --no-reduce nothing asks the baseline; give --baseline to `triage`");
    if (!invocation_parse_targets(invocation, &(Lines){1, &spec}, NULL, &chosen))
        return diagnose_within(&invocation->trouble, "--baseline");
    plan->baseline = chosen.items;
    return true;
}

bool campaign_flags_plan(Invocation *invocation, Flag time_flag, Plan *plan) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    // With one seed for ever, a job that starts from an empty folder would run the same cases each
    // night.
    *plan = (Plan){.seed = process_random(),
                   .shard_count = 1,
                   .stop_at_first = arguments->values[FLAG_STOP_AT_FIRST] != NULL,
                   .steers = !arguments->values[FLAG_NO_STEER],
                   .uses_feedback =
                       !arguments->values[FLAG_NO_FEEDBACK] && !arguments->values[FLAG_NO_STEER],
                   .varies_settings = !arguments->values[FLAG_NO_SETTINGS],
                   .only_queues = arguments->values[FLAG_NO_REDUCE] != NULL};
    uint64_t jobs = (uint64_t)process_cores();
    if (!arguments_number(arguments, FLAG_CASES, 1, MOST_CASES, &plan->cases, trouble) ||
        !arguments_number(arguments, FLAG_SEED, 0, UINT64_MAX, &plan->seed, trouble) ||
        !arguments_number(arguments, FLAG_JOBS, 1, MOST_WORKERS, &jobs, trouble) ||
        !arguments_seconds(arguments, time_flag, &plan->seconds, trouble) ||
        !arguments_shard(arguments, &plan->shard, &plan->shard_count, trouble) ||
        !invocation_generator(invocation, &plan->generator) ||
        !invocation_targets(invocation, "cpu", &plan->targets))
        return false;
    if (!plan->generator.runs && targets_are_slow(&plan->targets))
        plan->generator.runs = MOST_GENERATED_RUNS;
    // They would cost compiles outside any pack, and show these backends nothing new.
    plan->generator.skip_aliases =
        targets_are_slow(&plan->targets) && !some_may_take_aliases(&plan->targets);
    plan->generator.pytorch_only |= targets_take_pytorch(&plan->targets);
    const char *profile = arguments->values[FLAG_PROFILE];
    if (all_are_outside(&plan->targets) || (profile && plan->generator.profile == PROFILE_ALL))
        generator_options_widen(&plan->generator);
    plan->jobs = jobs < MOST_WORKERS ? (int)jobs : MOST_WORKERS;
    // Steering would turn away from just what the user has pointed at.
    plan->steers &= !plan->generator.parent;
    plan->uses_feedback &= plan->steers;
    return check_engine(arguments, trouble) && choose_baseline(invocation, plan) &&
           motif_files_fit(&plan->generator, trouble);
}

bool campaign_flags_known(Invocation *invocation, Known *known) {
    const char *path = invocation->arguments.values[FLAG_KNOWN];
    bool updates = invocation->arguments.values[FLAG_UPDATE_KNOWN] != NULL;
    *known = (Known){0};
    if (!path)
        return !updates || diagnose(&invocation->trouble, "--update-known needs --known");
    const char *corpus = invocation_corpus(invocation);
    if (access(path, F_OK) == 0 || errno != ENOENT)
        return known_load(invocation->arena, path, corpus, known, &invocation->trouble);
    *known = known_new(invocation->arena, path, corpus);
    return updates ||
           diagnose(&invocation->trouble, "%s: no such file; --update-known writes it", path);
}
