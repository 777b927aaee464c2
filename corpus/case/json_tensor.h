// A tensor's elements as JSON, both ways.
#ifndef EDGEWISE_JSON_TENSOR_H
#define EDGEWISE_JSON_TENSOR_H

#include "corpus/case/json.h"
#include "corpus/case/tensor.h"

// The number or quoted integer at `source`, if it is an integer beyond doubt. Returns NULL, or what
// is wrong with it, worded to follow the number.
const char *json_read_integer(const char *source, int64_t *value);

// Gives `tensor`, whose dtype and shape are set, the elements at `source`: a flat array, nested
// arrays, or a bare scalar for rank 0. `source` has passed the syntax check.
// With `any_bools`, true and false may stand for 1 and 0 in every dtype.
bool json_read_data(Arena *arena, const char *source, bool any_bools, const JsonPath *path,
                    Tensor *tensor, Diagnostic *diagnostic);

// Appends a flat array.
void json_print_data(Text *text, const Tensor *tensor);

// In quotes where a reader that uses doubles would lose digits.
void json_print_integer(Text *text, int64_t value);

#endif
