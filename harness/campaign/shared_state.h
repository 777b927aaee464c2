// What the processes of a campaign share: a block of memory that they all have mapped.
#ifndef EDGEWISE_CAMPAIGN_SHARED_STATE_H
#define EDGEWISE_CAMPAIGN_SHARED_STATE_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "harness/store/folder.h"
#include "harness/support/time_log.h"

enum { MOST_WORKERS = 1024, MOST_FINDINGS = 1 << 14, MOST_WORKER_DEATHS = 20, LONGEST_CLAIM = 256 };

#define NO_CASE UINT64_MAX

typedef struct {
    char id[ID_LENGTH + 1];
    int64_t count;
    bool is_new; // the folder did not have it
    bool is_reduced;
    Traits common; // of a catch-all finding: what all its cases in this run have
} Hit;

// Written by one worker only, on cache lines of its own.
typedef struct {
    alignas(128) _Atomic uint64_t unfinished; // no case of its own below this is unfinished
    _Atomic int64_t cases;
    _Atomic int64_t verdicts[VERDICT_COUNT];
    atomic_int target; // that it is working on
    TimeLog time;
    char claim[LONGEST_CLAIM]; // the name of the failure that it triages, or empty; under the lock
} WorkerStats;

typedef struct {
    _Atomic uint64_t next_case;
    _Atomic uint64_t reserved; // how many cases workers have asked to run
    _Atomic uint64_t steered;  // how many of those steering has chosen
    atomic_bool stopping;
    WorkerStats workers[MOST_WORKERS];
    atomic_int queued;    // failures on the campaign's targets that wait for triage
    atomic_uint arrivals; // counts the changes to the queue that give a worker something to do
    _Atomic int64_t shared_failures; // that the baseline has too

    pthread_mutex_t lock;      // guards all below
    Diagnostic failure;        // why the campaign cannot go on, or empty
    Diagnostic first_internal; // or empty
    int hit_count;
    Hit hits[MOST_FINDINGS]; // each has its file before it is here
    int abandoned_count;
    char abandoned[MOST_WORKER_DEATHS][LONGEST_CLAIM]; // claims that a worker has died on
} SharedState;

SharedState *shared_state_new(void);
void shared_state_free(SharedState *shared);

// The lock outlives a process that dies holding it.
void shared_state_lock(SharedState *shared);
void shared_state_unlock(SharedState *shared);

// These take the lock themselves. Of each kind, the first message is kept.
void shared_state_fail(SharedState *shared, const Diagnostic *cause);
void shared_state_note_internal(SharedState *shared, const Diagnostic *cause);

// False if another worker has the failure of that name, or has died on it.
bool shared_state_claim(SharedState *shared, int jobs, WorkerStats *stats, const char *name);
void shared_state_release_claim(SharedState *shared, WorkerStats *stats);
void shared_state_abandon_claim(SharedState *shared, WorkerStats *stats);

// The findings of this run so far, in the order of their first hit.
Hit *shared_state_copy_hits(Arena *arena, SharedState *shared, int *count);

// With the lock held. -1 if this run has not seen the finding.
int shared_state_find_hit(const SharedState *shared, const char *id);

#endif
