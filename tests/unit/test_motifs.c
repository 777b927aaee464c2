// Reading motifs, and what the generator and the mutator make of them.
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/printer.h"
#include "generators/generate/large.h"
#include "generators/motifs/check.h"
#include "generators/motifs/library.h"
#include "generators/motifs/read.h"
#include "generators/mutate.h"
#include "generators/mutate/near_miss.h"
#include "generators/mutate/siblings.h"
#include "oracles/survey.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static const char LAYER[] =
    "def layer(x: float[m, k], w: const float[k, n], b: const float[n], keep: bool[m, n]):\n"
    "    y = (x @ w + b).masked_fill(keep, 0.5)[:, 1:]\n"
    "    return (y - y.mean(-1, keepdim=True)).softmax(-1)\n";

static MotifList *parsed(Arena *arena, const char *text) {
    MotifList *list = ARENA_NEW(arena, MotifList);
    Diagnostic diagnostic;
    assert_ok(motifs_parse(arena, "own.motifs", text, list, &diagnostic), &diagnostic);
    return list;
}

static GeneratorOptions full_mix(GeneratorFlags flags) {
    GeneratorOptions options = test_options(flags);
    generator_options_widen(&options);
    return options;
}

static GeneratorOptions with_own(Arena *arena, const char *profile, const char *text) {
    GeneratorOptions options = full_mix((GeneratorFlags){.profile = profile});
    options.own_motifs = parsed(arena, text);
    return options;
}

static bool comes_of(const Case *subject, const char *text) {
    return subject->origin && strstr(subject->origin, text);
}

static int count_calls_in(const Expr *expr, const char *name) {
    int count = expr && expr_calls(expr, name);
    for (int i = 0; expr && i < expr->count; i++)
        count += count_calls_in(expr->children[i], name);
    return count;
}

static int count_calls(const Program *program, const char *name) {
    int count = 0;
    for (int i = 0; i < program->statement_count; i++)
        count += count_calls_in(program->statements[i].value, name);
    return count;
}

// It reads back from its file, and has the stored outputs for its right answer.
static void assert_sound(Arena *arena, const Generated *generated) {
    const char *text = case_encode(arena, &generated->subject);
    Case subject;
    Diagnostic diagnostic;
    if (!case_decode(arena, text, strlen(text), &subject, &diagnostic))
        test_fail("%s\n%s", diagnostic.message, text);
    Expectation afresh = test_expect(arena, &subject);
    if (expectation_inconclusive(&subject, &afresh) || expectation_vague(arena, &subject, &afresh))
        test_fail("it has no sharp answer:\n%s", text);
    for (int run = 0; run < subject.run_count; run++)
        for (int i = 0; i < subject.program.output_count; i++)
            if (!tensor_identical(&afresh.runs[run].outputs[i].tensor,
                                  &generated->expectation.runs[run].outputs[i].tensor))
                test_fail("output %d is not the reference's:\n%s", i, text);
}

static void each_built_in_motif_can_be_grafted(void **state) {
    const MotifList *list = motifs_built_in();
    assert_true(list->count > 0);
    Text complaints = {*state};
    for (int i = 0; i < list->count; i++) {
        Diagnostic diagnostic;
        if (!motif_check(&list->items[i], &diagnostic))
            text_printf(&complaints, "%s\n", diagnostic.message);
        for (int other = 0; other < i; other++)
            if (word_is(list->items[other].name, list->items[i].name))
                text_printf(&complaints, "two motifs are called %s\n", list->items[i].name);
    }
    assert_string_equal(text_string(&complaints), "");
}

static void assert_refused(Arena *arena, const char *text, const char *place, const char *cause) {
    MotifList list = {0};
    Diagnostic diagnostic;
    assert_false(motifs_parse(arena, "f", text, &list, &diagnostic) &&
                 motif_check(&list.items[list.count - 1], &diagnostic));
    assert_contains(diagnostic.message, place);
    assert_contains(diagnostic.message, cause);
}

static void an_error_names_its_line_and_cause(void **state) {
    static const char *const ROWS[][3] = {
        {"# nothing\n", "f:", "holds no motif"},
        {"\nimport torch\n", "f:2:", "expected a motif"},
        {"def a(x: flaot[n]):\n return -x", "f:1:", "did you mean 'float'"},
        {"def a(x):\n return -x", "f:1:", "expected ':'"},
        {"def a(x: float[n, ...]):\n return -x", "f:1:", "only at the front"},
        {"def a(x: below(n) float[n]):\n return -x", "f:1:", "integer dtype"},
        {"def a(x: float[n], x: float[n]):\n return -x", "f:1:", "declared twice"},
        {"@weight(0)\ndef a():\n return torch.ones(2)", "f:1:", "from 1 to"},
        {"@weight(2)\n", "f:1:", "no motif follows"},
        {"def a(x: float[n]):\nreturn -x", "f:1:", "no body"},
        {"def a(x: float[n]):\n y = -x", "f:1:", "must end with a return"},
        {"def a(x: float[n]):\r\n\r\n\ty = (x +\r\n1)\r\n\treturn z", "f:5:", "unknown name 'z'"},
        {"def a(x: float[n]):\n return one_of(-x, one_of(x + 1, x.rleu()))", "f:2:", "rleu"},
        {"def a(x: float[n]):\n return x * one_of()", "f:2:", "expected a choice"},
        {"def a(x: float[n]):\n return (x\ndef b():\n return x", "f:4:", "unknown name 'x'"},
        {"def a(x: float[n], y: float[n + 1]):\n return x @ y", "f:1:", "cannot be grafted"},
        {"def a(x: float[n]):\n return x.sum(3)", "x: float32[", "x.sum(3)"},
        {"def a(x: float[1000, 1000]):\n return -x", "f:1:", "too large"},
        {"def a(x: float[n]):\n return x", "f:1:", "computes nothing"},
    };
    for (int i = 0; i < COUNT_OF(ROWS); i++)
        assert_refused(*state, ROWS[i][0], ROWS[i][1], ROWS[i][2]);
}

static void assert_positions(const Tensor *positions, int64_t size) {
    for (int64_t at = 0; at < tensor_count(positions); at++) {
        assert_in_range(tensor_int(positions, at), 0, size - 1);
        for (int64_t other = 0; other < at; other++)
            assert_int_not_equal(tensor_int(positions, at), tensor_int(positions, other));
    }
}

static void parameters_are_what_they_are_declared_to_be(void **state) {
    Arena scratch = {0};
    GeneratorOptions options =
        with_own(*state, "exact-motifs",
                 "def a(x: float[..., 2 * n + 1], w: const positive float[one_of(1, 7), n],\n"
                 "      i: distinct below(2 * n + 1) int64[n], unused: any[3]):\n"
                 "    dead = x + 1  # one_of(\n"
                 "    return x[..., i] * w.sum(0) * n + one_of(0.25, 0.75)\n");
    int ranks = 0, quarters = 0;
    for (int index = 0; index < 100; index++, arena_reset(&scratch)) {
        Case subject = test_generate(&scratch, &options, 1, index).subject;
        assert_int_equal(subject.program.input_count, 3);
        assert_int_equal(count_calls(&subject.program, "add"), 1);
        const Tensor *x = &subject.runs[0].inputs[0], *i = x + 1, *w = x + 2;
        int64_t n = i->shape.dims[0];
        assert_int_equal(x->shape.dims[x->shape.rank - 1], 2 * n + 1);
        assert_true(dtype_is_float(x->dtype) && w->dtype == x->dtype && w->shape.dims[1] == n);
        assert_true(w->shape.dims[0] == 1 || w->shape.dims[0] == 7);
        assert_true(subject.program.inputs[2].constant && !subject.program.inputs[0].constant);
        for (int64_t at = 0; at < tensor_count(w); at++)
            assert_true(tensor_float(w, at) > 0);
        assert_positions(i, 2 * n + 1);
        ranks |= 1 << x->shape.rank;
        const Program *program = &subject.program;
        quarters += !!strstr(
            program_print_statement(&scratch, program, program->statement_count - 1), "0.25");
    }
    assert_int_equal(ranks, 2 | 4 | 8);
    assert_in_range(quarters, 25, 75);
    arena_free(&scratch);
}

static void an_unused_item_of_a_pair_is_not_returned(void **state) {
    GeneratorOptions options = with_own(*state, "exact-motifs",
                                        "def a(x: float32[m, n]):\n rows, columns = x.shape\n"
                                        " low, high = x.aminmax(dim=0)\n return high * rows");
    Generated generated = test_generate(*state, &options, 1, 0);
    assert_int_equal(generated.subject.program.output_count, 1);
    assert_sound(*state, &generated);
}

static void every_kind_of_near_miss_comes_up_and_is_sound(void **state) {
    Arena scratch = {0};
    GeneratorOptions options = with_own(
        *state, "motifs",
        arena_printf(*state, "%sdef b(x: float[m, n], y: float[m, n]):\n return x * y", LAYER));
    int counts[MISS_COUNT] = {0}, chained = 0, sample = 1500;
    for (int index = 0; index < sample; index++, arena_reset(&scratch)) {
        Generated generated = test_generate(&scratch, &options, 1, index);
        assert_sound(&scratch, &generated);
        const Case *subject = &generated.subject;
        for (int miss = 1; miss < MISS_COUNT; miss++)
            counts[miss] +=
                comes_of(subject, arena_printf(&scratch, ": %s)", miss_name((Miss)miss)));
        counts[MISS_NONE] += !comes_of(subject, "near miss");
        chained += comes_of(subject, ", ");
    }
    for (int miss = 0; miss < MISS_COUNT; miss++)
        if (!counts[miss])
            test_fail("no case has the near miss '%s'", miss_name((Miss)miss));
    assert_in_range(100 * counts[MISS_NONE] / sample, 20, 45);
    assert_in_range(100 * chained / sample, 50, 85);
    arena_free(&scratch);
}

static int count_kept_axes(const Expr *expr) {
    int count =
        expr && expr_is_call(expr, OP_MEAN) && expr->children[2] && expr->children[2]->integer;
    for (int i = 0; expr && i < expr->count; i++)
        count += count_kept_axes(expr->children[i]);
    return count;
}

// A rewrite may check that two calls agree, and forget what they agree on.
static void a_near_miss_may_change_two_calls_alike(void **state) {
    GeneratorOptions options =
        with_own(*state, "motifs",
                 "def a(x: float[m, n]):\n c = x - x.mean(-1, keepdim=True)\n"
                 " return c * (c * c).mean(-1, keepdim=True)");
    Arena scratch = {0};
    bool seen[2] = {0};
    for (int index = 0; index < 2000 && !(seen[0] && seen[1]); index++, arena_reset(&scratch)) {
        Case subject = test_generate(&scratch, &options, 1, index).subject;
        if (!word_is(subject.origin, "motifs: a (near miss: keepdim)"))
            continue;
        int kept = 0;
        for (int i = 0; i < subject.program.statement_count; i++)
            kept += count_kept_axes(subject.program.statements[i].value);
        seen[kept > 0] = true;
    }
    assert_true(seen[0] && seen[1]);
    arena_free(&scratch);
}

static void every_sibling_is_an_operator(void **state) {
    (void)state;
    for (int i = 0; FAMILIES[i]; i++)
        for (const char *name = FAMILIES[i] + 1; *name; name = strchr(name, ' ') + 1)
            if (op_named(name, strcspn(name, " ")) == NO_OP)
                test_fail("no operator begins '%s'", name);
}

static void the_full_mix_meets_nearly_every_motif_and_keeps_the_edges(void **state) {
    enum { SAMPLE = 1500 };
    const MotifList *list = motifs_built_in();
    GeneratorOptions options = full_mix((GeneratorFlags){0});
    bool *met = ARENA_ARRAY(*state, bool, list->count);
    int with_motif = 0, met_count = 0, edges[EDGE_COUNT] = {0};
    Arena scratch = {0};
    for (int index = 0; index < SAMPLE; index++, arena_reset(&scratch)) {
        Generated generated = test_generate(&scratch, &options, 1, index);
        assert_sound(&scratch, &generated);
        const char *origin = generated.subject.origin;
        with_motif += origin != NULL;
        for (int i = 0; origin && i < list->count; i++) {
            const char *at = met[i] ? NULL : strstr(origin, list->items[i].name);
            met[i] |= at && at[-1] == ' ' && strchr(", ", at[strlen(list->items[i].name)]);
        }
        unsigned found = origin ? 0 : survey_case(&scratch, &generated.subject).edges;
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            edges[edge] += (int)(found >> edge & 1);
    }
    for (int i = 0; i < list->count; i++)
        met_count += met[i];
    assert_in_range(100 * with_motif / SAMPLE, 50, 60);
    assert_in_range(100 * met_count / list->count, 85, 100);
    static const Edge WANTED[] = {EDGE_MASK, EDGE_EMPTY, EDGE_DYNAMIC, EDGE_WRITE};
    for (int i = 0; i < COUNT_OF(WANTED); i++)
        assert_in_range(100 * edges[WANTED[i]] / (SAMPLE - with_motif), 20, 90);
    arena_free(&scratch);
}

static void a_motif_of_the_user_is_drawn_often(void **state) {
    Arena scratch = {0};
    GeneratorOptions options = with_own(*state, NULL, "def my_own(x: float[n]):\n return x.erf()");
    int own = 0;
    for (int index = 0; index < 200; index++, arena_reset(&scratch)) {
        Case subject = test_generate(&scratch, &options, 1, index).subject;
        own += comes_of(&subject, "my_own");
    }
    assert_in_range(own, 60, 110);
    arena_free(&scratch);
}

static void motifs_keep_to_the_options(void **state) {
    GeneratorOptions options = full_mix((GeneratorFlags){
        .skip_ops = "matmul,softmax,to", .dtypes = "float64,int64,bool", .profile = "static"});
    options.runs = 2;
    int with_motif = 0;
    for (int index = 0; index < 500; index++, arena_reset(*state)) {
        Case subject = test_generate(*state, &options, 1, index).subject;
        Survey survey = survey_case(*state, &subject);
        with_motif += subject.origin != NULL;
        assert_false(survey.edges & (1U << EDGE_DYNAMIC | 1U << EDGE_MASK) && subject.origin);
        assert_int_equal(subject.run_count, subject.program.input_count ? 2 : 1);
        assert_int_equal(count_calls(&subject.program, "as_strided"), 0);
        for (int i = 0; i < survey.use_count; i++)
            assert_false(options.skip_op[survey.uses[i].op] ||
                         options.skip_dtype[survey.uses[i].dtype]);
        for (int i = 0; i < subject.program.input_count; i++)
            assert_false(options.skip_dtype[subject.program.inputs[i].dtype]);
    }
    assert_true(with_motif > 150);
}

static void the_primitives_are_the_lean_mix(void **state) {
    GeneratorOptions options = full_mix((GeneratorFlags){.profile = "primitives"});
    for (int index = 0; index < 100; index++, arena_reset(*state)) {
        Case named = test_generate(*state, &options, 1, index).subject;
        Case lean = test_generate(*state, &(GeneratorOptions){0}, 1, index).subject;
        assert_null(named.origin);
        assert_string_equal(case_encode(*state, &named), case_encode(*state, &lean));
    }
}

static void a_case_is_large_or_has_constants_if_that_is_asked_for(void **state) {
    GeneratorOptions large = full_mix((GeneratorFlags){0}), constants = large;
    large.large = constants.constants = true;
    large.runs = 2;
    int only_constants = 0;
    for (int index = 0; index < 60; index++, arena_reset(*state)) {
        Generated generated = test_generate(*state, &large, 1, index);
        assert_sound(*state, &generated);
        assert_in_range(case_largest_input(&generated.subject), LEAST_LARGE, 3 * MOST_LARGE);
        Program program = test_generate(*state, &constants, 1, index).subject.program;
        int count = 0;
        for (int i = 0; i < program.input_count; i++)
            count += program.inputs[i].constant;
        assert_true(count > 0);
        only_constants += count == program.input_count;
    }
    assert_in_range(only_constants, 0, 3);
}

static void mutants_of_motifs_are_sound_and_keep_their_runs(void **state) {
    GeneratorOptions options = full_mix((GeneratorFlags){0});
    Random random = random_seeded(1, 0);
    int made[MUTATION_COUNT] = {0}, sample = 300;
    for (int index = 0; index < sample; index++, arena_reset(*state)) {
        Case parent = test_generate(*state, &options, 2, index).subject;
        GeneratorOptions asked = options;
        asked.runs = index % 2 ? 2 : 0;
        const Mutation mutations[] = {MUTATION_NEAR_MISS, MUTATION_MOTIF,
                                      (Mutation)(index % MUTATION_NEAR_MISS)};
        for (int i = 0; i < COUNT_OF(mutations); i++) {
            Generated mutant;
            if (!mutate_case(*state, &random, &(Lineage){&parent, &parent, &asked}, mutations[i],
                             &mutant))
                continue;
            made[mutations[i]]++;
            assert_sound(*state, &mutant);
            if (mutant.subject.program.input_count)
                assert_int_equal(mutant.subject.run_count, asked.runs ? 2 : parent.run_count);
        }
    }
    assert_true(made[MUTATION_NEAR_MISS] > sample * 8 / 10);
    assert_true(made[MUTATION_MOTIF] > sample * 8 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_built_in_motif_can_be_grafted),
        ARENA_TEST(an_error_names_its_line_and_cause),
        ARENA_TEST(parameters_are_what_they_are_declared_to_be),
        ARENA_TEST(an_unused_item_of_a_pair_is_not_returned),
        ARENA_TEST(every_kind_of_near_miss_comes_up_and_is_sound),
        ARENA_TEST(a_near_miss_may_change_two_calls_alike),
        ARENA_TEST(every_sibling_is_an_operator),
        ARENA_TEST(the_full_mix_meets_nearly_every_motif_and_keeps_the_edges),
        ARENA_TEST(a_motif_of_the_user_is_drawn_often),
        ARENA_TEST(motifs_keep_to_the_options),
        ARENA_TEST(the_primitives_are_the_lean_mix),
        ARENA_TEST(a_case_is_large_or_has_constants_if_that_is_asked_for),
        ARENA_TEST(mutants_of_motifs_are_sound_and_keep_their_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
