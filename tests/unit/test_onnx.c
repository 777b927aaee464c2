// Which operators a model has: those of the program, and a workaround only where it is needed.
#include <math.h>

#include "backends/compiler/import.h"
#include "backends/external/facts/facts.h"
#include "backends/external/onnx/model.h"
#include "corpus/case/aliases.h"
#include "generators/generate.h"
#include "oracles/reference.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static const char *model_over(Arena *arena, const char *dtype, const char *result, int n,
                              const char *second) {
    Case subject = test_case_of_two_runs(arena, dtype, result, n, second);
    Emitted model = onnx_model(arena, &subject);
    if (model.unsupported)
        test_fail("%s: %s", result, model.unsupported);
    return model.text;
}

static const char *plain_model(Arena *arena, const char *dtype, const char *result) {
    return model_over(arena, dtype, result, 2, "4, 3, 2, 1");
}

static void a_program_is_emitted_as_written(void **state) {
    static const char *const FORMS[][2] = {
        {"x ** 2", "y0 = Pow(x0, "},
        {"x.to(torch.float32)", "y0 = Cast<to = 1>(x0)"},
        {"x.flip(1).cumsum(-2).flip(1)", "y0 = CumSum<reverse = 1>(x0, "},
        {"x.flip(2).cumsum(1).flip(1)", "y0 = Slice("},
        {"x.mean(-1)", "y0 = ReduceMean<"},
        {"x @ x[0, 0]", "y0 = MatMul(x0, "},
        {"x.clamp(0, 3)", "y0 = Clip(x0, "},
        {"F.gelu(x, approximate='tanh')", "y0 = Gelu<approximate = \"tanh\">(x0)"},
        {"F.layer_norm(x, (2,), eps=0.5)", "y0 = LayerNormalization<axis = -1, epsilon = 0.5>(x0"},
        {"(x - x.mean(-1, True)) / x.var(-1, keepdim=True).sqrt()", "y0 = Div("},
        {"F.conv1d(x, x, stride=2)", "y0 = Conv<kernel_shape = [2], strides = [2], "},
        {"F.linear(x[0], x[0])", "y0 = Gemm<transB = 1>("},
        {"x.topk(1).indices", ", y0 = TopK<axis = -1, largest = 1, sorted = 1>(x0, "},
        {"x.chunk(2, 1)[0]", " = Split<axis = 1, num_outputs = 2>(x0)"},
        {"F.interpolate(x, scale_factor=2)", "(x0, , c0)"},
        {"x[:, ::2, 1::2]", "y0 = Slice(x0, "},
        {"x.flatten(1)", "y0 = Flatten<axis = 1>(x0)"},
        {"x.unflatten(1, (2, 1))", "{0, 2, 1, 2}"},
        {"F.threshold(x, 2, 0)", "y0 = ThresholdedRelu<alpha = 2.0>(x0)"},
        {"F.normalize(x, dim=-1)", "y0 = LpNormalization<axis = -1, p = 2>(x0)"},
        {"F.lp_pool1d(x, 2, 2)", "y0 = GlobalLpPool<p = 2>(x0)"},
        {"x.repeat(1, 1, 99).repeat_interleave(x.long().repeat(1, 1, 99).flatten())",
         " = ScatterElements<reduction = \"add\">("},
        {"x.long().unique()", " = Unique("},
    };
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        assert_contains(plain_model(*state, "float32", FORMS[i][0]), FORMS[i][1]);
}

static void a_workaround_comes_with_the_run_that_needs_it(void **state) {
    static const struct {
        const char *dtype, *result;
        int n;
        const char *data, *workaround;
    } NEEDS[] = {
        {"float32", "x.relu()", 1, "1, `nan`", "IsNaN"},
        {"float32", "x.sqrt().amax()", 1, "1, -1", "IsNaN"},
        {"float32", "(x * x - x * x).argmax()", 1, "1, 1e30", "IsNaN"},
        {"float32", "(x / x).argsort()", 1, "1, 0", "IsNaN"},
        {"float32", "x.mean(-1)", 0, "", "ReduceSum"},
        {"float32", "x ** 0.5", 1, "1, `-inf`", "Sqrt"},
        {"float32", "F.max_pool1d(x, 1)", 2, "1, 2, 3, `nan`", "IsNaN"},
        {"float32", "F.normalize(x)", 1, "1e-30, 0", "ReduceL2"},
        {"int8", "x.prod(dtype=torch.int8)", 5, "99, 99, 99, 99, 99, 99, 99, 99, 99, 99", "Pad"},
        {"int8", "x * x", 1, "1, 12", "Cast"},
        {"int64", "x ** x", 1, "1, -1", "Where"},
        {"int64", "x // 2", 1, "1, -1", "Mod"},
    };
    for (int i = 0; i < COUNT_OF(NEEDS); i++) {
        assert_lacks(plain_model(*state, NEEDS[i].dtype, NEEDS[i].result), NEEDS[i].workaround);
        assert_contains(
            model_over(*state, NEEDS[i].dtype, NEEDS[i].result, NEEDS[i].n, NEEDS[i].data),
            NEEDS[i].workaround);
    }
}

static void a_call_that_its_form_does_not_cover_is_spelled_out(void **state) {
    assert_lacks(plain_model(*state, "float64", "F.layer_norm(x, (2,))"), "LayerNormalization");
    assert_lacks(plain_model(*state, "float64", "x.norm()"), "ReduceL2");
    assert_lacks(plain_model(*state, "float32", "torch.ops.aten.elu(x, 1, 2)"), "Elu");
    assert_lacks(plain_model(*state, "float32", "F.leaky_relu(x, 1e-60)"), "LeakyRelu");
    assert_lacks(plain_model(*state, "float32", "F.adaptive_avg_pool2d(x[0], 1)"), "Pool");
    const char *by_size = "F.leaky_relu(x, x.shape[2])";
    assert_contains(plain_model(*state, "float32", by_size), "LeakyRelu<alpha = 2.0>");
    assert_lacks(model_over(*state, "float32", by_size, 1, "1, 2"), "LeakyRelu");
}

static void a_range_allows_for_rounding(void **state) {
    (void)state;
    assert_true(isinf(range_stored((Range){0, 65500}, DTYPE_FLOAT16).most));
    assert_true(range_stored((Range){1e-40, 1}, DTYPE_FLOAT32).least == 0);
    assert_true(range_stored((Range){0, 128}, DTYPE_INT8).least == -128);
}

static Case generated_case(Arena *arena, int index) {
    Generated generated;
    Diagnostic diagnostic;
    assert_ok(
        generate_case(arena, &(GeneratorOptions){0}, 1, (uint64_t)index, &generated, &diagnostic),
        &diagnostic);
    return aliases_inlined(arena, &generated.subject, 0);
}

// A mistake in a form aborts.
static void every_generated_case_is_emitted(void **state) {
    int emitted = 0;
    for (int index = 0; index < 1000; index++, arena_reset(*state)) {
        Case subject = generated_case(*state, index);
        emitted += onnx_model(*state, &subject).text != NULL;
    }
    assert_true(emitted > 900);
}

static bool holds(Range range, const Tensor *tensor) {
    for (int64_t at = 0; at < tensor_count(tensor); at++) {
        double x = dtype_is_float(tensor->dtype) ? tensor_float(tensor, at)
                                                 : (double)tensor_int(tensor, at);
        if (isnan(x) ? !range.nan : x < range.least || x > range.most)
            return false;
        if (x == 0 && signbit(x) && !range.negative_zero)
            return false;
    }
    return true;
}

// The number of an output that the reference puts outside its range, or 0.
static int output_out_of_range(Arena *arena, const Case *subject) {
    const Graph *graph = import_case(arena, subject);
    if (graph->unsupported)
        return 0;
    Shapes shapes = {&(Terms){arena}};
    shapes_infer(&shapes, graph);
    Facts facts = facts_of(graph, &shapes);
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, subject, &expectation, &diagnostic), &diagnostic);
    for (int run = 0; run < subject->run_count; run++) {
        RunResult result = expectation_result(arena, subject, &expectation.runs[run]);
        for (int i = 0; i < result.output_count; i++)
            if (!holds(facts.ranges[graph->outputs[i]->id], &result.outputs[i]))
                return i + 1;
    }
    return 0;
}

static void the_ranges_hold_what_the_reference_computes(void **state) {
    for (int index = 0; index < 2000; index++, arena_reset(*state)) {
        Case subject = generated_case(*state, index);
        int output = output_out_of_range(*state, &subject);
        if (output)
            test_fail("output %d of case %d is out of its range", output, index);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_program_is_emitted_as_written),
        ARENA_TEST(a_workaround_comes_with_the_run_that_needs_it),
        ARENA_TEST(a_call_that_its_form_does_not_cover_is_spelled_out),
        ARENA_TEST(a_range_allows_for_rounding),
        ARENA_TEST(every_generated_case_is_emitted),
        ARENA_TEST(the_ranges_hold_what_the_reference_computes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
