// Sizes and shapes across all the runs of a case at once.
#ifndef EDGEWISE_FORM_H
#define EDGEWISE_FORM_H

#include "generators/options.h"

enum { MAX_RUNS = MOST_GENERATED_RUNS };

#define FOR_EACH_RUN(run) for (int(run) = 0; (run) < MAX_RUNS; (run)++)

// An integer per run. Slots beyond the case's runs repeat the first, so no loop needs their number.
typedef struct {
    int64_t in[MAX_RUNS];
} Extent;

typedef struct {
    int rank;
    Extent dims[MAX_RANK];
} Form;

Extent extent_constant(int64_t value);
// Makes the slots from `runs` on repeat the first.
Extent extent_settled(Extent extent, int runs);
// scale * extent + offset
Extent extent_affine(Extent extent, int64_t scale, int64_t offset);
Extent extent_difference(Extent a, Extent b);
Extent extent_product(Extent a, Extent b);
Extent extent_lesser(Extent a, Extent b);
int64_t extent_least(Extent extent);
int64_t extent_most(Extent extent);
bool extent_equal(Extent a, Extent b);

static inline bool extent_is_constant(Extent extent) {
    return extent_least(extent) == extent_most(extent);
}

static inline bool extent_is(Extent extent, int64_t value) {
    return extent_equal(extent, extent_constant(value));
}

Extent form_count(const Form *form);
Shape form_shape(const Form *form, int run);
bool form_is_static(const Form *form);
// The axes from `first` on, `count` of them.
Form form_part(const Form *form, int first, int count);
void form_insert(Form *form, int axis, Extent size);
void form_remove(Form *form, int axis);

typedef enum {
    FIT_EXACT,     // the same shape
    FIT_INTO,      // expands to it
    FIT_BROADCAST, // broadcasts with it
} Fit;

// Whether `form` fits `other` in every run.
bool form_fits(const Form *form, Fit fit, const Form *other);
// No less than the elements of the two broadcast together, in any run.
int64_t form_broadcast_count(const Form *a, const Form *b);

#endif
