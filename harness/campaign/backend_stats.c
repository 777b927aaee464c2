#include "harness/campaign/backend_stats.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/support/console.h"
#include "harness/support/process.h"

enum { ALWAYS_SURVEYED = 400, MOST_REASONS = 64, LONGEST_SAMPLE = 1024, LONGEST_TEXT = 256 };
static const double SURVEY_SHARE = 0.02;
static const char OTHER_REASONS[] = "other reasons";

struct BackendStats {
    SharedState *shared;
    _Atomic int64_t verdicts[VERDICT_COUNT];
    _Atomic int64_t surveyed, survey_microseconds;
    atomic_bool has_version;

    // The shared state's lock guards the rest.
    char version[LONGEST_TEXT];
    int reason_count;
    struct {
        char normalized[LONGEST_TEXT], example[LONGEST_TEXT];
        int64_t count;
    } reasons[MOST_REASONS];
    CellCounts counts[MATRIX_CELLS];
    Moment first[MATRIX_CELLS][DTYPE_COUNT];
    int sample_lengths[MATRIX_CELLS][FATE_COUNT]; // 0 where there is none
    char samples[MATRIX_CELLS][FATE_COUNT][LONGEST_SAMPLE];
};

BackendStats *backend_stats_new(SharedState *shared) {
    BackendStats *backend_stats = process_share(sizeof(BackendStats));
    backend_stats->shared = shared;
    return backend_stats;
}

void backend_stats_free(BackendStats *backend_stats) {
    munmap(backend_stats, sizeof(BackendStats));
}

static void count_reason(BackendStats *backend_stats, Arena *arena, const char *message) {
    const char *normalized =
        arena_printf(arena, "%.*s", LONGEST_TEXT - 1, signature_normalize(arena, message));
    shared_state_lock(backend_stats->shared);
    int at = 0;
    while (at < backend_stats->reason_count && at < MOST_REASONS - 1 &&
           strcmp(backend_stats->reasons[at].normalized, normalized) != 0)
        at++;
    if (at == backend_stats->reason_count) {
        snprintf(backend_stats->reasons[at].normalized, LONGEST_TEXT, "%s",
                 at == MOST_REASONS - 1 ? OTHER_REASONS : normalized);
        snprintf(backend_stats->reasons[at].example, LONGEST_TEXT, "%s",
                 at == MOST_REASONS - 1 ? OTHER_REASONS : message);
        backend_stats->reason_count++;
    }
    backend_stats->reasons[at].count++;
    shared_state_unlock(backend_stats->shared);
}

static void count_cell(BackendStats *backend_stats, int cell, Fate fate, const char *program) {
    int length = (int)strlen(program), *kept = &backend_stats->sample_lengths[cell][fate];
    backend_stats->counts[cell][fate]++;
    if (length < LONGEST_SAMPLE && (*kept == 0 || length < *kept)) {
        memcpy(backend_stats->samples[cell][fate], program, (size_t)length);
        *kept = length;
    }
}

static void survey(BackendStats *backend_stats, Arena *arena, const Case *subject, Fate fate,
                   Moment now) {
    Survey found = survey_case(arena, subject);
    const char *program = console_program(arena, subject);
    bool counted[MATRIX_CELLS] = {0};
    shared_state_lock(backend_stats->shared);
    backend_stats->surveyed++;
    for (const Use *use = found.uses; use < found.uses + found.use_count; use++) {
        OpId row = matrix_row(use->op);
        for (int column = 0; column < MATRIX_COLUMNS; column++) {
            if (!(matrix_columns(use) >> column & 1))
                continue;
            int cell = matrix_cell(row, column);
            if (!counted[cell])
                count_cell(backend_stats, cell, fate, program);
            counted[cell] = true;
            if (fate != FATE_UNSUPPORTED && !backend_stats->first[cell][use->dtype])
                backend_stats->first[cell][use->dtype] = now;
        }
    }
    shared_state_unlock(backend_stats->shared);
}

// A survey costs about half of what a case on the included compiler does.
static bool can_afford_survey(const BackendStats *backend_stats, double seconds) {
    return backend_stats->surveyed < ALWAYS_SURVEYED ||
           (double)backend_stats->survey_microseconds * 1e-6 < SURVEY_SHARE * seconds;
}

void backend_stats_count(BackendStats *backend_stats, Arena *arena, const Case *subject,
                         const Outcome *outcome, const char *version, Moment started,
                         double seconds) {
    if (!backend_stats->has_version) {
        shared_state_lock(backend_stats->shared);
        snprintf(backend_stats->version, sizeof backend_stats->version, "%s", version);
        shared_state_unlock(backend_stats->shared);
        backend_stats->has_version = true;
    }
    backend_stats->verdicts[outcome->verdict]++;
    if (outcome->verdict == VERDICT_UNSUPPORTED)
        count_reason(backend_stats, arena, outcome->message ? outcome->message : "");
    Fate fate;
    if (!matrix_fate(outcome->verdict, &fate) || !can_afford_survey(backend_stats, seconds))
        return;
    double before = process_clock();
    survey(backend_stats, arena, subject, fate, started + (Moment)(seconds * 1000));
    backend_stats->survey_microseconds += (int64_t)((process_clock() - before) * 1e6);
}

void backend_stats_amend(BackendStats *backend_stats, Verdict counted, Verdict right) {
    backend_stats->verdicts[counted]--;
    backend_stats->verdicts[right]++;
}

void backend_stats_verdicts(const BackendStats *backend_stats, int64_t verdicts[VERDICT_COUNT]) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        verdicts[verdict] = backend_stats->verdicts[verdict];
}

BackendRecord backend_stats_record(Arena *arena, BackendStats *backend_stats, const char *backend) {
    shared_state_lock(backend_stats->shared);
    BackendRecord record = {
        backend, arena_printf(arena, "%s", backend_stats->version),
        .surveyed = backend_stats->surveyed,
        .cells = arena_copy(arena, backend_stats->counts, sizeof backend_stats->counts)};
    for (int i = 0; i < backend_stats->reason_count; i++)
        counts_add(arena, &record.unsupported,
                   (Counted){arena_printf(arena, "%s", backend_stats->reasons[i].normalized),
                             backend_stats->reasons[i].count,
                             arena_printf(arena, "%s", backend_stats->reasons[i].example)});
    shared_state_unlock(backend_stats->shared);
    return record;
}

CoveredCell *backend_stats_coverage(Arena *arena, BackendStats *backend_stats) {
    CoveredCell *cells = ARENA_ARRAY(arena, CoveredCell, MATRIX_CELLS);
    shared_state_lock(backend_stats->shared);
    for (int cell = 0; cell < MATRIX_CELLS; cell++) {
        memcpy(cells[cell].first, backend_stats->first[cell], sizeof cells[cell].first);
        for (int fate = 0; fate < FATE_COUNT; fate++)
            if (backend_stats->sample_lengths[cell][fate] > 0)
                cells[cell].samples[fate] =
                    arena_string(arena, backend_stats->samples[cell][fate],
                                 (size_t)backend_stats->sample_lengths[cell][fate]);
    }
    shared_state_unlock(backend_stats->shared);
    return cells;
}
