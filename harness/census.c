#include "harness/census.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/console.h"
#include "harness/process.h"

enum { ALWAYS_SURVEYED = 400, MOST_REASONS = 64, LONGEST_SAMPLE = 1024, LONGEST_TEXT = 256 };
static const double SURVEY_SHARE = 0.02;
static const char OTHER_REASONS[] = "other reasons";

struct Census {
    Board *board;
    _Atomic int64_t verdicts[VERDICT_COUNT];
    _Atomic int64_t surveyed, survey_microseconds;
    atomic_bool has_version;

    // The board's lock guards the rest.
    char version[LONGEST_TEXT];
    int reason_count;
    struct {
        char gist[LONGEST_TEXT], example[LONGEST_TEXT];
        int64_t count;
    } reasons[MOST_REASONS];
    CellCounts counts[MATRIX_CELLS];
    Moment first[MATRIX_CELLS][DTYPE_COUNT];
    int sample_lengths[MATRIX_CELLS][FATE_COUNT]; // 0 where there is none
    char samples[MATRIX_CELLS][FATE_COUNT][LONGEST_SAMPLE];
};

Census *census_new(Board *board) {
    Census *census = process_share(sizeof(Census));
    census->board = board;
    return census;
}

void census_free(Census *census) {
    munmap(census, sizeof(Census));
}

static void count_reason(Census *census, Arena *arena, const char *message) {
    const char *gist =
        arena_printf(arena, "%.*s", LONGEST_TEXT - 1, signature_normalize(arena, message));
    board_lock(census->board);
    int at = 0;
    while (at < census->reason_count && at < MOST_REASONS - 1 &&
           strcmp(census->reasons[at].gist, gist) != 0)
        at++;
    if (at == census->reason_count) {
        snprintf(census->reasons[at].gist, LONGEST_TEXT, "%s",
                 at == MOST_REASONS - 1 ? OTHER_REASONS : gist);
        snprintf(census->reasons[at].example, LONGEST_TEXT, "%s",
                 at == MOST_REASONS - 1 ? OTHER_REASONS : message);
        census->reason_count++;
    }
    census->reasons[at].count++;
    board_unlock(census->board);
}

static void count_cell(Census *census, int cell, Fate fate, const char *program) {
    int length = (int)strlen(program), *kept = &census->sample_lengths[cell][fate];
    census->counts[cell][fate]++;
    if (length < LONGEST_SAMPLE && (*kept == 0 || length < *kept)) {
        memcpy(census->samples[cell][fate], program, (size_t)length);
        *kept = length;
    }
}

static void survey(Census *census, Arena *arena, const Case *subject, Fate fate, Moment now) {
    Survey found = survey_case(arena, subject);
    const char *program = console_program(arena, subject);
    bool counted[MATRIX_CELLS] = {0};
    board_lock(census->board);
    census->surveyed++;
    for (const Use *use = found.uses; use < found.uses + found.use_count; use++) {
        OpId row = matrix_row(use->op);
        for (int column = 0; column < MATRIX_COLUMNS; column++) {
            if (!(matrix_columns(use) >> column & 1))
                continue;
            int cell = matrix_cell(row, column);
            if (!counted[cell])
                count_cell(census, cell, fate, program);
            counted[cell] = true;
            if (fate != FATE_UNSUPPORTED && !census->first[cell][use->dtype])
                census->first[cell][use->dtype] = now;
        }
    }
    board_unlock(census->board);
}

// A survey costs about half of what a case on the included compiler does.
static bool can_afford_survey(const Census *census, double seconds) {
    return census->surveyed < ALWAYS_SURVEYED ||
           (double)census->survey_microseconds * 1e-6 < SURVEY_SHARE * seconds;
}

void census_count(Census *census, Arena *arena, const Case *subject, const Outcome *outcome,
                  const char *version, Moment started, double seconds) {
    if (!census->has_version) {
        board_lock(census->board);
        snprintf(census->version, sizeof census->version, "%s", version);
        board_unlock(census->board);
        census->has_version = true;
    }
    census->verdicts[outcome->verdict]++;
    if (outcome->verdict == VERDICT_UNSUPPORTED)
        count_reason(census, arena, outcome->message ? outcome->message : "");
    Fate fate;
    if (!matrix_fate(outcome->verdict, &fate) || !can_afford_survey(census, seconds))
        return;
    double before = process_clock();
    survey(census, arena, subject, fate, started + (Moment)(seconds * 1000));
    census->survey_microseconds += (int64_t)((process_clock() - before) * 1e6);
}

void census_verdicts(const Census *census, int64_t verdicts[VERDICT_COUNT]) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        verdicts[verdict] = census->verdicts[verdict];
}

BackendRecord census_record(Arena *arena, Census *census, const char *backend) {
    board_lock(census->board);
    BackendRecord record = {backend, arena_printf(arena, "%s", census->version),
                            .surveyed = census->surveyed,
                            .cells = arena_copy(arena, census->counts, sizeof census->counts)};
    for (int i = 0; i < census->reason_count; i++)
        counts_add(arena, &record.unsupported,
                   (Counted){arena_printf(arena, "%s", census->reasons[i].gist),
                             census->reasons[i].count,
                             arena_printf(arena, "%s", census->reasons[i].example)});
    board_unlock(census->board);
    return record;
}

CoveredCell *census_coverage(Arena *arena, Census *census) {
    CoveredCell *cells = ARENA_ARRAY(arena, CoveredCell, MATRIX_CELLS);
    board_lock(census->board);
    for (int cell = 0; cell < MATRIX_CELLS; cell++) {
        memcpy(cells[cell].first, census->first[cell], sizeof cells[cell].first);
        for (int fate = 0; fate < FATE_COUNT; fate++)
            if (census->sample_lengths[cell][fate] > 0)
                cells[cell].samples[fate] = arena_string(
                    arena, census->samples[cell][fate], (size_t)census->sample_lengths[cell][fate]);
    }
    board_unlock(census->board);
    return cells;
}
