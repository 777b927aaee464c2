#include "harness/campaign/shared_state.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/support/process.h"

SharedState *shared_state_new(void) {
    SharedState *shared = process_share(sizeof(SharedState));
    process_make_lock(&shared->lock);
    return shared;
}

void shared_state_free(SharedState *shared) {
    munmap(shared, sizeof(SharedState));
}

void shared_state_lock(SharedState *shared) {
    process_lock(&shared->lock);
}

void shared_state_unlock(SharedState *shared) {
    process_unlock(&shared->lock);
}

static void keep_first(SharedState *shared, Diagnostic *kept, const Diagnostic *cause) {
    shared_state_lock(shared);
    if (!kept->message[0])
        *kept = *cause;
    shared_state_unlock(shared);
}

void shared_state_fail(SharedState *shared, const Diagnostic *cause) {
    shared->stopping = true;
    keep_first(shared, &shared->failure, cause);
}

void shared_state_note_internal(SharedState *shared, const Diagnostic *cause) {
    keep_first(shared, &shared->first_internal, cause);
}

bool shared_state_claim(SharedState *shared, int jobs, WorkerStats *stats, const char *name) {
    bool is_free = true;
    shared_state_lock(shared);
    for (int i = 0; i < jobs; i++)
        is_free = is_free && strcmp(shared->workers[i].claim, name) != 0;
    for (int i = 0; i < shared->abandoned_count; i++)
        is_free = is_free && strcmp(shared->abandoned[i], name) != 0;
    if (is_free)
        snprintf(stats->claim, sizeof stats->claim, "%s", name);
    shared_state_unlock(shared);
    return is_free;
}

void shared_state_release_claim(SharedState *shared, WorkerStats *stats) {
    shared_state_lock(shared);
    stats->claim[0] = '\0';
    shared_state_unlock(shared);
}

void shared_state_abandon_claim(SharedState *shared, WorkerStats *stats) {
    shared_state_lock(shared);
    if (*stats->claim && shared->abandoned_count < MOST_WORKER_DEATHS)
        memcpy(shared->abandoned[shared->abandoned_count++], stats->claim, sizeof stats->claim);
    stats->claim[0] = '\0';
    shared_state_unlock(shared);
}

Hit *shared_state_copy_hits(Arena *arena, SharedState *shared, int *count) {
    shared_state_lock(shared);
    *count = shared->hit_count;
    Hit *copy = arena_copy(arena, shared->hits, (size_t)*count * sizeof(Hit));
    shared_state_unlock(shared);
    return copy;
}

int shared_state_find_hit(const SharedState *shared, const char *id) {
    for (int i = 0; i < shared->hit_count; i++)
        if (strcmp(shared->hits[i].id, id) == 0)
            return i;
    return -1;
}
