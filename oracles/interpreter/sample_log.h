// What the samples have made of each float that a run stores. Floats are told apart by their order
// in their statement. A body that looks at intervals may take another course in each evaluation;
// the rest of that statement then has no ranges.
#ifndef EDGEWISE_SAMPLE_LOG_H
#define EDGEWISE_SAMPLE_LOG_H

#include <stdint.h>

#include "corpus/case/arena.h"

typedef struct {
    double least, most; // of the samples
    uint32_t course;    // hashes the places that the statement has stored to so far
    int samples;
} Range;

// Start with zeros, and end with sample_log_free.
typedef struct {
    int samples;   // the evaluations that are done; the first lays out the ranges
    Range *ranges; // of all statements
    int64_t count, capacity;
    int64_t *ends; // of each statement's ranges
    int end_count;
    Arena arena;

    int statement; // counts those begun in this evaluation
    int64_t next;
    uint64_t course;
} SampleLog;

void sample_log_begin_statement(SampleLog *log);
void sample_log_end_sample(SampleLog *log);
// The range of the next float. NULL if some earlier sample has taken another course.
Range *sample_log_next(SampleLog *log, uint64_t place);
void sample_log_free(SampleLog *log);

#endif
