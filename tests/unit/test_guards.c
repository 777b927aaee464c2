// Guard pages, canaries and poison, against programs whose one kernel has been spoilt on purpose.
#include <signal.h>

#include "backends/cpu/pool.h"
#include "tests/support/cases.h"
#include "tests/support/compiling.h"
#include "tests/support/testing.h"

// The last elements equal the two poisons, so that leaving them unwritten could match by luck.
static Case copying_case(Arena *arena, const char *program, const Layout *layout) {
    Case subject = test_case(
        arena, arena_printf(arena,
                            "{`edgewise`: 1, `inputs`: [`x: uint8[n]`], `program`: [%s], `runs`: ["
                            "{`inputs`: {`x`: {`shape`: [3], `data`: [1, 2, 165]}}},"
                            "{`inputs`: {`x`: {`shape`: [3], `data`: [1, 2, 90]}}},"
                            "{`inputs`: {`x`: {`shape`: [0], `data`: []}}}]}",
                            program));
    subject.program.inputs[0].layout = layout;
    return subject;
}

static Kernel *only_kernel(const Compilation *compilation) {
    const Loops *loops = compilation->loops;
    return loops->steps[loops->step_count - 1].kernel;
}

static bool shift(const Compilation *compilation, Term **access, int by) {
    Terms *terms = compilation->loops->terms;
    Term *position = term_with(terms, FN_ADD, (*access)->args[0], by);
    *access = term_rebuilt(terms, *access, (Term *[MAX_TERM_ARGS]){position});
    return true;
}

static bool read_next(Compilation *compilation) {
    return shift(compilation, &only_kernel(compilation)->body.lines->value, 1);
}

static bool read_previous(Compilation *compilation) {
    return shift(compilation, &only_kernel(compilation)->body.lines->value, -1);
}

static bool write_next(Compilation *compilation) {
    return shift(compilation, &only_kernel(compilation)->body.lines->target, 1);
}

static bool write_previous(Compilation *compilation) {
    return shift(compilation, &only_kernel(compilation)->body.lines->target, -1);
}

static bool skip_last(Compilation *compilation) {
    Term **extent = only_kernel(compilation)->extents;
    *extent = term_with(compilation->loops->terms, FN_SUB, *extent, 1);
    return true;
}

static bool run_at_least_once(Compilation *compilation) {
    Term **extent = only_kernel(compilation)->extents;
    *extent = term_with(compilation->loops->terms, FN_MAX, *extent, 1);
    return true;
}

typedef bool Spoiler(Compilation *compilation);

static int signal_with(Arena *arena, Spoiler *spoiler, int run) {
    Case subject = copying_case(arena, "`return x.clone()`", NULL);
    Job job = test_job(arena, &subject);
    return test_signal_of_run(&job, &(ExtraPass){STAGE_LOWER, spoiler}, run);
}

static void assert_fails(Arena *arena, Case subject, Spoiler *spoiler, Verdict verdict,
                         const char *message) {
    for (int run = 0; run < 2; run++) {
        Job job = test_job(arena, &subject);
        RunResult result;
        assert_true(test_compile_and_run(&job, NULL, run, &result));
        assert_false(test_compile_and_run(&job, &(ExtraPass){STAGE_LOWER, spoiler}, run, &result));
        assert_int_equal(job.verdict, verdict);
        assert_contains(job.message, message);
    }
}

static void a_guard_page_stops_an_access_on_either_side(void **state) {
    assert_int_equal(signal_with(*state, read_next, 0), SIGSEGV);
    assert_int_equal(signal_with(*state, read_previous, 0), SIGSEGV);
    assert_int_equal(signal_with(*state, write_next, 0), SIGSEGV);
}

static void an_empty_buffer_cannot_be_touched(void **state) {
    assert_int_equal(signal_with(*state, run_at_least_once, 0), 0);
    assert_int_equal(signal_with(*state, run_at_least_once, 2), SIGSEGV);
}

static void a_canary_catches_a_write_below_a_buffer(void **state) {
    assert_fails(*state, copying_case(*state, "`return x.clone()`", NULL), write_previous,
                 VERDICT_CRASH, "a write outside");
}

static void the_gaps_and_the_offset_of_an_input_are_outside_it(void **state) {
    static const Layout LAYOUTS[] = {{.steps = {2}, .offset = 1}, {.steps = {1}, .offset = 4}};
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++) {
        assert_fails(*state, copying_case(*state, "`return x.clone()`", &LAYOUTS[i]), read_previous,
                     VERDICT_CRASH, "a read outside");
        assert_fails(*state, copying_case(*state, "`return x.zero_()`", &LAYOUTS[i]),
                     write_previous, VERDICT_CRASH, "a write outside");
    }
}

static void an_unwritten_element_cannot_match_by_luck(void **state) {
    assert_fails(*state, copying_case(*state, "`return x.clone()`", NULL), skip_last,
                 VERDICT_WRONG_VALUE, "never written");
}

static void buffers_beyond_the_guarded_ones_have_canaries(void **state) {
    enum { COUNT = 5 * POOL_MAX_GUARDED }; // more than a process could map with guard pages
    Pool pool = {0};
    Lease *leases = ARENA_ARRAY(*state, Lease, COUNT);
    for (int i = 0; i < COUNT; i++)
        leases[i] = pool_take(&pool, 8, GUARD_ABOVE, 0xee);
    leases[COUNT - 1].bytes[8] = 0;
    leases[COUNT - 2].bytes[-1] = 0;
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(pool_give_back(&pool, &leases[i]), i < COUNT - 2);
    pool_free(&pool);
    assert_int_equal(pool.guarded_count, 0);
}

static void a_reused_buffer_is_poisoned_again(void **state) {
    (void)state;
    Pool pool = {0};
    Lease lease = pool_take(&pool, 5000, GUARD_BELOW, 1);
    unsigned char *first = lease.bytes;
    first[4999] = 7;
    assert_true(pool_give_back(&pool, &lease));
    lease = pool_take(&pool, 5000, GUARD_BELOW, 1);
    assert_ptr_equal(lease.bytes, first);
    assert_int_equal(first[4999], 1);
    assert_true(pool_give_back(&pool, &lease));
    pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_guard_page_stops_an_access_on_either_side),
        ARENA_TEST(an_empty_buffer_cannot_be_touched),
        ARENA_TEST(a_canary_catches_a_write_below_a_buffer),
        ARENA_TEST(the_gaps_and_the_offset_of_an_input_are_outside_it),
        ARENA_TEST(an_unwritten_element_cannot_match_by_luck),
        ARENA_TEST(buffers_beyond_the_guarded_ones_have_canaries),
        cmocka_unit_test(a_reused_buffer_is_poisoned_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
