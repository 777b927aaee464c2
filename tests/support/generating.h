// Generated cases for tests.
#ifndef EDGEWISE_TEST_GENERATING_H
#define EDGEWISE_TEST_GENERATING_H

#include "generators/generate.h"

// Each fails the test, with the diagnostic, instead of returning an error.
GeneratorOptions test_options(GeneratorFlags flags);
Generated test_generate(Arena *arena, const GeneratorOptions *options, uint64_t seed, int index);

// Fails the test, showing the case, unless the reference finds it valid and conclusive, and agrees
// with the outputs that it stores.
Expectation test_expect(Arena *arena, const Case *subject);

// Shows every call of a program to `visit`, those inside arguments too.
void test_visit_calls(const Program *program, void (*visit)(void *, const Expr *), void *context);

#endif
