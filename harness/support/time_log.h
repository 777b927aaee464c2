// Where the time of one process goes.
#ifndef EDGEWISE_SUPPORT_TIME_LOG_H
#define EDGEWISE_SUPPORT_TIME_LOG_H

#include <stdatomic.h>
#include <stdint.h>

typedef enum {
    ACTIVITY_START, // of backends
    ACTIVITY_RERUN,
    ACTIVITY_GENERATE,
    ACTIVITY_RUN,
    // These are triage.
    ACTIVITY_REPEATS,
    ACTIVITY_CONFIRM,
    ACTIVITY_REDUCE,
    ACTIVITY_LOCALIZE,
    ACTIVITY_KNOWN,
    ACTIVITY_COUNT,
} Activity;

// Plain data, which starts zeroed. One process writes it, and others may read.
typedef struct {
    _Atomic int activity;
    _Atomic double since; // on the process clock; 0 while nothing is under way
    _Atomic double seconds[ACTIVITY_COUNT];
} TimeLog;

// Ends what was under way. These two do nothing to NULL.
void time_log_enter(TimeLog *log, Activity activity);
void time_log_stop(TimeLog *log);

// With what is under way.
double time_log_seconds(const TimeLog *log, Activity activity);
double time_log_triage_seconds(const TimeLog *log);

#endif
