#include "oracles/interpreter/sample_log.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

void sample_log_begin_statement(SampleLog *log) {
    if (log->samples == 0)
        ARENA_PUSH(&log->arena, log->ends, log->end_count, log->count);
    log->next = log->statement > 0 ? log->ends[log->statement - 1] : 0;
    log->statement++;
    log->course = 0;
}

void sample_log_end_sample(SampleLog *log) {
    log->samples++;
    log->statement = 0;
}

static void add_range(SampleLog *log, uint32_t course) {
    if (log->count == log->capacity) {
        log->capacity = 2 * log->capacity + FIRST_CAPACITY;
        size_t size = (size_t)log->capacity * sizeof(Range);
        Range *grown = realloc(log->ranges, size);
        if (!grown)
            bug("out of memory (%zu bytes)", size);
        log->ranges = grown;
    }
    log->ranges[log->count++] = (Range){INFINITY, -INFINITY, course};
    log->ends[log->statement - 1] = log->count;
}

Range *sample_log_next(SampleLog *log, uint64_t place) {
    log->course = ((log->course ^ log->course >> 29 ^ place) + 1) * 0x9e3779b97f4a7c15U;
    uint32_t course = (uint32_t)(log->course >> 32);
    if (log->samples == 0)
        add_range(log, course);
    if (log->next == log->ends[log->statement - 1])
        return NULL;
    Range *range = &log->ranges[log->next++];
    if (range->course != course || range->samples != log->samples)
        return NULL;
    range->samples++;
    return range;
}

void sample_log_free(SampleLog *log) {
    free(log->ranges);
    arena_free(&log->arena);
}
