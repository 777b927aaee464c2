// The tensor that came out wrong, beside what was expected: as text, ready to be shown.
#ifndef EDGEWISE_CONTRAST_H
#define EDGEWISE_CONTRAST_H

#include "oracles/reference.h"
#include "reports/document.h"

enum { CONTRAST_ELEMENTS = 128 };

typedef struct {
    const char *type;   // "float32[2, 3]"
    int64_t count;      // of all its elements
    int64_t row_length; // of its last axis
    Lines elements;     // up to CONTRAST_ELEMENTS, in row-major order
} ContrastSide;

typedef struct {
    int run;            // from 0
    const char *tensor; // "output 1", "x0 afterwards"
    int64_t first;      // the position of the first element that is kept
    ContrastSide expected, got;
    bool wrong[CONTRAST_ELEMENTS]; // none is marked where the shape or the dtype is what differs
} Contrast;

// NULL if the result of this conclusive run is right, or has the wrong number of outputs.
const Contrast *contrast_make(Arena *arena, const Case *subject, const Expectation *expectation,
                              int run, const RunResult *result);

void contrast_write(cJSON *object, const Contrast *contrast);
// NULL unless `object` is one.
const Contrast *contrast_read(Arena *arena, const cJSON *object);

// The elements of a tensor from `first` on.
ContrastSide contrast_side(Arena *arena, const Tensor *tensor, int64_t first);

#endif
