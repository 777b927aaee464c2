#include "reports/track.h"

#include <string.h>
#include <time.h>

const char *moment_text(Arena *arena, Moment moment) {
    time_t seconds = (time_t)(moment / 1000);
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return arena_printf(arena, "%s", text);
}

static void drop_check(Track *track, int at) {
    track->check_count--;
    memmove(&track->checks[at], &track->checks[at + 1],
            (size_t)(track->check_count - at) * sizeof(Checkup));
}

// At the same moment, a failure has the last word.
static int compare_checks(const Checkup *a, const Checkup *b) {
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return a->fails - b->fails;
}

void track_add(Track *track, Checkup check) {
    Checkup *checks = track->checks;
    int at = track->check_count;
    while (at > 0 && compare_checks(&checks[at - 1], &check) > 0)
        at--;
    if ((at > 0 && compare_checks(&checks[at - 1], &check) == 0) || (at == 0 && !check.fails))
        return;
    memmove(&checks[at + 1], &checks[at], (size_t)(track->check_count - at) * sizeof(Checkup));
    checks[at] = check;
    track->check_count++;
    for (int i = track->check_count - 2; i > 0; i--)
        if (checks[i - 1].fails == checks[i].fails && checks[i].fails == checks[i + 1].fails)
            drop_check(track, i);
    if (track->check_count > MOST_CHECKS)
        drop_check(track, 1);
}

void track_note(Track *track, Checkup check, Moment run_start) {
    // Its stored case passed at the start of this run, but another case shows that it never left.
    if (check.fails && track_is_fixed(track) && track_last_turn(track)->at >= run_start) {
        while (track_is_fixed(track))
            track->check_count--;
        track->news = NEWS_NONE;
    }
    if (check.fails == track_is_fixed(track))
        track->news = check.fails ? NEWS_BACK : NEWS_FIXED;
    // The clock may have been set back.
    if (check.at <= track_latest(track)->at)
        check.at = track_latest(track)->at + 1;
    track_add(track, check);
}

void track_join(Track *track, const Track *other) {
    bool was_fixed = track_is_fixed(track) || track_is_fixed(other);
    bool either_back = track->news == NEWS_BACK || other->news == NEWS_BACK;
    bool either_found = track->news == NEWS_FOUND || other->news == NEWS_FOUND;
    bool both_found = track->news == NEWS_FOUND && other->news == NEWS_FOUND;
    bool either_fixed = track->news == NEWS_FIXED || other->news == NEWS_FIXED;
    for (int i = 0; i < other->check_count; i++)
        track_add(track, other->checks[i]);
    if (track_is_fixed(track))
        track->news = either_fixed ? NEWS_FIXED : NEWS_NONE;
    else if (both_found)
        track->news = NEWS_FOUND;
    else
        track->news = either_back || (either_found && was_fixed) ? NEWS_BACK : NEWS_NONE;
}

bool track_is_fixed(const Track *track) {
    return !track_latest(track)->fails;
}

Condition track_condition(const Track *track) {
    if (track_is_fixed(track))
        return CONDITION_FIXED;
    if (track->news == NEWS_FOUND)
        return CONDITION_NEW;
    return track->news == NEWS_BACK ? CONDITION_BACK : CONDITION_OPEN;
}

const char *condition_name(Condition condition) {
    static const char *const NAMES[CONDITION_COUNT] = {"new", "come-back", "open", "fixed"};
    return NAMES[condition];
}

const Checkup *track_latest(const Track *track) {
    return &track->checks[track->check_count - 1];
}

const Checkup *track_last_failure(const Track *track) {
    const Checkup *check = track_latest(track);
    while (!check->fails)
        check--;
    return check;
}

const Checkup *track_last_turn(const Track *track) {
    const Checkup *check = track_latest(track);
    while (check > track->checks && check[-1].fails == check->fails)
        check--;
    return check;
}
