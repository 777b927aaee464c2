// Reading and replacing whole files.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "tests/support/testing.h"

static const char *contents(void **state, const char *path) {
    Text text = {*state};
    Diagnostic diagnostic;
    assert_ok(file_read(path, 100, &text, &diagnostic), &diagnostic);
    return text_string(&text);
}

static void replace(const char *path) {
    Diagnostic diagnostic;
    assert_ok(file_replace(path, "new", 3, &diagnostic), &diagnostic);
}

static void replacing_keeps_permissions_and_follows_links(void **state) {
    const char *file = test_write(state, "file", "old", 3), *link = test_path(state, "link");
    assert_int_equal(chmod(file, 0640), 0);
    assert_int_equal(symlink("file", link), 0);
    replace(link);
    struct stat status;
    assert_int_equal(lstat(file, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_string_equal(contents(state, file), "new");

    assert_int_equal(unlink(file), 0);
    replace(link);
    assert_string_equal(contents(state, file), "new");
}

static void a_pipe_is_written_to_and_stays_a_pipe(void **state) {
    const char *path = test_path(state, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    int end = open(path, O_RDONLY | O_NONBLOCK);
    replace(path);
    char got[8] = {0};
    assert_int_equal(read(end, got, sizeof got), 3);
    assert_string_equal(got, "new");
    close(end);
}

static void failures_name_the_path_and_the_cause(void **state) {
    const char *file = test_write(state, "file", "12345", 5);
    Text text = {*state};
    Diagnostic diagnostic;
    assert_false(file_read(file, 4, &text, &diagnostic));
    assert_contains(diagnostic.message, "file: the file is too large");
    assert_false(file_read(test_path(state, "absent"), 4, &text, &diagnostic));
    assert_contains(diagnostic.message, "absent: cannot read: No such file");
    assert_false(file_replace(test_path(state, "absent/file"), "", 0, &diagnostic));
    assert_contains(diagnostic.message, "absent/file: cannot write");
    assert_false(folder_make(file, &diagnostic));
    assert_contains(diagnostic.message, "Not a directory");
}

static void folders_are_made_with_their_parents(void **state) {
    Diagnostic diagnostic;
    for (int again = 0; again < 2; again++)
        assert_ok(folder_make(test_path(state, "a/b//c/"), &diagnostic), &diagnostic);
    replace(test_path(state, "a/b/c/file"));
}

static void a_durable_write_keeps_the_mode_and_leaves_no_draft(void **state) {
    const char *file = test_path(state, "file"), *link = test_path(state, "link");
    Diagnostic diagnostic;
    assert_ok(durable_write(file, "old", 3, &diagnostic), &diagnostic);
    assert_int_equal(chmod(file, 0640), 0);
    assert_int_equal(symlink("file", link), 0);
    assert_ok(durable_write(link, "new", 3, &diagnostic), &diagnostic);
    assert_string_equal(contents(state, file), "new");
    struct stat status;
    assert_int_equal(lstat(file, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(status.st_nlink, 1);
    assert_false(durable_write(test_path(state, "absent/file"), "", 0, &diagnostic));
    assert_contains(diagnostic.message, "absent/file: cannot write: No such file");
}

static void a_sweep_takes_only_drafts(void **state) {
    const char *draft = test_write(state, ".edgewise-1-0", "{", 1),
               *file = test_write(state, ".other", "kept", 4);
    durable_sweep(test_path(state, "."));
    assert_int_equal(access(draft, F_OK), -1);
    assert_string_equal(contents(state, file), "kept");
}

static void removing_a_folder_spares_what_its_links_lead_to(void **state) {
    Diagnostic diagnostic;
    assert_ok(folder_make(test_path(state, "a/b"), &diagnostic), &diagnostic);
    const char *outside = test_write(state, "outside", "kept", 4);
    assert_int_equal(symlink("../..", test_path(state, "a/b/link")), 0);
    for (int again = 0; again < 2; again++)
        assert_ok(folder_remove(test_path(state, "a"), &diagnostic), &diagnostic);
    assert_int_equal(access(test_path(state, "a"), F_OK), -1);
    assert_string_equal(contents(state, outside), "kept");
    assert_false(folder_remove(test_path(state, "outside/a"), &diagnostic));
    assert_contains(diagnostic.message, "outside/a: cannot remove");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(replacing_keeps_permissions_and_follows_links),
        ARENA_TEST(a_pipe_is_written_to_and_stays_a_pipe),
        ARENA_TEST(failures_name_the_path_and_the_cause),
        ARENA_TEST(folders_are_made_with_their_parents),
        ARENA_TEST(a_durable_write_keeps_the_mode_and_leaves_no_draft),
        ARENA_TEST(a_sweep_takes_only_drafts),
        ARENA_TEST(removing_a_folder_spares_what_its_links_lead_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
