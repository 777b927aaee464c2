// `gate`: from flags to the exit code.
#include <string.h>

#include "harness/cli/campaign_flags.h"
#include "harness/cli/gate/gate.h"
#include "harness/cli/known_update.h"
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
    return true;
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

static bool is_troubled(const Gate *gate) {
    return decision_count(&gate->decision, STANDING_TROUBLE) > 0;
}

static bool decide(Gate *gate) {
    Invocation *invocation = gate->invocation;
    if (!check_flag_needs(invocation) || !invocation_add_corpus(invocation) ||
        !campaign_flags_known(invocation, &gate->known) ||
        !campaign_flags_plan(invocation, FLAG_FUZZ, &gate->plan) || !gate_check_stored(gate))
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
               : known_update(invocation, &gate->known, &gate->plan, &gate->decision);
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
