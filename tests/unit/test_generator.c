// What generated cases are like, and how the options narrow them.
#include <string.h>

#include "corpus/case/case_file.h"
#include "oracles/survey.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { SAMPLE = 4000, NARROW_SAMPLE = 150, LARGEST_SIZE_COUNTED = 4097 };

typedef struct {
    int operators, runs, bool_boundaries, only_empty, layouts, constants;
    int by_edge[EDGE_COUNT], by_op[MAX_OPS], in_place[MAX_OPS], by_dtype[DTYPE_COUNT];
    int by_rank[MAX_RANK + 1], by_size[LARGEST_SIZE_COUNTED + 1];
    int extreme_bounds;
} BackendStats;

static void count_call(void *context, const Expr *call) {
    BackendStats *backend_stats = context;
    backend_stats->by_op[call->op] +=
        call->type == TYPE_TENSOR || OPS[call->op].group == GROUP_SCALAR;
    backend_stats->in_place[call->op] += call->in_place;
    for (int i = 0; call->op == OP_GETITEM && i < call->children[1]->count; i++) {
        const Expr *item = call->children[1]->children[i];
        const Expr *stop = item->kind == EXPR_SLICE ? item->children[1] : NULL;
        backend_stats->extreme_bounds +=
            stop && stop->kind == EXPR_LITERAL && stop->integer == INT64_MAX;
    }
}

static void count_input(BackendStats *backend_stats, const Input *input, const Tensor *tensor) {
    backend_stats->by_dtype[input->dtype]++;
    backend_stats->by_rank[input->rank]++;
    backend_stats->layouts += input->layout != NULL;
    backend_stats->constants += input->constant;
    for (int axis = 0; axis < input->rank; axis++)
        if (tensor->shape.dims[axis] <= LARGEST_SIZE_COUNTED)
            backend_stats->by_size[tensor->shape.dims[axis]]++;
}

static BackendStats *take_backend_stats(Arena *arena, GeneratorFlags flags, int cases) {
    GeneratorOptions options = test_options(flags);
    BackendStats *backend_stats = ARENA_NEW(arena, BackendStats);
    Arena scratch = {0};
    for (int index = 0; index < cases; index++, arena_reset(&scratch)) {
        Case subject = test_generate(&scratch, &options, 1, index).subject;
        Survey survey = survey_case(&scratch, &subject);
        backend_stats->operators += program_operator_count(&subject.program);
        backend_stats->runs += subject.run_count;
        backend_stats->bool_boundaries += survey.bool_boundary;
        backend_stats->only_empty += survey.only_empty_outputs;
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            backend_stats->by_edge[edge] += (int)(survey.edges >> edge & 1);
        for (int i = 0; i < survey.use_count; i++)
            backend_stats->by_dtype[survey.uses[i].dtype]++;
        for (int i = 0; i < subject.program.input_count; i++)
            for (int run = 0; run < subject.run_count; run++)
                count_input(backend_stats, &subject.program.inputs[i],
                            &subject.runs[run].inputs[i]);
        test_visit_calls(&subject.program, count_call, backend_stats);
    }
    arena_free(&scratch);
    return backend_stats;
}

static void default_cases_live_on_the_edges(void **state) {
    const BackendStats *backend_stats = take_backend_stats(*state, (GeneratorFlags){0}, SAMPLE);
    assert_true(backend_stats->operators >= 6 * SAMPLE);
    assert_true(backend_stats->runs >= 3 * SAMPLE);
    static const Edge WANTED[] = {EDGE_MASK, EDGE_EMPTY, EDGE_DYNAMIC, EDGE_WRITE};
    for (int i = 0; i < COUNT_OF(WANTED); i++)
        assert_in_range(100 * backend_stats->by_edge[WANTED[i]] / SAMPLE, 25, 90);
    assert_in_range(100 * backend_stats->bool_boundaries / SAMPLE, 25, 90);
    assert_in_range(backend_stats->only_empty, 1, SAMPLE * 15 / 100);
}

// The included compiler does not take these, so they come only if they are asked for.
static bool is_pytorch_only(OpId op) {
    return op == OP_AS_STRIDED || op == OP_AS_STRIDED_SCATTER;
}

static void default_cases_use_the_whole_language(void **state) {
    const BackendStats *backend_stats = take_backend_stats(*state, (GeneratorFlags){0}, 3 * SAMPLE);
    for (int op = 0; op < PRIMITIVE_COUNT; op++)
        if (!is_pytorch_only((OpId)op) &&
            (!backend_stats->by_op[op] ||
             (OPS[op].forms & FORM_IN_PLACE && !backend_stats->in_place[op])))
            test_fail("%s is never generated, or never in place", OPS[op].name);
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        assert_true(backend_stats->by_dtype[dtype] > 0);
    for (int rank = 0; rank <= 5; rank++)
        assert_true(backend_stats->by_rank[rank] > 0);
    static const int SIZES[] = {0, 1, 7, 8, 9, 15, 16, 17, 31, 33, 256, 4097};
    for (int i = 0; i < COUNT_OF(SIZES); i++)
        if (!backend_stats->by_size[SIZES[i]])
            test_fail("no input has size %d", SIZES[i]);
    assert_true(backend_stats->layouts > 0 && backend_stats->constants > 0 &&
                backend_stats->extreme_bounds > 0);
}

static bool expected_equal(const Expected *a, const Expected *b) {
    if (!tensor_identical(&a->tensor, &b->tensor) || !a->bounds != !b->bounds)
        return false;
    for (int64_t at = 0; a->bounds && at < tensor_count(&a->tensor); at++)
        if (a->bounds[at].low != b->bounds[at].low || a->bounds[at].high != b->bounds[at].high)
            return false;
    return true;
}

// The generator takes statements back, and must leave no trace of them.
static void the_reference_agrees_with_what_the_generator_evaluated(void **state) {
    for (int index = 0; index < SAMPLE; index++, arena_reset(*state)) {
        Generated generated = test_generate(*state, &(GeneratorOptions){0}, 2, index);
        Expectation afresh = test_expect(*state, &generated.subject);
        for (int run = 0; run < generated.subject.run_count; run++)
            for (int i = 0; i < generated.subject.program.output_count; i++)
                assert_true(expected_equal(&afresh.runs[run].outputs[i],
                                           &generated.expectation.runs[run].outputs[i]));
    }
}

static void mark_used(const Expr *expr, bool *used) {
    if (expr && expr->kind == EXPR_VARIABLE)
        used[expr->variable] = true;
    for (int i = 0; expr && i < expr->count; i++)
        mark_used(expr->children[i], used);
}

static void every_value_is_used(void **state) {
    for (int index = 0; index < SAMPLE; index++, arena_reset(*state)) {
        Program program = test_generate(*state, &(GeneratorOptions){0}, 3, index).subject.program;
        bool *used = ARENA_ARRAY(*state, bool, program.variable_count);
        for (int i = 0; i < program.statement_count; i++)
            mark_used(program.statements[i].value, used);
        for (int i = 0; i < program.output_count; i++)
            mark_used(program.outputs[i], used);
        for (int variable = 0; variable < program.variable_count; variable++)
            assert_true(used[variable]);
    }
}

static const char *text_of(Arena *arena, uint64_t seed, int index) {
    Case subject = test_generate(arena, &(GeneratorOptions){0}, seed, index).subject;
    return case_encode(arena, &subject);
}

static void a_case_depends_on_its_seed_and_index_alone(void **state) {
    const char *first = text_of(*state, 7, 40);
    assert_string_not_equal(first, text_of(*state, 7, 41));
    assert_string_not_equal(first, text_of(*state, 8, 40));
    assert_string_equal(first, text_of(*state, 7, 40));
}

static void each_operator_can_be_generated_alone(void **state) {
    for (int op = 0; op < PRIMITIVE_COUNT; op++) {
        if (OPS[op].group == GROUP_SCALAR || OPS[op].group == GROUP_GRADIENT)
            continue;
        const BackendStats *backend_stats =
            take_backend_stats(*state, (GeneratorFlags){.ops = OPS[op].name}, 20);
        for (int other = 0; other < op_count(); other++) {
            bool reads_size = OPS[other].group == GROUP_SCALAR && other != OP_ITEM;
            if (backend_stats->by_op[other] && !reads_size &&
                strcmp(OPS[other].name, OPS[op].name) != 0)
                test_fail("--ops %s gave %s", OPS[op].name, OPS[other].name);
        }
        assert_true(backend_stats->by_op[op] > 0);
    }
}

static void skipped_operators_and_dtypes_never_appear(void **state) {
    GeneratorFlags flags = {.skip_ops = "getitem, torch.cat,item", .dtypes = "Half,bool"};
    const BackendStats *backend_stats = take_backend_stats(*state, flags, 4 * NARROW_SAMPLE);
    assert_int_equal(backend_stats->by_op[OP_GETITEM] + backend_stats->by_op[OP_CAT] +
                         backend_stats->by_op[OP_ITEM],
                     0);
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        assert_int_equal(backend_stats->by_dtype[dtype] > 0,
                         dtype == DTYPE_FLOAT16 || dtype == DTYPE_BOOL);
}

static void a_profile_fills_the_cases_with_its_feature(void **state) {
    const BackendStats *plain = take_backend_stats(*state, (GeneratorFlags){0}, NARROW_SAMPLE);
#define PROFILED(name)                                                                             \
    take_backend_stats(*state, (GeneratorFlags){.profile = (name)}, NARROW_SAMPLE)
    assert_int_equal(PROFILED("mutation")->by_edge[EDGE_WRITE], NARROW_SAMPLE);
    assert_int_equal(PROFILED("bool")->bool_boundaries, NARROW_SAMPLE);
    assert_true(PROFILED("dynamic")->by_edge[EDGE_DYNAMIC] > NARROW_SAMPLE * 9 / 10);
    assert_true(PROFILED("masks")->by_edge[EDGE_MASK] > plain->by_edge[EDGE_MASK] * 3 / 2);
    assert_true(PROFILED("slices")->by_op[OP_GETITEM] > plain->by_op[OP_GETITEM] * 5 / 4);
}

static void assert_refused(GeneratorFlags flags, const char *cause) {
    GeneratorOptions options;
    Diagnostic diagnostic;
    assert_false(generator_options_parse(&flags, &options, &diagnostic));
    assert_contains(diagnostic.message, cause);
}

static void options_that_admit_nothing_are_refused(void **state) {
    assert_refused((GeneratorFlags){.ops = "add,cumsun"}, "did you mean 'cumsum'");
    assert_refused((GeneratorFlags){.dtypes = "flaot32"}, "did you mean 'float32'");
    assert_refused((GeneratorFlags){.ops = " ,"}, "names no operator");
    assert_refused((GeneratorFlags){.ops = "add", .skip_ops = "add"}, "leave no operator");
    assert_refused((GeneratorFlags){.dtypes = "int8", .profile = "masks"}, "needs bool");
    assert_refused((GeneratorFlags){.profile = "mask"}, "unknown profile");

    GeneratorOptions options =
        test_options((GeneratorFlags){.ops = "bitwise_and", .dtypes = "float32"});
    Generated generated;
    Diagnostic diagnostic;
    assert_false(generate_case(*state, &options, 0, 0, &generated, &diagnostic));
    assert_contains(diagnostic.message, "no program fits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(default_cases_live_on_the_edges),
        ARENA_TEST(default_cases_use_the_whole_language),
        ARENA_TEST(the_reference_agrees_with_what_the_generator_evaluated),
        ARENA_TEST(every_value_is_used),
        ARENA_TEST(a_case_depends_on_its_seed_and_index_alone),
        ARENA_TEST(each_operator_can_be_generated_alone),
        ARENA_TEST(skipped_operators_and_dtypes_never_appear),
        ARENA_TEST(a_profile_fills_the_cases_with_its_feature),
        ARENA_TEST(options_that_admit_nothing_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
