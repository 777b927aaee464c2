// One finding over time: when it was seen to fail and to pass, and on which versions.
#ifndef EDGEWISE_TRACK_H
#define EDGEWISE_TRACK_H

#include "corpus/case/parser.h"

// Milliseconds since 1970.
typedef int64_t Moment;

// "2026-03-01T02:00:00Z"
const char *moment_text(Arena *arena, Moment moment);

typedef struct {
    Moment at;
    bool fails;
    const char *version; // of what was under test; "" if unknown
} Checkup;

// What the folder's latest run, or merge, has learnt of the finding.
typedef enum { NEWS_NONE, NEWS_FOUND, NEWS_BACK, NEWS_FIXED, NEWS_COUNT } News;

// In the order in which a reader wants them.
typedef enum {
    CONDITION_NEW,
    CONDITION_BACK,
    CONDITION_OPEN,
    CONDITION_FIXED,
    CONDITION_COUNT
} Condition;

enum { MOST_CHECKS = 32 };

typedef struct {
    const char *id;
    News news;
    // In order of time. Of checks in a row that agree, only the first and the last are kept; and
    // beyond MOST_CHECKS, the oldest but the very first give way.
    int check_count;
    Checkup checks[MOST_CHECKS + 1];
} Track;

// Adds a check from any time. Adding it again changes nothing.
void track_add(Track *track, Checkup check);
// Adds a check of the present run, which began at `run_start`, and sets the news.
void track_note(Track *track, Checkup check, Moment run_start);
// For two records of one finding. It stays news only as far as the other does not belie that.
void track_join(Track *track, const Track *other);

bool track_is_fixed(const Track *track);
Condition track_condition(const Track *track);
// "new", "come-back", "open" or "fixed"
const char *condition_name(Condition condition);

// A track has at least one check, and its first fails.
const Checkup *track_latest(const Track *track);
const Checkup *track_last_failure(const Track *track);
// The check with which it last went from failing to passing, or back; else the first.
const Checkup *track_last_turn(const Track *track);

#endif
