// Inputs that share their memory in some runs.
#include "corpus/case/aliases.h"
#include "corpus/case/case_file.h"
#include "generators/mutate.h"
#include "generators/reduce.h"
#include "generators/reduce/draft.h"
#include "generators/variants.h"
#include "oracles/compare.h"
#include "oracles/estimate.h"
#include "reports/traits.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static const char STORED[] = "corpus/language/aliased-inputs.json";

// a, b and c are alike; each of the others differs from them in one way.
static const char *case_text(Arena *arena, const char *program, const char *aliases) {
    char *text = (char *)arena_printf(
        arena,
        "{`edgewise`: 1, `inputs`: [`a: int8[2]`, `b: int8[2]`, `c: int8[2]`, `fixed: int8[2]`,"
        " `wide: int16[2]`, `one: int8[1]`, `gaps: int8[2]`, `other: int8[2]`],"
        " `constants`: [`fixed`], `layouts`: {`gaps`: {`steps`: [2]}}, `program`: [%s],"
        " `runs`: [{`aliases`: %s, `inputs`: {`a`: {`shape`: [2], `data`: [1, 2]},"
        " `b`: {`shape`: [2], `data`: [1, 2]}, `c`: {`shape`: [2], `data`: [1, 2]},"
        " `fixed`: {`shape`: [2], `data`: [1, 2]}, `wide`: {`shape`: [2], `data`: [1, 2]},"
        " `one`: {`shape`: [1], `data`: [1]}, `gaps`: {`shape`: [2], `data`: [1, 2]},"
        " `other`: {`shape`: [2], `data`: [1, 3]}}}]}",
        program, aliases);
    for (char *at = text; (at = strchr(at, '`'));)
        *at = '"';
    return text;
}

static void what_cannot_share_memory_is_refused(void **state) {
    static const char *const REFUSALS[][2] = {
        {"[]", "runs[0].aliases: must be an object"},
        {"{`b`: 0}", "runs[0].aliases.b: must be an earlier input"},
        {"{`q`: `a`}", "\"q\" is not a declared input"},
        {"{`b`: `q`}", "\"q\" is not a declared input"},
        {"{`b`: `a[1:]`}", "the only view that an input can be is [...]"},
        {"{`b`: `b`}", "an alias of itself"},
        {"{`b`: `a`, `a`: `b`}", "aliases.a: b is declared later"},
        {"{`fixed`: `a`}", "a constant"},
        {"{`other`: `fixed`}", "a constant"},
        {"{`wide`: `a`}", "their dtypes differ"},
        {"{`one`: `a`}", "their shapes differ"},
        {"{`gaps`: `a[...]`}", "their layouts differ"},
        {"{`other`: `a`}", "aliases.other: cannot share memory with a: their data differ"},
    };
    for (int i = 0; i < COUNT_OF(REFUSALS); i++) {
        const char *text = case_text(*state, "`return a`", REFUSALS[i][0]);
        Diagnostic diagnostic;
        assert_false(case_decode(*state, text, strlen(text), &(Case){0}, &diagnostic));
        assert_contains(diagnostic.message, REFUSALS[i][1]);
    }
}

static void aliases_survive_writing(void **state) {
    Case stored = test_case_load(*state, STORED);
    const char *text = case_encode(*state, &stored);
    assert_contains(text, "\"aliases\": {\"y\": \"x[...]\", \"z\": \"y\"}");
    Case none = test_case(*state, case_text(*state, "`return a`", "{}"));
    assert_lacks(case_encode(*state, &none), "aliases");
}

static void assert_inlining_changes_nothing(Arena *arena, const Case *subject) {
    Expectation expectation, own;
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, subject, &expectation, &diagnostic), &diagnostic);
    for (int run = 0; run < subject->run_count; run++) {
        Case inlined = aliases_inlined(arena, subject, run);
        assert_false(case_has_aliases(&inlined));
        assert_ok(reference_expect(arena, &inlined, &own, &diagnostic), &diagnostic);
        RunResult result = expectation_result(arena, &inlined, &own.runs[0]);
        result = aliases_restored(arena, &subject->program, &subject->runs[run], &result);
        assert_int_equal(compare_result(arena, subject, &expectation, run, &result).verdict,
                         VERDICT_PASS);
    }
}

static void only_the_same_tensor_changes_shape_along(void **state) {
    Case subject = test_case(*state, case_text(*state, "`a.unsqueeze_(0)`, `c += 1`, `return b`",
                                               "{`b`: `a`, `c`: `a[...]`}"));
    Expectation expectation;
    assert_true(reference_expect(*state, &subject, &expectation, &(Diagnostic){0}));
    const Expected *after = expectation.runs[0].inputs_after;
    assert_int_equal(after[1].tensor.shape.rank, 2);
    assert_int_equal(after[2].tensor.shape.rank, 1);
    assert_int_equal(tensor_int(&after[0].tensor, 1), 3);
    assert_inlining_changes_nothing(*state, &subject);
}

static void the_second_oracle_knows_of_aliases(void **state) {
    Case subject = test_case_load(*state, STORED);
    Evaluation evaluation = {{*state}};
    RunExpectation found;
    assert_int_equal(estimate_run(&evaluation, &subject.program, &subject.runs[1], &found),
                     STATUS_OK);
    assert_true(tensor_identical(&found.outputs[1].tensor, &subject.runs[1].outputs[1]));
}

// Whether a compiler that takes every input for distinct would be caught.
static bool aliases_matter(Arena *arena, const Case *subject, const Expectation *expectation) {
    Case distinct = draft_of(arena, subject);
    for (int run = 0; run < distinct.run_count; run++)
        distinct.runs[run].aliases = NULL;
    Expectation wrong;
    if (!reference_expect(arena, &distinct, &wrong, &(Diagnostic){0}) ||
        expectation_inconclusive(&distinct, &wrong))
        return false;
    for (int run = 0; run < distinct.run_count; run++) {
        RunResult result = expectation_result(arena, &distinct, &wrong.runs[run]);
        if (compare_result(arena, subject, expectation, run, &result).verdict != VERDICT_PASS)
            return true;
    }
    return false;
}

static void assert_sound(Arena *arena, const Case *subject) {
    Case loaded;
    Diagnostic diagnostic;
    const char *text = case_encode(arena, subject);
    assert_ok(case_decode(arena, text, strlen(text), &loaded, &diagnostic), &diagnostic);
    test_expect(arena, &loaded);
    assert_inlining_changes_nothing(arena, &loaded);
}

static void some_generated_cases_alias_in_some_runs(void **state) {
    GeneratorOptions options = test_options((GeneratorFlags){.profile = "mutation"});
    int aliased = 0, telling = 0;
    for (int index = 0; index < 1500; index++) {
        arena_reset(*state);
        Generated generated = test_generate(*state, &options, 1, index);
        const Case *subject = &generated.subject;
        if (!case_has_aliases(subject))
            continue;
        aliased++;
        telling += aliases_matter(*state, subject, &generated.expectation);
        assert_sound(*state, subject);
        assert_false(subject->runs[0].aliases && subject->runs[subject->run_count - 1].aliases);
        options.skip_aliases = true;
        generated = test_generate(*state, &options, 1, index);
        assert_false(case_has_aliases(&generated.subject));
        options.skip_aliases = false;
    }
    assert_in_range(aliased, 10, 120);
    assert_true(2 * telling > aliased);
}

static void most_mutants_of_an_aliased_case_have_aliases(void **state) {
    GeneratorOptions options = {0};
    Case parent = test_case_load(*state, STORED);
    Random random = random_seeded(1, 0);
    int aliased = 0;
    for (int i = 0; i < 100; i++) {
        Generated mutant;
        if (!mutate_case(*state, &random, &(Lineage){&parent, &parent, &options},
                         mutation_draw(&random), &mutant))
            continue;
        aliased += case_has_aliases(&mutant.subject);
        assert_sound(*state, &mutant.subject);
    }
    assert_true(aliased > 50);
}

static ReduceAnswer needs_aliases(void *context, Arena *scratch, const Case *candidate,
                                  const Expectation *expectation, ReduceStep step) {
    (void)context, (void)step;
    assert_sound(scratch, candidate);
    return aliases_matter(scratch, candidate, expectation) ? REDUCE_KEEP : REDUCE_REJECT;
}

static ReduceAnswer needs_a_product(void *context, Arena *scratch, const Case *candidate,
                                    const Expectation *expectation, ReduceStep step) {
    (void)context, (void)expectation, (void)step;
    return traits_present(scratch, candidate).ops[OP_MUL] ? REDUCE_KEEP : REDUCE_REJECT;
}

static void the_reducer_keeps_an_alias_only_if_it_is_needed(void **state) {
    Case stored = test_case_load(*state, STORED);
    Case reduced = reduce_case(*state, &stored, needs_aliases, NULL);
    assert_int_equal(reduced.run_count, 1);
    assert_int_equal(reduced.program.input_count, 2);
    assert_int_equal(reduced.program.statement_count + reduced.program.output_count, 2);
    assert_int_equal(run_alias(reduced.runs, 1).kind, ALIAS_SAME);
    Traits traits = traits_essential(*state, &reduced);
    assert_contains(traits_text(*state, &traits), "aliased)");

    stored.runs += 3;
    stored.run_count = 1;
    reduced = reduce_case(*state, &stored, needs_a_product, NULL);
    assert_false(case_has_aliases(&reduced));
}

static void the_aliases_of_a_dropped_input_stay_together(void **state) {
    Case subject = test_case(*state, case_text(*state, "`return c`", "{`b`: `a`, `c`: `a[...]`}"));
    draft_remove_input(&subject, 0);
    assert_string_equal(aliases_comments(*state, &subject), "# in run 1, c is b[...]\n");
}

static void a_variant_with_other_data_keeps_its_aliases(void **state) {
    Case stored = test_case_load(*state, STORED);
    Refilling refilling = {DTYPE_FLOAT32, 4, (const double[]){2, 3, 5, 7}, 2, stored.run_count};
    Variant variant;
    assert_true(variant_refilled(*state, &stored, &refilling, &variant));
    assert_string_equal(aliases_comments(*state, &variant.subject),
                        "# in run 2, x1 is x0\n# in run 3, x1 is x0\n"
                        "# in run 4, x1 is x0[...]\n# in run 4, x3 is x1\n");
    assert_sound(*state, &variant.subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(what_cannot_share_memory_is_refused),
        ARENA_TEST(aliases_survive_writing),
        ARENA_TEST(only_the_same_tensor_changes_shape_along),
        ARENA_TEST(the_second_oracle_knows_of_aliases),
        ARENA_TEST(some_generated_cases_alias_in_some_runs),
        ARENA_TEST(most_mutants_of_an_aliased_case_have_aliases),
        ARENA_TEST(the_reducer_keeps_an_alias_only_if_it_is_needed),
        ARENA_TEST(the_aliases_of_a_dropped_input_stay_together),
        ARENA_TEST(a_variant_with_other_data_keeps_its_aliases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
