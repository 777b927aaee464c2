// What every cmocka program includes: cmocka itself, a few assertions, and fixtures.
#ifndef EDGEWISE_TESTING_H
#define EDGEWISE_TESTING_H

// cmocka.h needs these four first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "corpus/case/arena.h"

// Fails the test and shows the message. Unlike cmocka's own, it is known not to return.
_Noreturn void test_fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
void test_contains_at(const char *file, int line, const char *text, const char *part, bool wanted);

#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define assert_contains(text, part) test_contains_at(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) test_contains_at(__FILE__, __LINE__, text, part, false)
// For a call that fills a Diagnostic when it fails: shows that message.
#define assert_ok(succeeded, diagnostic)                                                           \
    ((succeeded) ? (void)0 : test_fail("%s", (diagnostic)->message))

// In the table of tests, ARENA_TEST(f) gives f a fresh arena: `Arena *arena = *state;`.
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, test_set_up, test_tear_down)
int test_set_up(void **state);
int test_tear_down(void **state);

// Within an ARENA_TEST: a path in the test's own temporary folder, which is removed afterwards.
const char *test_path(void **state, const char *name);
// Writes that file, and returns its path.
const char *test_write(void **state, const char *name, const void *bytes, size_t length);

#endif
