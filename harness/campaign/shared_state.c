#include "harness/campaign/shared_state.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/support/process.h"

SharedState *shared_state_new(void) {
    SharedState *shared = process_share(sizeof(SharedState));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (pthread_mutex_init(&shared->lock, &attributes) != 0)
        bug("cannot make the campaign's lock");
    pthread_mutexattr_destroy(&attributes);
    return shared;
}

void shared_state_free(SharedState *shared) {
    munmap(shared, sizeof(SharedState));
}

void shared_state_lock(SharedState *shared) {
    // An entry is counted only once it is whole, so a holder's death leaves nothing to repair.
    if (pthread_mutex_lock(&shared->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&shared->lock);
}

void shared_state_unlock(SharedState *shared) {
    pthread_mutex_unlock(&shared->lock);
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

Hit *shared_state_copy_sightings(Arena *arena, SharedState *shared, int *count) {
    shared_state_lock(shared);
    *count = shared->hit_count;
    Hit *copy = arena_copy(arena, shared->hits, (size_t)*count * sizeof(Hit));
    shared_state_unlock(shared);
    return copy;
}

int shared_state_find_sighting(const SharedState *shared, const char *id) {
    for (int i = 0; i < shared->hit_count; i++)
        if (strcmp(shared->hits[i].id, id) == 0)
            return i;
    return -1;
}
