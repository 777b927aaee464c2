// Intervals that are too wide to mean anything, from both sides: what is vague, and what is not.
#include <math.h>

#include "generators/mutate.h"
#include "generators/random.h"
#include "generators/reduce.h"
#include "harness/engines/differential.h"
#include "harness/exec/reference_backend.h"
#include "oracles/compare.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { WIDTH = 32, HIDDEN = 64, SHALLOW = 2, DEEP = 7 };

static const char RESIDUAL[] = "x = x + (x @ a).relu() @ b";

typedef struct {
    const char *block; // repeated `depth` times
    int depth;
    const char *ending;
    double input_scale, weight_scale;
    DType dtype;
} Model;

static Tensor uniform(Arena *arena, Random *random, DType dtype, Shape shape, double deviation) {
    Tensor tensor = tensor_new(arena, dtype, &shape);
    for (int64_t at = 0; at < tensor_count(&tensor); at++)
        tensor_set_float(&tensor, at,
                         deviation * sqrt(3) * ((double)(random_next(random) >> 11) * 0x1p-52 - 1));
    return tensor;
}

static CheckedCase checked_model(Arena *arena, Model model) {
    const Shape shapes[] = {{2, {2, WIDTH}}, {2, {WIDTH, HIDDEN}}, {2, {HIDDEN, WIDTH}}};
    const double scales[] = {model.input_scale, model.weight_scale / sqrt(WIDTH),
                             model.weight_scale / sqrt(HIDDEN)};
    Random random = random_seeded(1, 0);
    Source source = {0};
    Run *run = ARENA_NEW(arena, Run);
    run->inputs = ARENA_ARRAY(arena, Tensor, 3);
    for (int i = 0; i < 3; i++) {
        const char *declared = arena_printf(arena, "%c: %s%s", "xab"[i], dtype_name(model.dtype),
                                            shape_text(arena, &shapes[i]));
        ARENA_PUSH(arena, source.inputs.lines, source.inputs.count, declared);
        run->inputs[i] = uniform(arena, &random, model.dtype, shapes[i], scales[i]);
    }
    for (int i = 0; i <= model.depth; i++)
        ARENA_PUSH(arena, source.program.lines, source.program.count,
                   i < model.depth ? model.block : model.ending);
    CheckedCase checked = {{.run_count = 1, .runs = run}};
    Diagnostic diagnostic;
    assert_ok(program_parse(arena, &source, &checked.subject.program, &diagnostic) &&
                  reference_expect(arena, &checked.subject, &checked.expectation, &diagnostic),
              &diagnostic);
    assert_null(checked.expectation.runs[0].inconclusive);
    return checked;
}

static const char *vagueness_of(Arena *arena, Model model) {
    CheckedCase checked = checked_model(arena, model);
    return expectation_vague(arena, &checked.subject, &checked.expectation);
}

static Model residual(int depth, const char *ending) {
    return (Model){RESIDUAL, depth, ending, 1, 1, DTYPE_FLOAT32};
}

// The verdict on stored outputs that are the right ones times `factor`.
static Verdict verdict_when_scaled(Arena *arena, Model model, double factor) {
    CheckedCase checked = checked_model(arena, model);
    Tensor stored = tensor_copy(arena, &checked.expectation.runs[0].outputs[0].tensor);
    for (int64_t at = 0; at < tensor_count(&stored); at++)
        tensor_set_float(&stored, at, factor * tensor_float(&stored, at));
    checked.subject.runs[0].output_count = 1;
    checked.subject.runs[0].outputs = &stored;
    Execution execution = {judge_stored(arena, &checked)};
    Sandbox sandbox = {&(Target){&REFERENCE_BACKEND}};
    assert_true(judge_execution(&sandbox, arena, &checked, &execution, &(Diagnostic){0}));
    return execution.outcome.verdict;
}

static void assert_wrong_outputs_never_pass(Arena *arena, Model model) {
    model.depth = SHALLOW;
    if (verdict_when_scaled(arena, model, 1) != VERDICT_PASS)
        test_fail("%s: %s", model.ending, vagueness_of(arena, model));
    for (model.depth = 1; model.depth <= DEEP; model.depth++)
        if (verdict_when_scaled(arena, model, 0) == VERDICT_PASS ||
            verdict_when_scaled(arena, model, 1.2) == VERDICT_PASS)
            test_fail("wrong outputs pass at depth %d: %s", model.depth, model.ending);
    model.depth = DEEP;
    assert_int_equal(verdict_when_scaled(arena, model, 1), VERDICT_INCONCLUSIVE);
}

static void wrong_outputs_pass_at_no_depth_and_no_scale(void **state) {
    static const char *const ENDINGS[] = {
        "return x",
        "return x * 0.001",
        "return x * 1e-20",
        "return x / 3333.3",
        "return x.mean() * 1e-6",
        "return (x * 1e-6).relu()",
        "return (x * 1e-6).tanh()",
        "return x.clamp(-0.001, 0.001)",
        "return F.pad(x * 1e-6, (0, 500), value=1.0)",
    };
    for (int i = 0; i < COUNT_OF(ENDINGS); i++)
        assert_wrong_outputs_never_pass(*state, residual(0, ENDINGS[i]));
    assert_wrong_outputs_never_pass(*state,
                                    (Model){RESIDUAL, 0, "return x", 1e-3, 1, DTYPE_FLOAT32});
    assert_wrong_outputs_never_pass(
        *state, (Model){"x = (x @ a).tanh() @ b", 0, "return x", 1, 0.4, DTYPE_FLOAT32});
}

static void zeros_pass_in_no_half_type_and_no_long_chain(void **state) {
    for (int depth = 1; depth <= 3; depth++)
        for (DType dtype = DTYPE_FLOAT16; dtype <= DTYPE_BFLOAT16; dtype++)
            assert_int_not_equal(
                verdict_when_scaled(*state, (Model){RESIDUAL, depth, "return x", 1e-3, 1, dtype},
                                    0),
                VERDICT_PASS);
    for (int depth = 1; depth < 30; depth++) {
        Model chain = {"x = x * 2.1 - x * 1.1", depth, "return x", 1e-6, 1, DTYPE_FLOAT32};
        assert_int_not_equal(verdict_when_scaled(*state, chain, 0), VERDICT_PASS);
    }
}

static void honest_cancellations_are_not_vague(void **state) {
    static const char *const RESULTS[] = {
        "x.exp() - x.exp()",
        "(x.exp() - x.exp()) * 3 / 7",
        "(x.exp() - x.exp()).relu() @ a",
        "(x.exp() - x.exp()) ** 2",
        "(x.exp() - x.exp()).abs().sqrt()",
        "(x.exp() / x.exp()).log()",
        "x.exp().log() - x",
        "x.half().float() - x",
        "(x - x.mean()).sum()",
        "x.softmax(1).sum(1) - 1",
        "(x * 100).softmax(1)",
        "(x - 200).exp()",
        "(x * 1e6) @ a",
        // One element of a row is near zero, and its root may be NaN.
        "(x[0].exp() - x[0].amin().exp()).sqrt()",
    };
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        const char *vague =
            vagueness_of(*state, residual(0, arena_printf(*state, "return %s", RESULTS[i])));
        if (vague)
            test_fail("%s: %s", RESULTS[i], vague);
    }
}

static void the_message_names_the_tensor_and_the_width(void **state) {
    const char *vague = vagueness_of(*state, residual(DEEP, "return a, x"));
    assert_contains(vague, "run 1, output 2: the intervals are too wide");
    assert_contains(vague, ", a width of ");
    Model written = {"x += (x @ a).relu() @ b", DEEP, "return a", 1, 1, DTYPE_FLOAT32};
    assert_contains(vagueness_of(*state, written), "run 1, input x afterwards: ");
}

static void infinities_and_nans_can_empty_a_check(void **state) {
    assert_contains(vagueness_of(*state, residual(0, "return (x.exp() - x.exp()).abs().log()")),
                    "accepts -inf to ");
    assert_contains(vagueness_of(*state, residual(0, "return (x.exp() - x.exp()).sqrt()")),
                    " or nan");
    assert_null(vagueness_of(*state, residual(0, "return (x + 200).exp(), x.log()")));
}

static void a_vague_output_can_still_be_wrong(void **state) {
    assert_int_equal(verdict_when_scaled(*state, residual(DEEP, "return x"), 1e30),
                     VERDICT_WRONG_VALUE);
}

static void ignore_phase(const char *phase) {
    (void)phase;
}

static void the_fuzz_target_calls_it_inconclusive(void **state) {
    Expectation session;
    Contestant contestant = {&REFERENCE_BACKEND, &session, ignore_phase};
    CheckedCase deep = checked_model(*state, residual(DEEP, "return x"));
    CheckedCase shallow = checked_model(*state, residual(SHALLOW, "return x"));
    assert_int_equal(differential_judge(*state, &contestant, &deep).verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(differential_judge(*state, &contestant, &shallow).verdict, VERDICT_PASS);
}

typedef struct {
    int questions, vague_ones; // by their intervals
} Asked;

static ReduceAnswer count_vague_ones(void *context, Arena *scratch, const Case *candidate,
                                     const Expectation *expectation, ReduceStep step) {
    (void)step;
    Asked *asked = context;
    asked->vague_ones += expectation_vague(scratch, candidate, expectation) ||
                         expectation_is_estimated(candidate, expectation);
    return ++asked->questions < 20 ? REDUCE_REJECT : REDUCE_STOP;
}

static void the_reducer_never_makes_a_case_vague(void **state) {
    Asked from_sharp = {0}, from_vague = {0};
    // Without its last step, it is vague.
    Case sharp = checked_model(*state, residual(DEEP, "return x * 1e-20 + 1")).subject;
    Case vague = checked_model(*state, residual(DEEP, "return x * 1e-20")).subject;
    reduce_case(*state, &sharp, count_vague_ones, &from_sharp);
    reduce_case(*state, &vague, count_vague_ones, &from_vague);
    assert_true(from_sharp.questions > 0);
    assert_int_equal(from_sharp.vague_ones, 0);
    assert_true(from_vague.vague_ones > 0);
}

static ReduceAnswer count_malformed_ones(void *context, Arena *scratch, const Case *candidate,
                                         const Expectation *expectation, ReduceStep step) {
    (void)scratch, (void)step;
    *(int *)context += expectation_is_malformed(candidate, expectation);
    return REDUCE_REJECT;
}

static int malformed_candidates(Arena *arena, int columns) {
    Case subject = test_case(
        arena, arena_printf(arena,
                            "{`edgewise`: 1, `inputs`: [`x: float64[0, %d]`, `i: int64[1]`],"
                            "`program`: [`return x[:, i]`], `runs`: [{`inputs`: {`x`: {`shape`: "
                            "[0, %d], `data`: []}, `i`: {`shape`: [1], `data`: [1]}}}]}",
                            columns, columns));
    int count = 0;
    reduce_case(arena, &subject, count_malformed_ones, &count);
    return count;
}

// With one column, the index is out of range, and PyTorch does not look.
static void the_reducer_never_makes_a_call_malformed(void **state) {
    assert_int_equal(malformed_candidates(*state, 2), 0);
    assert_true(malformed_candidates(*state, 1) > 0);
}

// At this scale, every width is within what the generator allows to each statement.
static void no_mutant_of_a_vague_case_is_vague(void **state) {
    CheckedCase parent =
        checked_model(*state, (Model){RESIDUAL, 4, "return x", 1e-6, 1, DTYPE_FLOAT32});
    assert_non_null(expectation_vague(*state, &parent.subject, &parent.expectation));
    GeneratorOptions options = test_options((GeneratorFlags){0});
    Random random = random_seeded(2, 0);
    int made = 0;
    for (int i = 0; i < 20; i++) {
        Generated mutant;
        if (!mutate_case(*state, &random,
                         &(Lineage){.parent = &parent.subject, .options = &options},
                         mutation_draw(&random), &mutant))
            continue;
        test_expect(*state, &mutant.subject);
        made++;
    }
    assert_true(made > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(wrong_outputs_pass_at_no_depth_and_no_scale),
        ARENA_TEST(zeros_pass_in_no_half_type_and_no_long_chain),
        ARENA_TEST(honest_cancellations_are_not_vague),
        ARENA_TEST(the_message_names_the_tensor_and_the_width),
        ARENA_TEST(infinities_and_nans_can_empty_a_check),
        ARENA_TEST(a_vague_output_can_still_be_wrong),
        ARENA_TEST(the_fuzz_target_calls_it_inconclusive),
        ARENA_TEST(the_reducer_never_makes_a_case_vague),
        ARENA_TEST(the_reducer_never_makes_a_call_malformed),
        ARENA_TEST(no_mutant_of_a_vague_case_is_vague),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
