// Drawing sizes and shapes.
#ifndef EDGEWISE_GENERATE_SIZES_H
#define EDGEWISE_GENERATE_SIZES_H

#include "generators/generate/builder.h"

// Later runs repeat these sizes with other data: to a tracing compiler, a new size may mean a
// compile.
enum { DISTINCT_RUNS = 4 };

// At most `room` in every run; often a size that the case has already.
Extent draw_size(Builder *builder, int64_t room);
// A size for one more axis of `form`.
Extent draw_size_beside(Builder *builder, const Form *form);
int draw_rank(Builder *builder, int least, int most);
Form draw_form(Builder *builder, int rank);
// A shape that fits `form`, and differs from it where it may.
Form draw_form_fitting(Builder *builder, Fit fit, const Form *form);
// From `low` to `high` in every run, and often at an end. Abandons if there is no such number.
Extent draw_between(Builder *builder, Extent low, Extent high);

#endif
