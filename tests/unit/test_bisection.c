// The search for a change, on every history of a few builds.
#include "harness/triage/bisection.h"
#include "tests/support/testing.h"

// A history has a letter for each build, the newest first: it passes, is wrong, refuses the case,
// calls it unsupported, or does not start.
static void try_build(Build *build, char letter) {
    Verdict verdict = letter == 'w'   ? VERDICT_WRONG_VALUE
                      : letter == 'e' ? VERDICT_ERROR
                      : letter == 'u' ? VERDICT_UNSUPPORTED
                                      : VERDICT_PASS;
    assert_false(build->tried);
    *build = (Build){.tried = true, letter == '-' ? "broken" : NULL, {verdict, "run", "bad"}};
}

static Change search(Arena *arena, const char *history, KnownEntry sought, int *tries) {
    int count = (int)strlen(history);
    Bisection bisection = {arena, count, ARENA_ARRAY(arena, Build, count), sought};
    *tries = 0;
    for (int at; (at = bisection_next(&bisection)) >= 0; ++*tries) {
        assert_in_range(at, 0, count - 1);
        try_build(&bisection.builds[at], history[at]);
    }
    return bisection_change(&bisection);
}

static void check_history(Arena *arena, const char *history) {
    int tries;
    Change change = search(arena, history, (KnownEntry){0}, &tries);
    int newest = (int)strcspn(history, "pw");
    if (!strchr(history, 'p') || !strchr(history, 'w')) {
        assert_int_equal(change.before, -1);
        assert_int_equal(change.after < 0, !history[newest]);
        assert_int_equal(tries, strlen(history));
        return;
    }
    assert_in_range(change.after, 0, change.before - 1);
    assert_int_equal(history[change.after], history[newest]);
    assert_int_equal(history[change.before], history[newest] == 'p' ? 'w' : 'p');
    assert_int_equal(change.after + 1 + strspn(history + change.after + 1, "-"), change.before);
}

static void every_change_is_found_and_is_as_narrow_as_it_gets(void **state) {
    enum { LONGEST = 8 };
    for (int length = 1, histories = 3; length <= LONGEST; length++, histories *= 3)
        for (int number = 0; number < histories; number++) {
            char history[LONGEST + 1] = {0};
            for (int at = 0, rest = number; at < length; at++, rest /= 3)
                history[at] = "pw-"[rest % 3];
            check_history(*state, history);
        }
}

static void one_change_among_a_hundred_takes_few_tries(void **state) {
    enum { COUNT = 100, MOST_TRIES = 15 };
    for (int before = 1; before < COUNT; before++) {
        char history[COUNT + 1] = {0};
        memset(history, 'p', COUNT);
        memset(history, 'w', (size_t)before);
        int tries;
        assert_int_equal(search(*state, history, (KnownEntry){0}, &tries).before, before);
        assert_in_range(tries, 2, MOST_TRIES);
    }
}

static void another_failure_is_skipped(void **state) {
    static const struct {
        const char *history;
        Verdict sought;
        Change change;
    } ROWS[] = {{"pppweeee", VERDICT_PASS, {2, 3}},    {"wweup", VERDICT_PASS, {1, 4}},
                {"wwee", VERDICT_PASS, {1, -1}},       {"ppuu", VERDICT_PASS, {1, -1}},
                {"epww", VERDICT_WRONG_VALUE, {1, 2}}, {"peew", VERDICT_WRONG_VALUE, {0, 3}},
                {"ee", VERDICT_WRONG_VALUE, {-1, -1}}};
    for (int i = 0; i < COUNT_OF(ROWS); i++) {
        KnownEntry sought = {
            .verdicts = ROWS[i].sought == VERDICT_PASS ? 0 : known_verdict_bit(ROWS[i].sought)};
        int tries;
        Change change = search(*state, ROWS[i].history, sought, &tries);
        assert_int_equal(change.after, ROWS[i].change.after);
        assert_int_equal(change.before, ROWS[i].change.before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_change_is_found_and_is_as_narrow_as_it_gets),
        ARENA_TEST(one_change_among_a_hundred_takes_few_tries),
        ARENA_TEST(another_failure_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
