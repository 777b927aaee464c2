// Which modules a case gets, and which operators they have: those of the program, and a workaround
// only where it is needed. tests/targets/test_xla.sh runs them.
#include "backends/external/stablehlo/module.h"
#include "corpus/case/aliases.h"
#include "generators/generate.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static const char *modules_over(Arena *arena, const char *dtype, const char *result, int n,
                                const char *second) {
    Case subject = test_case_of_two_runs(arena, dtype, result, n, second);
    Emitted modules = stablehlo_modules(arena, &subject);
    if (modules.unsupported)
        test_fail("%s: %s", result, modules.unsupported);
    return modules.text;
}

static const char *plain_module(Arena *arena, const char *dtype, const char *result) {
    return modules_over(arena, dtype, result, 2, "4, 3, 2, 1");
}

static void a_module_has_only_what_its_results_need(void **state) {
    assert_string_equal(
        plain_module(*state, "float32", "x + 1e20, x.mul_(1e20).shape[2] + x"),
        "// runs: 1, 2; also returns: x0\n"
        "func.func @main(%x0: tensor<1x2x2xf32>) -> "
        "(tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>) {\n"
        "  %0 = stablehlo.constant dense<1.0e+20> : tensor<1x2x2xf32>\n"
        "  %1 = stablehlo.add %x0, %0 : tensor<1x2x2xf32>\n"
        "  %2 = stablehlo.multiply %x0, %0 : tensor<1x2x2xf32>\n"
        "  %3 = stablehlo.constant dense<2.0> : tensor<1x2x2xf32>\n"
        "  %4 = stablehlo.add %2, %3 : tensor<1x2x2xf32>\n"
        "  return %1, %4, %2 : tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>\n"
        "}\n");
}

static void a_program_gets_the_natural_operators(void **state) {
    static const char *const FORMS[][2] = {
        {"x ** 2", "stablehlo.power %x0, "},
        {"x.erfinv()", "chlo.erf_inv %x0 "},
        {"x.masked_fill(x > 1, -math.inf)", "dense<0xFF800000>"},
        {"x.amax(-1)", "applies stablehlo.maximum across dimensions = [2]"},
        {"x @ x[0]", "dot_general %x0, %0, contracting_dims = [2] x [0], precision = [HIGHEST, "},
        {"x @ x", "batching_dims = [0] x [0], contracting_dims = [2] x [1]"},
        {"x[:, :, 1:]", "stablehlo.slice %x0 [0:1, 0:2, 1:2]"},
        {"F.pad(x, (-1, 3))", "low = [0, 0, -1], high = [0, 0, 3]"},
        {"x.cumsum(1)", "padding = dense<[[0, 0], [1, 0], [0, 0]]>"},
        {"x.sort(stable=True).values", "return %1 : "},
        {"x.gather(2, x.argsort(1))", "operand_batching_dims = [0, 1]"},
        {"F.conv1d(x, x, padding='same')", "stride = [1], pad = [[0, 1]]"},
        {"F.conv_transpose1d(x, x.reshape(2, 1, 2), stride=3)", "pad = [[1, 1]], lhs_dilate = [3]"},
        {"F.max_pool1d(x, 2, 1, 1)", "window_dimensions = array<i64: 1, 1, 2>"},
    };
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        assert_contains(plain_module(*state, "float32", FORMS[i][0]), FORMS[i][1]);
}

static void each_set_of_sizes_gets_a_module(void **state) {
    const char *text = modules_over(*state, "float32", "-x", 0, "");
    assert_contains(text, "// runs: 1\nfunc.func @main(%x0: tensor<1x2x2xf32>)");
    assert_contains(text, "}\n// -----\n// runs: 2\nfunc.func @main(%x0: tensor<1x2x0xf32>)");
}

static void a_size_that_data_decides_is_that_of_the_run(void **state) {
    assert_contains(plain_module(*state, "float32", "x[x > 1]"), "// runs: 1, 2\n");
    const char *text = modules_over(*state, "float32", "x[x > 1]", 2, "0, 0, 0, 2");
    assert_contains(text, "// runs: 1\nfunc.func @main(%x0: tensor<1x2x2xf32>) -> tensor<3xf32>");
    assert_contains(text, "// runs: 2\nfunc.func @main(%x0: tensor<1x2x2xf32>) -> tensor<1xf32>");
}

static void a_position_that_data_decides_is_left_to_run_time(void **state) {
    static const char *const RESULTS[] = {"x[:, x[0, 0, 0].item() % 2]",
                                          "x.roll(x.amax(1)[0, 0].item(), 2)",
                                          "x.narrow(2, x[0, 0, 0].item() % 2, 1)"};
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        const char *text = plain_module(*state, "int64", RESULTS[i]);
        assert_contains(text, "// runs: 1, 2\n");
        assert_contains(text, "stablehlo.dynamic_slice");
    }
}

static void a_workaround_comes_with_the_run_that_needs_it(void **state) {
    static const struct {
        const char *dtype, *result, *data, *workaround;
    } NEEDS[] = {
        {"float32", "x.sign()", "1, `nan`", "select"},
        {"float32", "x.argmax()", "1, `nan`", "compare NE"},
        {"float32", "x.argsort()", "1, `nan`", "compare NE"},
        {"float32", "x ** 0.5", "1, `-inf`", "sqrt"},
        {"float32", "x.digamma()", "1, 0", "select"},
        {"float32", "x % 2", "1, -1", "select"},
        {"int8", "x * x", "1, 12", "xi32>"},
        {"int8", "x.sum(dtype=torch.int8)", "99, 99", "tensor<i32>"},
        {"uint8", "x @ x.mT", "99, 99", "xi64>"},
        {"int64", "x.to(torch.int16)", "1, 40000", "stablehlo.and"},
        {"int64", "x ** x", "1, -1", "select"},
        {"int64", "x // 2", "1, -1", "remainder"},
        {"int32", "x << x", "1, 32", "select"},
    };
    for (int i = 0; i < COUNT_OF(NEEDS); i++) {
        assert_lacks(plain_module(*state, NEEDS[i].dtype, NEEDS[i].result), NEEDS[i].workaround);
        assert_contains(modules_over(*state, NEEDS[i].dtype, NEEDS[i].result, 1, NEEDS[i].data),
                        NEEDS[i].workaround);
    }
}

static void a_barrier_stands_only_where_an_identity_would_show(void **state) {
    static const char *const PARTED[] = {
        "x + 1 + 0.001",   "(2 - x).mT - 0.3",     "x * 3 * 0.1",
        "x * 3 / 7",       "x.half() + 1 + 2",     "((x + 1) * 1) + 0.001",
        "x / (x - 2) / x", "(x * 30).exp().log()", "x.exp() * (-x).exp()"};
    static const char *const JOINED[] = {
        "x + 1 + 2",     "x * 3 * 0.5",           "x * 0.1 + 0.3",        "x / x / x",
        "x.exp().log()", "(x + 0.1).sin() + 0.1", "x.long() + 100 + 1000"};
    for (int i = 0; i < COUNT_OF(PARTED); i++)
        assert_contains(plain_module(*state, "float32", PARTED[i]), "optimization_barrier");
    for (int i = 0; i < COUNT_OF(JOINED); i++)
        assert_lacks(plain_module(*state, "float32", JOINED[i]), "optimization_barrier");
}

// A value that has other sizes than its node aborts.
static void every_generated_case_is_emitted(void **state) {
    int emitted = 0;
    for (uint64_t index = 0; index < 500; index++, arena_reset(*state)) {
        Generated generated;
        Diagnostic diagnostic;
        assert_ok(generate_case(*state, &(GeneratorOptions){0}, 2, index, &generated, &diagnostic),
                  &diagnostic);
        Case subject = aliases_inlined(*state, &generated.subject, 0);
        Emitted modules = stablehlo_modules(*state, &subject);
        assert_lacks(modules.text ? "" : modules.unsupported, "StableHLO");
        emitted += modules.text != NULL;
    }
    assert_true(emitted > 450);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_module_has_only_what_its_results_need),
        ARENA_TEST(a_program_gets_the_natural_operators),
        ARENA_TEST(each_set_of_sizes_gets_a_module),
        ARENA_TEST(a_size_that_data_decides_is_that_of_the_run),
        ARENA_TEST(a_position_that_data_decides_is_left_to_run_time),
        ARENA_TEST(a_workaround_comes_with_the_run_that_needs_it),
        ARENA_TEST(a_barrier_stands_only_where_an_identity_would_show),
        ARENA_TEST(every_generated_case_is_emitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
