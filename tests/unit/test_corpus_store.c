// Links among the seeds of an engine.
#include <unistd.h>

#include "corpus/case/files.h"
#include "harness/store/corpus_store.h"
#include "tests/support/testing.h"

static void a_link_gives_its_file_and_a_dead_one_is_refused(void **state) {
    const char *kept = test_path(state, "kept"), *seeds = test_path(state, "work/seeds");
    Diagnostic diagnostic;
    assert_ok(folder_make(kept, &diagnostic) && folder_make(seeds, &diagnostic), &diagnostic);
    test_write(state, "a.json", "{}", 2);
    assert_int_equal(symlink("../a.json", test_path(state, "kept/a.json")), 0);
    assert_ok(corpus_store_check(kept, &diagnostic) &&
                  corpus_store_link_all(seeds, kept, &diagnostic),
              &diagnostic);
    assert_int_equal(access(test_path(state, "work/seeds/a.json"), R_OK), 0);

    assert_int_equal(symlink("nowhere", test_path(state, "kept/more")), 0);
    assert_false(corpus_store_check(kept, &diagnostic));
    assert_contains(diagnostic.message, "more: cannot follow the link to nowhere");
    assert_false(corpus_store_add_all(seeds, kept, &diagnostic));
    assert_contains(diagnostic.message, "more: cannot follow the link to nowhere");
}

int main(void) {
    const struct CMUnitTest tests[] = {ARENA_TEST(a_link_gives_its_file_and_a_dead_one_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
