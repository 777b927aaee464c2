#include "tests/support/generating.h"

#include "corpus/case/case_file.h"
#include "oracles/compare.h"
#include "tests/support/testing.h"

GeneratorOptions test_options(GeneratorFlags flags) {
    GeneratorOptions options;
    Diagnostic diagnostic;
    assert_ok(generator_options_parse(&flags, &options, &diagnostic), &diagnostic);
    return options;
}

Generated test_generate(Arena *arena, const GeneratorOptions *options, uint64_t seed, int index) {
    Generated generated;
    Diagnostic diagnostic;
    assert_ok(generate_case(arena, options, seed, (uint64_t)index, &generated, &diagnostic),
              &diagnostic);
    return generated;
}

Expectation test_expect(Arena *arena, const Case *subject) {
    Expectation expectation;
    Diagnostic diagnostic;
    const char *objection = reference_expect(arena, subject, &expectation, &diagnostic)
                                ? expectation_inconclusive(subject, &expectation)
                                : diagnostic.message;
    if (!objection)
        objection = expectation_vague(arena, subject, &expectation);
    for (int run = 0; !objection && run < subject->run_count; run++) {
        Difference difference = compare_stored(arena, subject, &expectation, run);
        objection = difference.verdict == VERDICT_PASS ? NULL : difference.message;
    }
    if (objection)
        test_fail("%s\n%s", objection, case_encode(arena, subject));
    return expectation;
}

static void visit_expr(const Expr *expr, void (*visit)(void *, const Expr *), void *context) {
    if (expr && expr->kind == EXPR_CALL)
        visit(context, expr);
    for (int i = 0; expr && i < expr->count; i++)
        visit_expr(expr->children[i], visit, context);
}

void test_visit_calls(const Program *program, void (*visit)(void *, const Expr *), void *context) {
    for (int i = 0; i < program->statement_count; i++)
        visit_expr(program->statements[i].value, visit, context);
    for (int i = 0; i < program->output_count; i++)
        visit_expr(program->outputs[i], visit, context);
}
