// The float oracle from both sides: what a correct compiler may give passes, and faults do not.
#include <math.h>

#include "generators/random.h"
#include "oracles/compare.h"
#include "oracles/floats/functions.h"
#include "oracles/floats/special.h"
#include "tests/support/testing.h"

enum { LENGTH = 64, TRIALS = 200 };

// A program over the vectors a, b and c, with one run.
typedef struct {
    Arena *arena;
    Case subject;
    Expectation expectation;
} Probe;

typedef double Vectors[3][LENGTH];

static Probe probe_of(Arena *arena, DType dtype, const char *result, Vectors data) {
    const char *declared[3], *line = arena_printf(arena, "return %s", result);
    Run *run = ARENA_NEW(arena, Run);
    run->inputs = ARENA_ARRAY(arena, Tensor, 3);
    for (int i = 0; i < 3; i++) {
        declared[i] = arena_printf(arena, "%c: %s[%d]", 'a' + i, dtype_name(dtype), LENGTH);
        run->inputs[i] = tensor_new(arena, dtype, &(Shape){1, {LENGTH}});
        for (int at = 0; at < LENGTH; at++)
            tensor_set_float(&run->inputs[i], at, data[i][at] = dtype_round(dtype, data[i][at]));
    }
    Probe probe = {arena, {.run_count = 1, .runs = run}};
    Diagnostic diagnostic;
    assert_ok(program_parse(arena, &(Source){{3, declared}, {1, &line}}, &probe.subject.program,
                            &diagnostic) &&
                  reference_expect(arena, &probe.subject, &probe.expectation, &diagnostic),
              &diagnostic);
    return probe;
}

static const Tensor *wanted(const Probe *probe) {
    assert_null(probe->expectation.runs[0].inconclusive);
    return &probe->expectation.runs[0].outputs[0].tensor;
}

// Whether the result passes with `value` as its element `at`.
static bool accepts(const Probe *probe, int at, double value) {
    Tensor got = tensor_copy(probe->arena, wanted(probe));
    tensor_set_float(&got, at, value);
    RunResult result = {1, &got, probe->subject.runs[0].inputs};
    return compare_result(probe->arena, &probe->subject, &probe->expectation, 0, &result).verdict ==
           VERDICT_PASS;
}

static void draw(Random *random, Vectors data, double low, double high) {
    for (int i = 0; i < 3; i++)
        for (int at = 0; at < LENGTH; at++)
            data[i][at] = low + (high - low) * (double)(random_next(random) >> 11) * 0x1p-53;
}

static double pairwise(DType dtype, const double *terms, int count) {
    return count == 1
               ? terms[0]
               : dtype_round(dtype, pairwise(dtype, terms, count / 2) +
                                        pairwise(dtype, terms + count / 2, count - count / 2));
}

// Keeps `lanes` running sums, and adds those at the end.
static double in_lanes(DType dtype, const double *terms, int lanes, bool backwards) {
    double sums[LENGTH] = {0};
    for (int at = 0; at < LENGTH; at++)
        sums[at % lanes] =
            dtype_round(dtype, sums[at % lanes] + terms[backwards ? LENGTH - 1 - at : at]);
    return pairwise(dtype, sums, lanes);
}

static void any_order_of_summation_passes(void **state) {
    Random random = random_seeded(1, 0);
    for (int checked = 0; checked < TRIALS; checked++) {
        DType dtype = DTYPE_FLOAT16 + checked % 4;
        Vectors data;
        draw(&random, data, -10, 10);
        Probe probe = probe_of(*state, dtype, "a.sum()", data);
        for (int lanes = 1; lanes <= LENGTH; lanes *= 2) {
            assert_true(accepts(&probe, 0, in_lanes(dtype, data[0], lanes, false)));
            assert_true(accepts(&probe, 0, in_lanes(dtype, data[0], lanes, true)));
            assert_true(accepts(&probe, 0, in_lanes(DTYPE_FLOAT64, data[0], lanes, false)));
        }
    }
}

static void fused_multiply_add_passes(void **state) {
    Random random = random_seeded(2, 0);
    int differing = 0;
    for (int checked = 0; checked < TRIALS; checked++) {
        Vectors data;
        draw(&random, data, -4, 4);
        for (int at = 0; at < LENGTH; at += 2) // cancellation, where fusing shows most
            data[2][at] = -data[0][at] * data[1][at];
        Probe probe = probe_of(*state, DTYPE_FLOAT32, "a * b + c", data);
        Probe dot = probe_of(*state, DTYPE_FLOAT32, "a @ b", data);
        float total = 0;
        for (int at = 0; at < LENGTH; at++) {
            float a = (float)data[0][at], b = (float)data[1][at], c = (float)data[2][at];
            assert_true(accepts(&probe, at, fmaf(a, b, c)) && accepts(&probe, at, a * b + c));
            differing += fmaf(a, b, c) != a * b + c;
            total = fmaf(a, b, total);
        }
        assert_true(accepts(&dot, 0, total));
    }
    assert_true(differing > TRIALS);
}

static void float32_intermediates_pass_for_half_types(void **state) {
    Random random = random_seeded(3, 0);
    int differing = 0;
    for (int checked = 0; checked < TRIALS; checked++) {
        Vectors data;
        draw(&random, data, 0.5, 4);
        DType dtype = checked % 2 ? DTYPE_FLOAT16 : DTYPE_BFLOAT16;
        Probe probe = probe_of(*state, dtype, "((a * b - c) / b).tanh() + a.sqrt()", data);
        for (int at = 0; at < LENGTH; at++) {
            float a = (float)data[0][at], b = (float)data[1][at], c = (float)data[2][at];
            double wide = dtype_round(dtype, tanhf((a * b - c) / b) + sqrtf(a));
            assert_true(accepts(&probe, at, wide));
            differing += wide != tensor_float(wanted(&probe), at);
        }
    }
    assert_true(differing > TRIALS);
}

static void one_element_wrong_by_a_thousandth_fails(void **state) {
    static const char *const RESULTS[] = {
        "a * b + c",   "a / b",    "a.sqrt()",    "a.exp()",      "(a + 1).log()",
        "a.tanh()",    "a ** b",   "a.sigmoid()", "a.sum()",      "a.softmax(0)",
        "a.cumsum(0)", "a.mean()", "a @ b",       "a[:9].prod()", "a.exp().sort().values"};
    Random random = random_seeded(4, 0);
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Vectors data;
        draw(&random, data, 0.5, 4);
        Probe probe = probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data);
        for (int at = 0; at < tensor_count(wanted(&probe)); at++) {
            double right = tensor_float(wanted(&probe), at);
            if (!accepts(&probe, at, right) || accepts(&probe, at, right * 1.001) ||
                accepts(&probe, at, right * 0.999))
                test_fail("%s is judged wrongly at element %d", RESULTS[i], at);
        }
    }
}

static void a_tiny_exponential_may_lose_a_subnormal_term(void **state) {
    Vectors data = {{-85.1875, -70}};
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "a.exp()", data);
    assert_true(accepts(&probe, 0, 0x1p-123));
    assert_false(accepts(&probe, 0, 0x1.4p-124));
    assert_false(accepts(&probe, 1, exp(-70) * 1.001));
}

// The values are XNNPACK's.
static void a_logarithm_near_one_and_a_cosine_near_zero_have_absolute_errors(void **state) {
    Vectors data = {{0.875, 1, 0.0003}};
    Probe logarithm = probe_of(*state, DTYPE_FLOAT32, "a.log()", data);
    assert_true(accepts(&logarithm, 0, -0.13353132));
    assert_false(accepts(&logarithm, 0, -0.13353));
    assert_false(accepts(&logarithm, 1, 1e-7));
    Probe cosine = probe_of(*state, DTYPE_FLOAT32, "a.cos()", data);
    assert_true(accepts(&cosine, 2, 1.0000001));
    assert_false(accepts(&cosine, 2, 1.00001));
}

static void every_function_catches_an_error_of_a_thousandth(void **state) {
    Random random = random_seeded(6, 0);
    for (OpId op = 0; op < (OpId)PRIMITIVE_COUNT; op++) {
        if (!is_real_function(op))
            continue;
        Vectors data;
        draw(&random, data, op == OP_ACOSH ? 1.1 : 0.1, op == OP_ACOSH ? 4 : 0.9);
        const char *call = arena_printf(*state, "a.%s()", OPS[op].name);
        Probe probe = probe_of(*state, DTYPE_FLOAT32, call, data);
        for (int at = 0; at < LENGTH; at++) {
            double right = tensor_float(wanted(&probe), at);
            if (!accepts(&probe, at, right) || accepts(&probe, at, right * 1.001) ||
                accepts(&probe, at, right * 0.999))
                test_fail("%s of %g is judged wrongly", call, data[0][at]);
        }
    }
}

// This is what finds a turning point or a pole that a row of functions.def leaves out.
static void a_function_of_an_interval_covers_all_the_points_in_it(void **state) {
    (void)state;
    for (OpId op = 0; op < (OpId)PRIMITIVE_COUNT; op++) {
        for (int step = -100; is_real_function(op) && step < 100; step++) {
            double low = step * 0.0937, width = step % 2 ? 0.2 : 0.5;
            Real whole = real_function(op, DTYPE_FLOAT64, (Real){low, low, low + width});
            for (int part = 0; part < 16; part++) {
                double x = low + width * part / 16;
                double y = real_function(op, DTYPE_FLOAT64, real_exact(x)).value;
                if (isnan(y) ? !whole.nan : !real_contains(whole, y))
                    test_fail("%s from %g leaves out its value at %g", OPS[op].name, low, x);
            }
        }
    }
}

// The first two are what ONNX Runtime gives, and the others what OpenVINO and IREE give.
static void the_absolute_error_of_a_mature_kernel_passes(void **state) {
    Vectors data = {{-8, 1e-38, -1.82615e-7, 4e-23, 8.5}};
    Probe sigmoid = probe_of(*state, DTYPE_FLOAT32, "a.sigmoid()", data);
    assert_true(accepts(&sigmoid, 0, 0.000335425138));
    assert_false(accepts(&sigmoid, 0, tensor_float(wanted(&sigmoid), 0) * 1.001));
    Probe hyperbolic = probe_of(*state, DTYPE_FLOAT32, "a.tanh()", data);
    assert_true(accepts(&hyperbolic, 1, 9.99989706e-39));
    assert_false(accepts(&hyperbolic, 1, 1e-6));
    assert_true(accepts(&hyperbolic, 4, 1 + 0x1p-23));
    assert_false(accepts(&hyperbolic, 4, 1.00001));
    Probe error = probe_of(*state, DTYPE_FLOAT32, "a.erf()", data);
    assert_true(accepts(&error, 2, 0));
    Probe sine = probe_of(*state, DTYPE_FLOAT32, "a.sinh()", data);
    assert_true(accepts(&sine, 3, 0));
}

static void the_inverse_of_erf_undoes_it(void **state) {
    (void)state;
    for (int step = 1; step < 200; step++) {
        double x = step < 100 ? ldexp(1, -step) : 1 - pow(0.7, step - 99), y = inverse_erf(x);
        assert_true(fabs(erf(y) / x - 1) < 1e-15 && fabs(erfc(y) / (1 - x) - 1) < 1e-13);
        assert_true(inverse_erf(-x) == -y);
    }
}

static void an_angle_across_its_cut_and_a_pole_are_inconclusive(void **state) {
    static const char *const RESULTS[] = {"(a.sqrt() - 2).atan2(b)", "(a.sqrt() - 2).rsqrt()",
                                          "(-a.sqrt()).lgamma()", "(a.sqrt() * 0.78539816).tan()"};
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Vectors data;
        for (int at = 0; at < LENGTH; at++) {
            data[0][at] = 5;
            data[1][at] = data[2][at] = -1;
        }
        assert_null(
            probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data).expectation.runs[0].inconclusive);
        data[0][0] = 4;
        assert_non_null(
            probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data).expectation.runs[0].inconclusive);
    }
}

static void dyadic_results_must_be_exact(void **state) {
    Vectors data;
    for (int at = 0; at < LENGTH; at++)
        data[0][at] = data[1][at] = data[2][at] = (at - 20) / 4.0;
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "(a * b + c / 2).sum()", data);
    float right = (float)tensor_float(wanted(&probe), 0);
    assert_false(accepts(&probe, 0, nextafterf(right, INFINITY)));
    assert_false(accepts(&probe, 0, nextafterf(right, -INFINITY)));
}

static void a_square_may_be_a_product_or_a_power(void **state) {
    Vectors data = {{264.0625}}; // its square lies halfway between two floats
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "a ** 2", data);
    assert_true(tensor_float(wanted(&probe), 0) == 69729);
    assert_true(accepts(&probe, 0, nextafterf(69729, INFINITY)));
    assert_false(accepts(&probe, 0, 69730));
}

static void prelu_may_multiply_a_slope_that_it_does_not_need(void **state) {
    Vectors data = {{2, 2, 2}, {NAN, INFINITY, 3}};
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "F.prelu(a[None], b)", data);
    for (int at = 0; at < 3; at++) {
        assert_true(tensor_float(wanted(&probe), at) == 2);
        assert_int_equal(accepts(&probe, at, NAN), at < 2);
        assert_false(accepts(&probe, at, 3));
    }
}

static void an_aligned_corner_is_exact_only_if_the_step_is_a_power_of_two(void **state) {
    Vectors data = {{1.75, 0.375, 0.375, -0.625}};
    for (int count = 7; count <= 8; count++) {
        const char *call = arena_printf(
            *state, "F.interpolate(a[None, None, :4], %d, None, 'linear', True)", count);
        Probe probe = probe_of(*state, DTYPE_FLOAT32, call, data);
        assert_true(tensor_float(wanted(&probe), 0) == 1.75);
        assert_int_equal(accepts(&probe, 0, 1.7499999), count == 8);
        assert_false(accepts(&probe, 0, 1.74999));
    }
}

static void a_remainder_may_add_the_divisor_to_what_fmod_leaves(void **state) {
    Vectors data = {{-4.94, -6, 4.94}, {0.44, 1.5, 0.44}};
    for (int at = 3; at < LENGTH; at++)
        data[1][at] = 1;
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "a % b", data);
    assert_true(accepts(&probe, 0, 0.3400001));
    assert_false(accepts(&probe, 0, 0.340001));
    assert_false(accepts(&probe, 1, 1e-7));
    assert_false(accepts(&probe, 2, 0.100001));
}

// Either zero would pass, but a report shows this one as expected.
static void a_floored_quotient_of_infinity_has_the_sign_that_pytorch_gives(void **state) {
    Vectors data = {{1, -1, 0, 1}, {INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "a // b", data);
    static const float RIGHT[] = {0.0F, 0.0F, -0.0F, -1.0F};
    assert_memory_equal(wanted(&probe)->data, RIGHT, sizeof RIGHT);
}

static void a_lost_or_invented_nan_fails(void **state) {
    static const char *const RESULTS[] = {"a.maximum(b)", "a.relu()", "a.clamp(0, 1)", "a.amax()",
                                          "a.sum()",      "a * 0",    "a.exp()"};
    Random random = random_seeded(5, 0);
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Vectors data;
        draw(&random, data, 0.5, 4);
        Probe clean = probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data);
        assert_false(accepts(&clean, 0, NAN));
        data[0][0] = NAN;
        Probe probe = probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data);
        assert_true(accepts(&probe, 0, -NAN));
        assert_false(accepts(&probe, 0, tensor_float(wanted(&clean), 0)));
        assert_false(accepts(&probe, 0, INFINITY));
    }
}

static void subnormals_may_be_flushed_and_zeros_are_alike(void **state) {
    Vectors data = {{0x1p-100, 0x1p-100, -0.0}, {0x1p-40, 0x1p-20, 1}};
    Probe probe = probe_of(*state, DTYPE_FLOAT32, "a * b", data);
    assert_true(accepts(&probe, 0, 0x1p-140) && accepts(&probe, 0, 0));
    assert_false(accepts(&probe, 1, 0));
    assert_true(accepts(&probe, 2, 0.0));

    probe = probe_of(*state, DTYPE_FLOAT32, "a.exp()", (Vectors){{-87, -86}});
    assert_true(accepts(&probe, 0, 0));
    assert_false(accepts(&probe, 1, 0));

    Vectors moved = {{0x1p-140, 0x1p-126}};
    probe = probe_of(*state, DTYPE_FLOAT32, "a.clone()", moved);
    assert_true(accepts(&probe, 0, 0x1p-140) && accepts(&probe, 0, 0));
    assert_false(accepts(&probe, 0, 0x1p-141) || accepts(&probe, 1, 0));
}

static void an_uncertain_float_at_a_jump_is_inconclusive(void **state) {
    static const char *const RESULTS[] = {"a.sqrt() > 2", "a.sqrt().floor()", "a.sqrt().long()",
                                          "a.sqrt().argmax()"};
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Vectors data = {{4, 4 + 0x1p-21}};
        assert_non_null(
            probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data).expectation.runs[0].inconclusive);
        data[0][0] = 5;
        data[0][1] = 6;
        assert_null(
            probe_of(*state, DTYPE_FLOAT32, RESULTS[i], data).expectation.runs[0].inconclusive);
    }
}

// The root of 4 may come out above that of the next float, and a subnormal may tie with 0.
static void sorted_values_pass_in_any_order_that_their_intervals_allow(void **state) {
    Vectors data = {{4, 4 + 0x1p-21, 9}, {0x1p-140, 0, 1}};
    Probe roots = probe_of(*state, DTYPE_FLOAT32, "a[:3].sqrt().sort(stable=True).values", data);
    assert_true(accepts(&roots, 0, 2 + 0x1p-22) && accepts(&roots, 1, 2));
    assert_false(accepts(&roots, 1, 3) || accepts(&roots, 2, 2));
    Probe tiny = probe_of(*state, DTYPE_FLOAT32, "b[:3].sort(stable=True).values", data);
    assert_true(accepts(&tiny, 0, 0x1p-140) && accepts(&tiny, 1, 0));
    assert_false(accepts(&tiny, 2, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(any_order_of_summation_passes),
        ARENA_TEST(fused_multiply_add_passes),
        ARENA_TEST(float32_intermediates_pass_for_half_types),
        ARENA_TEST(a_logarithm_near_one_and_a_cosine_near_zero_have_absolute_errors),
        ARENA_TEST(a_tiny_exponential_may_lose_a_subnormal_term),
        ARENA_TEST(one_element_wrong_by_a_thousandth_fails),
        ARENA_TEST(every_function_catches_an_error_of_a_thousandth),
        ARENA_TEST(a_function_of_an_interval_covers_all_the_points_in_it),
        ARENA_TEST(the_absolute_error_of_a_mature_kernel_passes),
        ARENA_TEST(the_inverse_of_erf_undoes_it),
        ARENA_TEST(an_angle_across_its_cut_and_a_pole_are_inconclusive),
        ARENA_TEST(dyadic_results_must_be_exact),
        ARENA_TEST(a_square_may_be_a_product_or_a_power),
        ARENA_TEST(a_floored_quotient_of_infinity_has_the_sign_that_pytorch_gives),
        ARENA_TEST(a_lost_or_invented_nan_fails),
        ARENA_TEST(subnormals_may_be_flushed_and_zeros_are_alike),
        ARENA_TEST(prelu_may_multiply_a_slope_that_it_does_not_need),
        ARENA_TEST(an_aligned_corner_is_exact_only_if_the_step_is_a_power_of_two),
        ARENA_TEST(a_remainder_may_add_the_divisor_to_what_fmod_leaves),
        ARENA_TEST(an_uncertain_float_at_a_jump_is_inconclusive),
        ARENA_TEST(sorted_values_pass_in_any_order_that_their_intervals_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
