#include "harness/support/time_log.h"

#include "harness/support/process.h"

static void end_activity(TimeLog *log, double now) {
    if (log->since > 0)
        log->seconds[log->activity] = log->seconds[log->activity] + (now - log->since);
}

void time_log_enter(TimeLog *log, Activity activity) {
    if (!log)
        return;
    double now = process_clock();
    end_activity(log, now);
    log->since = now;
    log->activity = activity;
}

void time_log_stop(TimeLog *log) {
    if (!log)
        return;
    end_activity(log, process_clock());
    log->since = 0;
}

double time_log_seconds(const TimeLog *log, Activity activity) {
    double since = log->since;
    bool is_under_way = since > 0 && log->activity == (int)activity;
    return log->seconds[activity] + (is_under_way ? process_clock() - since : 0);
}

double time_log_triage_seconds(const TimeLog *log) {
    double seconds = 0;
    for (int activity = ACTIVITY_REPEATS; activity < ACTIVITY_COUNT; activity++)
        seconds += time_log_seconds(log, (Activity)activity);
    return seconds;
}
