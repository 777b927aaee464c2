// What the processes of a campaign share: a block of memory that they all have mapped.
#ifndef EDGEWISE_BOARD_H
#define EDGEWISE_BOARD_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "harness/folder.h"
#include "harness/patterns.h"

enum { MOST_WORKERS = 1024, MOST_FINDINGS = 1 << 14 };

#define NO_CASE UINT64_MAX

typedef struct {
    char id[ID_LENGTH + 1];
    int64_t count;
    bool is_new; // the folder did not have it
} Sighting;

// Written by one worker only, on cache lines of its own.
typedef struct {
    alignas(128) _Atomic uint64_t unfinished; // no case of its own below this is unfinished
    _Atomic int64_t cases;
    _Atomic int64_t verdicts[VERDICT_COUNT];
    atomic_bool reducing;
    atomic_int target; // that it is working on
} Desk;

typedef struct {
    _Atomic uint64_t next_case;
    _Atomic uint64_t reserved; // how many cases workers have asked to run
    atomic_bool stopping;
    Desk desks[MOST_WORKERS];
    atomic_bool has_evidence[MOST_FINDINGS]; // by sighting: a worker has taken it on

    pthread_mutex_t lock;      // guards all below
    Diagnostic failure;        // why the campaign cannot go on, or empty
    Diagnostic first_internal; // or empty
    int sighting_count;
    Sighting sightings[MOST_FINDINGS]; // each has its file before it is here
    Patterns patterns;
} Board;

Board *board_new(void);
void board_free(Board *board);

// The lock outlives a process that dies holding it.
void board_lock(Board *board);
void board_unlock(Board *board);

// These take the lock themselves. Of each kind, the first message is kept.
void board_fail(Board *board, const Diagnostic *cause);
void board_note_internal(Board *board, const Diagnostic *cause);

// The findings of this run so far, in the order of their first sighting.
Sighting *board_copy_sightings(Arena *arena, Board *board, int *count);

// With the lock held. -1 if this run has not seen the finding.
int board_find_sighting(const Board *board, const char *id);

#endif
