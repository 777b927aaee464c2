// docs/language.md against the operator table, and against PyTorch's list of Core ATen.
#include "corpus/case/files.h"
#include "corpus/case/pytorch_names.h"
#include "tests/support/operator_list.h"
#include "tests/support/testing.h"

static const char *manual(Arena *arena) {
    Text text = {arena};
    Diagnostic diagnostic;
    assert_ok(file_read("docs/language.md", 1 << 20, &text, &diagnostic), &diagnostic);
    return text_string(&text);
}

static void the_manual_lists_the_table(void **state) {
    if (!strstr(manual(*state), operator_list(*state)))
        test_fail("docs/language.md is out of date: run `make operator-list`");
}

static bool has_row(const Schema *schema) {
    bool in_place;
    unsigned spellings;
    FOR_EACH_OVERLOAD (op, schema_rows(schema, &in_place, &spellings)) {
        bool takes_required = OPS[op].forms & spellings;
        for (int at = 0; at < schema->count; at++)
            takes_required &= schema->arguments[at].fallback || schema->arguments[at].takes_none ||
                              schema_slot(schema, at, (OpId)op) >= 0;
        if (takes_required)
            return true;
    }
    return false;
}

static void each_core_operator_is_there_or_is_named_as_left_out(void **state) {
    const char *left_out = strstr(manual(*state), "## What is left out");
    assert_non_null(left_out);
    int core = 0, wrong = 0;
    for (const Schema *schema = schema_first(*state, NULL); schema;
         schema = schema_next(*state, schema, NULL)) {
        bool is_named = strstr(left_out, arena_printf(*state, "`aten.%s`", schema->name));
        core += schema->is_core;
        if (schema->is_core && has_row(schema) == is_named && ++wrong)
            print_error("aten.%s.%s is %s\n", schema->name, schema->overload,
                        is_named ? "there" : "missing");
    }
    assert_true(core > 180);
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_manual_lists_the_table),
        ARENA_TEST(each_core_operator_is_there_or_is_named_as_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
