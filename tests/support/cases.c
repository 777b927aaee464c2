// The case helpers of cases.h.
#include "tests/support/cases.h"

#include <glob.h>
#include <string.h>

#include "corpus/case/case_file.h"
#include "tests/support/testing.h"

Case test_case(Arena *arena, const char *json) {
    char *text = arena_string(arena, json, strlen(json));
    for (char *at = strchr(text, '`'); at; at = strchr(at, '`'))
        *at = '"';
    Case subject;
    Diagnostic diagnostic;
    assert_ok(case_decode(arena, text, strlen(text), &subject, &diagnostic), &diagnostic);
    return subject;
}

Case test_case_load(Arena *arena, const char *path) {
    Case subject;
    Diagnostic diagnostic;
    assert_ok(case_load(arena, path, &subject, &diagnostic), &diagnostic);
    return subject;
}

Case test_case_of_two_runs(Arena *arena, const char *dtype, const char *result, int n,
                           const char *second) {
    const char *json = arena_printf(
        arena,
        "{`edgewise`: 1, `inputs`: [`x: %s[1, 2, n]`], `program`: [`return %s`], `runs`: ["
        "{`inputs`: {`x`: {`shape`: [1, 2, 2], `data`: [1, 2, 3, 4]}}},"
        "{`inputs`: {`x`: {`shape`: [1, 2, %d], `data`: [%s]}}}]}",
        dtype, result, n, second);
    return test_case(arena, json);
}

Lines test_case_paths(Arena *arena, const char *folder) {
    glob_t found;
    const char *pattern = arena_printf(arena, "%s/{,*/,*/*/}*.json{,.gz}", folder);
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        test_fail("no cases under %s", folder);
    Lines paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++)
        ARENA_PUSH(arena, paths.lines, paths.count, arena_printf(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}
