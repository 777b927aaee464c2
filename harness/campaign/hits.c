#include "harness/campaign/hits.h"

#include <stdio.h>

#include "harness/exec/observe.h"

typedef enum {
    FILE_MISSING,
    FILE_STANDS, // its case still shows the finding
    FILE_STALE,
} FileState;

static FileState examine_file(const Campaign *campaign, Arena *arena, Sandbox *sandbox,
                              const Finding *finding) {
    CheckedCase stored;
    Finding record;
    Execution execution;
    Diagnostic unused;
    if (!folder_load_finding(arena, campaign->folder, finding->signature.id, &stored.subject,
                             &record, &unused))
        return FILE_MISSING;
    if (finding->outcome.flaky)
        return FILE_STANDS; // the new case is no better
    if ((finding->reduced && !record.reduced) ||
        !reference_expect(arena, &stored.subject, &stored.expectation, &unused))
        return FILE_STALE;
    bool stands = !observe_backend(sandbox, arena, &stored, &execution, &unused) ||
                  signature_same_symptom(arena, &execution.outcome, &finding->outcome);
    return stands ? FILE_STANDS : FILE_STALE;
}

// With the lock held. NULL if there is no room.
static Hit *hit_for(SharedState *shared, const char *id, bool is_new, Diagnostic *diagnostic) {
    int at = shared_state_find_hit(shared, id);
    if (at >= 0)
        return &shared->hits[at];
    if (shared->hit_count == MOST_FINDINGS) {
        diagnose(diagnostic, "stopped at %d findings", MOST_FINDINGS);
        return NULL;
    }
    Hit *hit = &shared->hits[shared->hit_count];
    *hit = (Hit){.is_new = is_new};
    snprintf(hit->id, sizeof hit->id, "%s", id);
    shared->hit_count++;
    return hit;
}

bool hits_count(const Campaign *campaign, const char *id, Diagnostic *diagnostic) {
    shared_state_lock(campaign->shared);
    Hit *hit = hit_for(campaign->shared, id, false, diagnostic);
    if (hit)
        hit->count++;
    shared_state_unlock(campaign->shared);
    return hit != NULL;
}

// With the lock held: whether this run has seen to the file with a case that is as good.
static bool is_settled(const SharedState *shared, const Finding *finding) {
    int at = shared_state_find_hit(shared, finding->signature.id);
    return at >= 0 && (shared->hits[at].is_reduced || !finding->reduced);
}

bool hits_add_finding(const Campaign *campaign, Arena *arena, Sandbox *sandbox, const Case *subject,
                      const Finding *finding, bool counts, bool *is_saved, Diagnostic *diagnostic) {
    SharedState *shared = campaign->shared;
    shared_state_lock(shared);
    bool settled = is_settled(shared, finding);
    shared_state_unlock(shared);
    Traits present = traits_present(arena, subject);
    // This runs the backend, so not under the lock.
    FileState file = settled ? FILE_STANDS : examine_file(campaign, arena, sandbox, finding);
    shared_state_lock(shared);
    *is_saved = file != FILE_STANDS && !is_settled(shared, finding);
    Hit *hit =
        !*is_saved || folder_save_finding(arena, campaign->folder, subject, finding, diagnostic)
            ? hit_for(shared, finding->signature.id, file == FILE_MISSING, diagnostic)
            : NULL;
    if (hit) {
        for (int op = 0; op < op_count(); op++)
            hit->common.ops[op] = present.ops[op] && (hit->count == 0 || hit->common.ops[op]);
        hit->count += counts;
        hit->is_reduced |= finding->reduced;
    }
    shared_state_unlock(shared);
    return hit != NULL;
}
