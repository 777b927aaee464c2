// Cases of a model's size: their files, their products, and their reduction.
#include "backends/external/onnx/model.h"
#include "corpus/case/case_file.h"
#include "generators/random.h"
#include "generators/reduce.h"
#include "tests/support/testing.h"

static Tensor random_tensor(Arena *arena, Random *random, const Input *input) {
    Shape shape = {input->rank};
    for (int axis = 0; axis < input->rank; axis++)
        shape.dims[axis] = input->dims[axis].size;
    Tensor tensor = tensor_new(arena, input->dtype, &shape);
    for (int64_t at = 0; at < tensor_count(&tensor); at++) {
        int64_t drawn = (int64_t)(random_next(random) % 1000003);
        if (dtype_is_float(input->dtype))
            tensor_set_float(&tensor, at, (double)drawn / 7000021);
        else
            tensor_set_int(&tensor, at, drawn % 50);
    }
    return tensor;
}

// Every input but the first is a constant. All runs are alike.
static Case model(Arena *arena, Source source, int run_count) {
    Case subject = {.run_count = run_count, ARENA_ARRAY(arena, Run, run_count)};
    Random random = random_seeded(1, 0);
    Diagnostic diagnostic;
    assert_ok(program_parse(arena, &source, &subject.program, &diagnostic), &diagnostic);
    Tensor *inputs = ARENA_ARRAY(arena, Tensor, source.inputs.count);
    for (int i = 0; i < source.inputs.count; i++) {
        subject.program.inputs[i].constant = i > 0;
        inputs[i] = random_tensor(arena, &random, &subject.program.inputs[i]);
    }
    for (int run = 0; run < run_count; run++)
        subject.runs[run].inputs = inputs;
    return subject;
}

#define LINES(...)                                                                                 \
    {                                                                                              \
        COUNT_OF(((const char *[]){__VA_ARGS__})), (const char *[]) {                              \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static Case wide_layer(Arena *arena, int run_count) {
    Source source = {LINES("x: float32[1, 1025]", "w: float32[1025, 1024]"), LINES("return x @ w")};
    return model(arena, source, run_count);
}

static void many_weights_are_written_once_and_exactly(void **state) {
    Case subject = wide_layer(*state, 2), loaded;
    const Tensor *weights = &subject.runs[0].inputs[1];
    tensor_set_float((Tensor *)weights, 0, -0.0);
    tensor_set_float((Tensor *)weights, 1, 0x1p-149);
    const char *text = case_encode(*state, &subject);
    assert_true(strlen(text) < 15 * (size_t)tensor_count(weights));
    Diagnostic diagnostic;
    assert_ok(case_decode(*state, text, strlen(text), &loaded, &diagnostic), &diagnostic);
    assert_true(tensor_identical(&loaded.runs[0].inputs[1], weights));
    assert_true(tensor_identical(&loaded.runs[1].inputs[1], weights));
    assert_contains(onnx_model(*state, &subject).text, "x1 = [\"location\": \"x1\"]");
}

static void a_large_product_admits_float_loops_and_little_more(void **state) {
    Case subject = wide_layer(*state, 1);
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect(*state, &subject, &expectation, &diagnostic), &diagnostic);
    const float *x = subject.runs[0].inputs[0].data, *w = subject.runs[0].inputs[1].data;
    for (int column = 0; column < 1024; column++) {
        float forward = 0, backward = 0;
        for (int k = 0; k < 1025; k++) {
            forward += x[k] * w[k * 1024 + column];
            backward += x[1024 - k] * w[(1024 - k) * 1024 + column];
        }
        Bound bound = expectation.runs[0].outputs[0].bounds[column];
        assert_true(bound.low <= fminf(forward, backward) &&
                    fmaxf(forward, backward) <= bound.high);
        assert_true(bound.high - bound.low < 2e-4 * forward);
    }
}

static ReduceAnswer keep_only_the_whole_program(void *context, Arena *scratch,
                                                const Case *candidate,
                                                const Expectation *expectation, ReduceStep step) {
    (void)scratch, (void)expectation;
    if (step != STEP_STRUCTURE)
        return REDUCE_STOP;
    return program_operator_count(&candidate->program) == *(int *)context ? REDUCE_KEEP
                                                                          : REDUCE_REJECT;
}

static void sizes_that_are_multiples_of_each_other_shrink_together(void **state) {
    Source source = {LINES("ids: int64[3]", "table: float32[50, 64]", "qkv: float32[192, 64]"),
                     LINES("p = F.linear(F.embedding(ids, table), qkv).view(3, 3, 4, 16)",
                           "return p.sum(1).reshape(3, 64)")};
    Case subject = model(*state, source, 1);
    int calls = program_operator_count(&subject.program);
    Case reduced = reduce_case(*state, &subject, keep_only_the_whole_program, &calls);
    assert_contains(case_encode(*state, &reduced), ".view(3, 3, 4, 2)");
    assert_int_equal(case_weight_count(&reduced), 50 * 8 + 24 * 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(many_weights_are_written_once_and_exactly),
        ARENA_TEST(a_large_product_admits_float_loops_and_little_more),
        ARENA_TEST(sizes_that_are_multiples_of_each_other_shrink_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
