// The files of corpus/operators/, and the composites that they define.
#include "corpus/case/printer.h"
#include "corpus/library/parse_body.h"
#include "generators/generate.h"
#include "tests/support/testing.h"

// A mistake in a body aborts with its place.
static void every_function_parses_and_has_a_name_of_its_own(void **state) {
    (void)state;
    int count;
    Routine *routines = library_routines(&count);
    for (Routine *routine = routines; routine < routines + count; routine++) {
        assert_true(routine_parsed(routine)->body->count > 0);
        if (!routine->decorator && (builtin_named(routine->name) ||
                                    library_function(routine->name, routine->file) != routine))
            test_fail("%s defines %s, which is taken", routine->file, routine->name);
    }
}

static bool calls(const Expr *expr, OpId op) {
    bool found = expr && expr_is_call(expr, op);
    for (int i = 0; expr && !found && i < expr->count; i++)
        found = calls(expr->children[i], op);
    return found;
}

static void each_composite_is_generated_alone_and_read_back_as_itself(void **state) {
    for (OpId op = (OpId)PRIMITIVE_COUNT; (int)op < op_count(); op++) {
        GeneratorOptions options = {.steps = 1};
        for (int other = 0; other < op_count(); other++)
            options.skip_op[other] = other != (int)op && OPS[other].group != GROUP_SCALAR;
        for (int index = 0; OPS[op].recipe.weight && index < 8; index++, arena_reset(*state)) {
            Generated generated;
            Diagnostic diagnostic;
            if (!generate_case(*state, &options, 1, (uint64_t)index, &generated, &diagnostic))
                test_fail("%s of %s cannot be generated alone", OPS[op].name, OPS[op].body->file);
            Program *program = &generated.subject.program, again;
            Source printed = program_print(*state, program);
            assert_ok(program_parse(*state, &printed, &again, &diagnostic), &diagnostic);
            bool found = false;
            for (int i = 0; i < again.statement_count; i++)
                found |= calls(again.statements[i].value, op);
            if (!found)
                test_fail("%s of %s is read back as another overload", OPS[op].name,
                          OPS[op].body->file);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_function_parses_and_has_a_name_of_its_own),
        ARENA_TEST(each_composite_is_generated_alone_and_read_back_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
