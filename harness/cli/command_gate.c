// `gate`: from flags to the exit code.
#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/cli/gate/gate.h"
#include "reports/paths.h"

void gate_add_check(Gate *gate, const Check *check) {
    ARENA_PUSH(gate->invocation->arena, gate->decision.checks, gate->decision.count, *check);
}

void gate_add_summary(Gate *gate, const char *line) {
    Lines *summary = &gate->decision.summary;
    ARENA_PUSH(gate->invocation->arena, summary->lines, summary->count, line);
}

static bool check_need(Invocation *invocation, Flag flag, Flag needed) {
    const char *const *values = invocation->arguments.values;
    return !values[flag] || values[needed] ||
           diagnose(&invocation->trouble, "%s needs %s", flag_info(flag)->name,
                    flag_info(needed)->name);
}

static bool check_flag_needs(Invocation *invocation) {
    static const Flag FOR_FUZZ[] = {FLAG_SEED,     FLAG_CASES,  FLAG_JOBS,    FLAG_OUTPUT, FLAG_OPS,
                                    FLAG_SKIP_OPS, FLAG_DTYPES, FLAG_PROFILE, FLAG_RUNS};
    for (int i = 0; i < COUNT_OF(FOR_FUZZ); i++)
        if (!check_need(invocation, FOR_FUZZ[i], FLAG_FUZZ))
            return false;
    return check_need(invocation, FLAG_UPDATE_KNOWN, FLAG_KNOWN);
}

static bool check_files_differ(Invocation *invocation) {
    static const Flag FILES[] = {FLAG_KNOWN, FLAG_JUNIT, FLAG_MARKDOWN};
    Arena *arena = invocation->arena;
    const char *const *values = invocation->arguments.values;
    for (int a = 0; a < COUNT_OF(FILES); a++)
        for (int b = a + 1; b < COUNT_OF(FILES); b++)
            if (values[FILES[a]] && values[FILES[b]] &&
                strcmp(path_real(arena, values[FILES[a]]), path_real(arena, values[FILES[b]])) == 0)
                return diagnose(&invocation->trouble, "%s and %s name the same file",
                                flag_info(FILES[a])->name, flag_info(FILES[b])->name);
    return true;
}

static bool load_known(Gate *gate) {
    Invocation *invocation = gate->invocation;
    const char *path = invocation->arguments.values[FLAG_KNOWN];
    if (!path)
        return true;
    const char *corpus = invocation_corpus(invocation);
    bool missing = access(path, F_OK) != 0 && errno == ENOENT;
    if (!missing)
        return known_load(invocation->arena, path, corpus, &gate->known, &invocation->trouble);
    gate->known = known_new(invocation->arena, path, corpus);
    return invocation->arguments.values[FLAG_UPDATE_KNOWN] ||
           diagnose(&invocation->trouble, "%s: no such file; --update-known writes it", path);
}

static bool make_plan(Invocation *invocation, Plan *plan) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    // With one seed for ever, no case would be fresh after the first release.
    *plan = (Plan){.seed = (uint64_t)time(NULL), .shard_count = 1, .steers = true};
    uint64_t jobs = (uint64_t)process_cores();
    if (!arguments_seconds(arguments, FLAG_FUZZ, &plan->seconds, trouble) ||
        !arguments_number(arguments, FLAG_CASES, 1, MOST_CASES, &plan->cases, trouble) ||
        !arguments_number(arguments, FLAG_SEED, 0, UINT64_MAX, &plan->seed, trouble) ||
        !arguments_number(arguments, FLAG_JOBS, 1, MOST_WORKERS, &jobs, trouble) ||
        !invocation_generator(invocation, &plan->generator) ||
        !invocation_targets(invocation, "cpu", &plan->targets))
        return false;
    if (!plan->generator.runs && targets_are_slow(&plan->targets))
        plan->generator.runs = MOST_GENERATED_RUNS;
    plan->jobs = jobs < MOST_WORKERS ? (int)jobs : MOST_WORKERS;
    return true;
}

static bool is_troubled(const Gate *gate) {
    return decision_count(&gate->decision, STANDING_TROUBLE) > 0;
}

static bool decide(Gate *gate) {
    Invocation *invocation = gate->invocation;
    if (!check_flag_needs(invocation) || !invocation_add_corpus(invocation) || !load_known(gate) ||
        !make_plan(invocation, &gate->plan) || !gate_check_stored(gate))
        return false;
    if (gate->plan.seconds > 0 && !is_troubled(gate) && !gate_check_fresh(gate))
        return false;
    if (process_interrupted())
        return diagnose(&invocation->trouble, "interrupted");
    if (!invocation->arguments.values[FLAG_UPDATE_KNOWN])
        return true;
    return is_troubled(gate)
               ? diagnose(&invocation->trouble,
                          "%s is left as it was, since not every case was judged", gate->known.path)
               : gate_update_known(gate);
}

int command_gate(Invocation *invocation) {
    Gate gate = {invocation};
    bool may_write = check_files_differ(invocation);
    if (!may_write || !gate_begin_files(&gate) || !decide(&gate)) {
        Outcome outcome = {VERDICT_INTERNAL, .message = invocation->trouble.message};
        gate_add_check(&gate, &(Check){STANDING_TROUBLE, {"gate", .outcome = outcome}});
    }
    if (may_write)
        gate_write_files(&gate);
    gate_announce(&gate);
    if (is_troubled(&gate))
        return EXIT_TROUBLE;
    return decision_passes(&gate.decision) ? EXIT_CLEAN : EXIT_DIVERGED;
}
