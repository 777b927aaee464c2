// `gate --fuzz`: a short campaign, whose findings are held against the known issues.
#include "backends/scratch.h"
#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/cli/campaign_summary.h"
#include "harness/cli/gate/gate.h"
#include "reports/paths.h"

static const char KEPT_FINDINGS[] = "gate-findings";

// Returns where it is now, or NULL.
static const char *keep_case(Invocation *invocation, const char *path) {
    Arena *arena = invocation->arena;
    const char *kept = arena_printf(arena, "%s/%s", KEPT_FINDINGS, path_name(path));
    Case subject;
    Diagnostic cause;
    if (case_load(arena, path, &subject, &cause) && folder_make(KEPT_FINDINGS, &cause) &&
        case_save(arena, &subject, kept, &cause))
        return kept;
    if (!invocation->trouble.message[0])
        invocation->trouble = cause;
    return NULL;
}

// From a folder that is about to go: all that fails the gate.
static void keep_cases(Gate *gate, const Backlog *backlog) {
    Invocation *invocation = gate->invocation;
    for (Check *check = gate->decision.checks; check < gate->decision.checks + gate->decision.count;
         check++) {
        Result *result = &check->result;
        if (!check->id)
            continue;
        result->path =
            check->standing == STANDING_KNOWN ? NULL : keep_case(invocation, result->path);
        check->replay = result->path ? invocation_replay_command(invocation, result->path,
                                                                 result->backend, result->planted)
                                     : NULL;
    }
    for (int i = 0; i < backlog->count; i++)
        keep_case(invocation, backlog->items[i].path);
    if (backlog->count > 0)
        gate_add_summary(gate,
                         "The queued failures are in gate-findings/. Give --fuzz more time, or "
                         "keep the queue with -o DIR and run `edgewise triage DIR`");
}

static void summarize(Gate *gate, const Assessment *assessment) {
    Arena *arena = gate->invocation->arena;
    const Tally *tally = &assessment->tally;
    const char *seed = arena_printf(arena, "%llu", (unsigned long long)gate->plan.seed);
    gate_add_summary(gate,
                     arena_printf(arena, "%s of seed %s in %.1f s: %s; %s",
                                  console_amount(arena, tally->checkpoint.cases, "fresh case"),
                                  seed, tally->seconds, console_tally(arena, tally->verdicts),
                                  console_amount(arena, tally->checkpoint.hit_count, "finding")));
    cJSON *section = document_section(gate->invocation->document, "fuzz");
    document_set(section, "seed", cJSON_CreateRaw(seed));
    document_set_count(section, "cases", tally->checkpoint.cases);
    document_set_seconds(section, "seconds", tally->seconds);
    document_set_tally(section, tally->verdicts);
    document_set_count(section, "pending", assessment->backlog.count);
    const char *time = campaign_summary_time(arena, section, tally);
    if (time)
        gate_add_summary(gate, time);
}

bool gate_check_fresh(Gate *gate) {
    Invocation *invocation = gate->invocation;
    const char *path = invocation->arguments.values[FLAG_OUTPUT];
    Scratch scratch = {0};
    Folder folder;
    if (!path && !scratch_take(invocation->arena, &scratch, &invocation->trouble))
        return false;
    if (folder_open(&folder, path ? path : scratch.path, &invocation->trouble)) {
        Assessment assessment;
        console_print(stderr, "Running fresh cases of seed %llu\n",
                      (unsigned long long)gate->plan.seed);
        assess_campaign(invocation, &gate->plan, &gate->known, &folder, &gate->decision,
                        &assessment);
        summarize(gate, &assessment);
        if (!path)
            keep_cases(gate, &assessment.backlog);
        else if (assessment.backlog.count > 0)
            gate_add_summary(gate,
                             "To work off the queue, run `edgewise triage` on the folder of -o");
        folder_close(&folder);
    }
    scratch_give_back(&scratch);
    return !invocation->trouble.message[0];
}
