// The assertions and fixtures of testing.h.
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/files.h"

typedef struct {
    Arena arena;  // first, so that a test may take the state for its arena
    char *folder; // made on first use
} Fixture;

void test_fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void test_contains_at(const char *file, int line, const char *text, const char *part, bool wanted) {
    if (!text || (strstr(text, part) != NULL) != wanted)
        test_fail_at(file, line, "%s \"%s\" in:\n%s", wanted ? "no" : "unwanted", part,
                     text ? text : "(null)");
}

int test_set_up(void **state) {
    *state = calloc(1, sizeof(Fixture));
    return *state ? 0 : -1;
}

int test_tear_down(void **state) {
    Fixture *fixture = *state;
    int failed = fixture->folder && !folder_remove(fixture->folder, &(Diagnostic){0});
    arena_free(&fixture->arena);
    free(fixture);
    return failed;
}

const char *test_path(void **state, const char *name) {
    Fixture *fixture = *state;
    if (!fixture->folder) {
        const char *root = getenv("TMPDIR");
        fixture->folder =
            mkdtemp(arena_printf(&fixture->arena, "%s/edgewise-test-XXXXXX", root ? root : "/tmp"));
        if (!fixture->folder)
            test_fail("cannot make a temporary folder");
    }
    return arena_printf(&fixture->arena, "%s/%s", fixture->folder, name);
}

const char *test_write(void **state, const char *name, const void *bytes, size_t length) {
    const char *path = test_path(state, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        test_fail("cannot open %s", path);
    size_t written = fwrite(bytes, 1, length, file);
    if (fclose(file) != 0 || written != length)
        test_fail("cannot write %s", path);
    return path;
}
