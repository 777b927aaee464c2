// What the mutator makes: valid cases, each changed in the way that its mutation names.
#include <string.h>

#include "corpus/case/case_file.h"
#include "generators/mutate.h"
#include "oracles/survey.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { LINES = 30, GENERATIONS = 50, DRAWS = 200 };

static const GeneratorOptions EVERYTHING = {0};

// Through its file, as an engine has it; the reference must agree with what the mutator stored.
static Case reread(Arena *arena, const Case *mutant) {
    const char *file = case_encode(arena, mutant);
    Case subject;
    Diagnostic diagnostic;
    if (!case_decode(arena, file, strlen(file), &subject, &diagnostic))
        test_fail("%s\n%s", diagnostic.message, file);
    test_expect(arena, &subject);
    return subject;
}

static void mutants_of_mutants_stay_valid_and_small(void **state) {
    Arena *arena = *state;
    Random random = random_seeded(1, 0);
    int made[MUTATION_COUNT] = {0}, tried[MUTATION_COUNT] = {0};
    for (int line = 0; line < LINES; line++, arena_reset(arena)) {
        Case parent = test_generate(arena, &EVERYTHING, 2, line).subject;
        Case donor = test_generate(arena, &EVERYTHING, 3, line).subject;
        for (int generation = 0; generation < GENERATIONS; generation++) {
            Mutation mutation = mutation_draw(&random);
            Generated mutant;
            tried[mutation]++;
            if (!mutate_case(arena, &random, &(Lineage){&parent, &donor, &EVERYTHING}, mutation,
                             &mutant))
                continue;
            made[mutation]++;
            parent = reread(arena, &mutant.subject);
            assert_in_range(program_operator_count(&parent.program), 0, 64);
        }
    }
    for (int mutation = 0; mutation < MUTATION_COUNT; mutation++)
        if (made[mutation] * 3 <= tried[mutation])
            test_fail("mutation %d made %d of %d", mutation, made[mutation], tried[mutation]);
}

// Written cases nest writes, rebind names, and some have no right answer.
static void every_stored_case_can_be_a_parent_and_a_donor(void **state) {
    Lines paths = test_case_paths(*state, "corpus");
    Random random = random_seeded(4, 0);
    Arena arena = {0};
    int made = 0;
    for (int i = 0; i < paths.count; i++, arena_reset(&arena)) {
        Case parent = test_case_load(&arena, paths.lines[i]);
        Case donor = test_case_load(&arena, paths.lines[paths.count - 1 - i]);
        Generated mutant;
        if (!mutate_case(&arena, &random, &(Lineage){&parent, &donor, &EVERYTHING},
                         i % 2 ? MUTATION_SPLICE : mutation_draw(&random), &mutant))
            continue;
        reread(&arena, &mutant.subject);
        made++;
    }
    arena_free(&arena);
    assert_true(made > paths.count / 2);
}

static const char PARENT[] =
    "{`edgewise`: 1, `inputs`: [`x0: float32[4]`, `x1: bool[4]`], "
    "`program`: [`t0 = x0.exp()`, `t1 = torch.where(x1, t0, x0)`, `t2 = t1[1:3]`, `return t2`], "
    "`runs`: [{`inputs`: {`x0`: {`shape`: [4], `data`: [1, 2, 3, 4]}, "
    "`x1`: {`shape`: [4], `data`: [true, false, true, false]}}}, "
    "{`inputs`: {`x0`: {`shape`: [4], `data`: [1, 2, 3, 4]}, "
    "`x1`: {`shape`: [4], `data`: [true, false, true, false]}}}]}";
static const char DONOR[] =
    "{`edgewise`: 1, `inputs`: [`y: float32[2]`], `program`: [`return y.tanh()`], "
    "`runs`: [{`inputs`: {`y`: {`shape`: [2], `data`: [1, 2]}}}]}";

// How many of DRAWS mutants of PARENT have all of `kept` in their inputs and program, and lack
// `lost`.
static int count_mutants(Arena *arena, Mutation mutation, const char *const *kept,
                         const char *lost) {
    Case parent = test_case(arena, PARENT), donor = test_case(arena, DONOR);
    Random random = random_seeded(5, mutation);
    int count = 0;
    for (int i = 0; i < DRAWS; i++) {
        Generated mutant;
        if (!mutate_case(arena, &random, &(Lineage){&parent, &donor, &EVERYTHING}, mutation,
                         &mutant))
            continue;
        for (int run = 0; run < mutant.subject.run_count; run++)
            mutant.subject.runs[run] = (Run){mutant.subject.runs[run].inputs};
        const char *file = case_encode(arena, &mutant.subject);
        bool fits = !lost || !strstr(file, lost);
        for (const char *const *text = kept; *text; text++)
            fits = fits && strstr(file, *text);
        count += fits;
    }
    return count;
}

static void each_mutation_changes_its_own_part_and_keeps_the_rest(void **state) {
    static const struct {
        Mutation mutation;
        const char *kept[6], *lost;
        int least;
    } WANTED[] = {
        {MUTATION_INSERT, {"exp", "where", "[1:3]", "t3 = "}, NULL, 50},
        {MUTATION_REPLACE, {"where", "[1:3]"}, "exp", 15},
        {MUTATION_REMOVE, {"where", "[1:3]"}, "exp", 40},
        {MUTATION_SPLICE, {"exp", "where", "[1:3]", "tanh"}, NULL, 150},
        {MUTATION_OPERAND, {"exp", "where", "[1:3]", "x2: "}, NULL, 30},
        {MUTATION_BOUND, {"exp", "where", "float32[4]"}, "[1:3]", 150},
        {MUTATION_MASK,
         {"exp", "where", "[1:3]", "[1.0, 2.0, 3.0, 4.0]"},
         "[true, false, true, false]",
         60},
        {MUTATION_SIZE, {"exp", "where", "[1:3]"}, "[4],", 80},
        {MUTATION_SIZE, {"exp", "where", "[1:3]", "float32[n0]", "bool[n0]"}, NULL, 30},
        {MUTATION_DTYPE, {"exp", "where", "[1:3]", "bool[4]"}, "float32", 50},
        {MUTATION_DATA, {"exp", "where", "[1:3]", "float32[4]"}, "[1.0, 2.0, 3.0, 4.0]", 60},
        {MUTATION_STORAGE, {"exp", "where", "[1:3]", "layouts"}, NULL, 100},
        {MUTATION_STORAGE, {"exp", "where", "[1:3]", "constants"}, NULL, 30},
    };
    for (int i = 0; i < COUNT_OF(WANTED); i++) {
        int count = count_mutants(*state, WANTED[i].mutation, WANTED[i].kept, WANTED[i].lost);
        if (count < WANTED[i].least)
            test_fail("row %d: %d of %d mutants are as wanted", i, count, DRAWS);
    }
}

static const char TUPLES[] =
    "{`edgewise`: 1, `inputs`: [`x0: float32[4]`, `x1: float32[4]`], "
    "`program`: [`x = x0.detach().requires_grad_()`, `w = x1.detach().requires_grad_()`, "
    "`a, b = torch.autograd.grad((x * w).sum(), (x, w))`, `parts = (a + b).split(2)`, "
    "`u = parts[0].clone()`, `torch._foreach_add_([u], 1)`, `return u, parts[1]`], "
    "`runs`: [{`inputs`: {`x0`: {`shape`: [4], `data`: [1, 2, 3, 4]}, "
    "`x1`: {`shape`: [4], `data`: [5, 6, 7, 8]}}}]}";

static void mutants_keep_gradients_tuples_and_writes_to_lists(void **state) {
    Case parent = test_case(*state, TUPLES);
    Random random = random_seeded(8, 0);
    int whole = 0;
    for (int i = 0; i < DRAWS; i++) {
        Generated mutant;
        if (!mutate_case(*state, &random, &(Lineage){&parent, &parent, &EVERYTHING},
                         mutation_draw(&random), &mutant))
            continue;
        Case subject = reread(*state, &mutant.subject);
        const char *file = case_encode(*state, &subject);
        whole += strstr(file, ".detach().requires_grad_()") &&
                 strstr(file, " = torch.autograd.grad(") && strstr(file, "split(") &&
                 strstr(file, "_foreach_add_(");
    }
    assert_in_range(whole, DRAWS / 3, DRAWS);
}

static void a_named_axis_stays_a_constant(void **state) {
    Case parent = test_case(
        *state, "{`edgewise`: 1, `inputs`: [`x: float32[n, 1, 1]`], `program`: [`d, e = 0, 2`, "
                "`y = x.amax(d, True).amin(e)`, `return y`], `runs`: ["
                "{`inputs`: {`x`: {`shape`: [2, 1, 1], `data`: [1, 2]}}}]}");
    Random random = random_seeded(8, 0);
    int made = 0;
    for (int i = 0; i < 5 * DRAWS; i++) {
        Generated mutant;
        if (!mutate_case(*state, &random, &(Lineage){&parent, &parent, &EVERYTHING}, MUTATION_BOUND,
                         &mutant))
            continue;
        reread(*state, &mutant.subject);
        made++;
    }
    assert_in_range(made, DRAWS, 5 * DRAWS);
}

static void mutants_keep_to_the_options_though_their_parents_do_not(void **state) {
    Arena *arena = *state;
    GeneratorOptions options = test_options(
        (GeneratorFlags){.skip_ops = "getitem,add,cat", .dtypes = "float32,int64,bool"});
    Random random = random_seeded(6, 0);
    int made = 0;
    for (int i = 0; i < DRAWS * 2; i++, arena_reset(arena)) {
        Case parent = test_generate(arena, &EVERYTHING, 7, i).subject;
        Generated mutant;
        if (!mutate_case(arena, &random, &(Lineage){&parent, &parent, &options},
                         mutation_draw(&random), &mutant))
            continue;
        made++;
        Survey survey = survey_case(arena, &mutant.subject);
        for (int use = 0; use < survey.use_count; use++)
            assert_false(options.skip_op[survey.uses[use].op] ||
                         options.skip_dtype[survey.uses[use].dtype]);
    }
    assert_true(made > DRAWS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(mutants_of_mutants_stay_valid_and_small),
        ARENA_TEST(every_stored_case_can_be_a_parent_and_a_donor),
        ARENA_TEST(each_mutation_changes_its_own_part_and_keeps_the_rest),
        ARENA_TEST(mutants_keep_gradients_tuples_and_writes_to_lists),
        ARENA_TEST(a_named_axis_stays_a_constant),
        ARENA_TEST(mutants_keep_to_the_options_though_their_parents_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
