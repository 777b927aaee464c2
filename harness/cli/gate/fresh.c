// `gate --fuzz`: a short campaign, whose findings are held against the known issues.
#include <string.h>

#include "backends/scratch.h"
#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/cli/gate/gate.h"

static const char KEPT_FINDINGS[] = "gate-findings";

typedef struct {
    Gate *gate;
    Folder folder;
    Scratch scratch; // holds the folder, unless -o names one
    int stored_count;
    Identity *identities;
} Fresh;

// NULL for a known finding in a folder that is about to go.
static const char *keep_case(Fresh *fresh, const Case *subject, const Check *check) {
    Arena *arena = fresh->gate->invocation->arena;
    Diagnostic *trouble = &fresh->gate->invocation->trouble;
    if (!fresh->scratch.path)
        return folder_finding_path(arena, &fresh->folder, check->id);
    if (check->standing == STANDING_KNOWN)
        return NULL;
    const char *path = arena_printf(arena, "%s/%s.json", KEPT_FINDINGS, check->id);
    return folder_make(KEPT_FINDINGS, trouble) && case_save(arena, subject, path, trouble) ? path
                                                                                           : NULL;
}

static const KnownEntry *find_entry(Fresh *fresh, const Entry *found) {
    const Finding *finding = &found->finding;
    const Known *known = &fresh->gate->known;
    const KnownEntry *entry = known_finding(known, finding->backend, finding->signature.id);
    for (int i = 0; !entry && i < finding->aliases.count; i++)
        entry = known_finding(known, finding->backend, finding->aliases.lines[i]);
    return entry ? entry
                 : gate_find_same_bug(fresh->gate, &found->subject, finding, fresh->identities,
                                      fresh->stored_count);
}

static bool check_finding(Fresh *fresh, const char *id) {
    Invocation *invocation = fresh->gate->invocation;
    Arena *arena = invocation->arena;
    // A copy that outlives the folder.
    Entry found = {0};
    const Finding *finding = &found.finding;
    if (!folder_load_finding(arena, &fresh->folder, id, &found.subject, &found.finding,
                             &invocation->trouble))
        return false;
    Check check = {.result = {NULL, finding->backend, finding->planted, finding->outcome},
                   .entry = find_entry(fresh, &found),
                   .id = finding->signature.id,
                   .title = finding->signature.title,
                   .program = console_program(arena, &found.subject)};
    // The entry of a case is found only where that case has this signature.
    bool by_case = check.entry && check.entry->path;
    check.standing = by_case ? STANDING_KNOWN : standing_of(&check.result, check.entry);
    check.result.path = keep_case(fresh, &found.subject, &check);
    if (check.result.path)
        check.replay = invocation_replay_command(invocation, check.result.path, finding->backend,
                                                 finding->planted);
    gate_add_check(fresh->gate, &check);
    return !invocation->trouble.message[0];
}

// All that failed in this run count, also those that the folder had and that only its own case
// showed: nothing but the known-issues file can accept one.
static bool check_findings(Fresh *fresh, const Tally *tally) {
    Diagnostic *trouble = &fresh->gate->invocation->trouble;
    const Catalog *catalog = &fresh->folder.catalog;
    for (int i = 0; i < catalog->count; i++) {
        const Entry *entry = &catalog->entries[i];
        bool failed =
            entry->hit_count > 0 || track_last_failure(&entry->track)->at >= tally->started;
        if (failed && !check_finding(fresh, entry->finding.signature.id))
            return false;
    }
    for (int i = 0; i < tally->checkpoint.hit_count; i++)
        if (!catalog_find(catalog, tally->checkpoint.hits[i].id))
            return diagnose(trouble, "%s: the file of finding %s has gone", fresh->folder.path,
                            tally->checkpoint.hits[i].id);
    return fresh->folder.unreadable.count == 0 ||
           diagnose(trouble, "%s", fresh->folder.unreadable.lines[0]);
}

static void summarize(Gate *gate, const Tally *tally) {
    Arena *arena = gate->invocation->arena;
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
}

static bool run_campaign(Fresh *fresh) {
    Gate *gate = fresh->gate;
    Arena *arena = gate->invocation->arena;
    Diagnostic *trouble = &gate->invocation->trouble, cause;
    console_print(stderr, "Running fresh cases of seed %llu\n",
                  (unsigned long long)gate->plan.seed);
    Tally tally;
    bool done = campaign_run(arena, &gate->plan, &fresh->folder, &tally, &cause);
    summarize(gate, &tally);
    if (!check_findings(fresh, &tally))
        return false;
    if (!done)
        return diagnose(trouble, "%s", cause.message);
    if (tally.first_internal)
        return diagnose(trouble, "edgewise itself failed on %s", tally.first_internal);
    return tally.checkpoint.cases > 0 || process_interrupted() ||
           diagnose(trouble, "no fresh case was run: give --fuzz more time");
}

bool gate_check_fresh(Gate *gate) {
    Invocation *invocation = gate->invocation;
    Fresh fresh = {gate, .stored_count = gate->decision.count,
                   .identities = ARENA_ARRAY(invocation->arena, Identity, gate->decision.count)};
    const char *path = invocation->arguments.values[FLAG_OUTPUT];
    if (!path && !scratch_take(invocation->arena, &fresh.scratch, &invocation->trouble))
        return false;
    bool done = folder_open(&fresh.folder, path ? path : fresh.scratch.path, &invocation->trouble);
    if (done) {
        done = run_campaign(&fresh);
        folder_close(&fresh.folder);
    }
    scratch_give_back(&fresh.scratch);
    return done;
}
