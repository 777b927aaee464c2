// Cases for tests. Each function fails the test, with the diagnostic, instead of returning an
// error.
#ifndef EDGEWISE_TEST_CASES_H
#define EDGEWISE_TEST_CASES_H

#include "corpus/case/case.h"

// From JSON in which ` stands for ", to spare the backslashes.
Case test_case(Arena *arena, const char *json);
Case test_case_load(Arena *arena, const char *path);

// `return RESULT` on x, of the shape [1, 2, n]. In the first run x holds 1, 2, 3, 4. In the second,
// n is as given, and `second` lists the elements.
Case test_case_of_two_runs(Arena *arena, const char *dtype, const char *result, int n,
                           const char *second);

// Every case file under `folder`, such as "corpus", in a fixed order; there must be at least one.
Lines test_case_paths(Arena *arena, const char *folder);

#endif
