// Cases for tests. Each function fails the test, with the diagnostic, instead of returning an
// error.
#ifndef EDGEWISE_TEST_CASES_H
#define EDGEWISE_TEST_CASES_H

#include "corpus/case/case.h"

// From JSON in which ` stands for ", to spare the backslashes.
Case test_case(Arena *arena, const char *json);
Case test_case_load(Arena *arena, const char *path);

// Every case file under `folder`, such as "corpus", in a fixed order; there must be at least one.
Lines test_case_paths(Arena *arena, const char *folder);

#endif
