// The excuse of a backend that computes 64-bit types in 32 bits: where it holds, and where not.
#include <math.h>
#include <stdlib.h>

#include "corpus/case/case_file.h"
#include "harness/exec/judge.h"
#include "oracles/narrowing/twin.h"
#include "oracles/survey.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

#define assert_verdict(outcome, name) assert_string_equal(verdict_name((outcome).verdict), name)

static void *picky_open(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config;
    (void)diagnostic;
    return calloc(1, sizeof(Expectation));
}

// It has a bug in `abs`, and lacks `neg` for float64 and `add` for a literal beyond int32.
static void find_complaint(void *context, const Expr *call) {
    const Expr *other = call->op == OP_ADD ? call->children[1] : NULL;
    if (call->op == OP_ABS)
        *(const char **)context = "abs is broken";
    if (other && other->kind == EXPR_LITERAL && !dtype_holds(DTYPE_INT32, other->integer))
        *(const char **)context = "the constant is too large";
}

static bool picky_compile(void *session, Job *job) {
    const char *complaint = NULL;
    test_visit_calls(&job->subject->program, find_complaint, (void *)&complaint);
    Survey survey = survey_case(job->arena, job->subject);
    for (int i = 0; !complaint && i < survey.use_count; i++)
        if (survey.uses[i].op == OP_NEG && survey.uses[i].dtype == DTYPE_FLOAT64)
            complaint = "no neg for float64";
    if (complaint)
        return job_fail(job, VERDICT_ERROR, "%s", complaint);
    return reference_expect(job->arena, job->subject, session, &(Diagnostic){0});
}

static bool picky_run(void *session, Job *job, int run, RunResult *result) {
    *result = expectation_result(job->arena, job->subject, &((Expectation *)session)->runs[run]);
    return true;
}

static const Backend PICKY = {.name = "picky",
                              .narrows = true,
                              .open = picky_open,
                              .compile = picky_compile,
                              .run = picky_run,
                              .close = free};
static const Target TARGET = {&PICKY, .label = "picky", .timeout_seconds = 60};

// Only the first of two runs has an integer beyond int32. `lines` are in JSON.
static CheckedCase checked_of(Arena *arena, const char *lines) {
    static const char FLOATS[] = "`d`: {`shape`: [3], `data`: [0.1, 2, 1e300]},"
                                 "`f`: {`shape`: [3], `data`: [0.5, 2, 3]}";
    CheckedCase checked = {test_case(
        arena,
        arena_printf(arena,
                     "{`edgewise`: 1, `inputs`: [`d: float64[3]`, `f: float32[3]`, `i: int64[3]`],"
                     "`program`: [%s], `runs`: ["
                     "{`inputs`: {%s, `i`: {`shape`: [3], `data`: [4294967297, 2, 3]}}},"
                     "{`inputs`: {%s, `i`: {`shape`: [3], `data`: [1, 2, 3]}}}]}",
                     lines, FLOATS, FLOATS))};
    checked.expectation = test_expect(arena, &checked.subject);
    return checked;
}

// A case, and a backend's answer to it. That starts out right.
typedef struct {
    Arena *arena;
    CheckedCase checked;
    Execution execution;
} Trial;

static Trial trial_on(Arena *arena, CheckedCase checked) {
    int runs = checked.subject.run_count;
    Trial trial = {arena, checked, {{VERDICT_PASS}, runs, ARENA_ARRAY(arena, RunResult, runs)}};
    for (int run = 0; run < runs; run++)
        trial.execution.results[run] =
            expectation_result(arena, &checked.subject, &checked.expectation.runs[run]);
    return trial;
}

static Trial trial_of(Arena *arena, const char *lines) {
    return trial_on(arena, checked_of(arena, lines));
}

static void set_element(Arena *arena, Tensor *tensor, int at, double value) {
    *tensor = tensor_copy(arena, tensor);
    if (dtype_is_float(tensor->dtype))
        tensor_set_float(tensor, at, value);
    else
        tensor_set_int(tensor, at, (int64_t)value);
}

static void answer(Trial *trial, int run, int output, int at, double value) {
    set_element(trial->arena, &trial->execution.results[run].outputs[output], at, value);
}

static Outcome judged(Trial trial) {
    Sandbox sandbox = {&TARGET};
    Diagnostic diagnostic;
    assert_ok(judge_execution(&sandbox, trial.arena, &trial.checked, &trial.execution, &diagnostic),
              &diagnostic);
    return trial.execution.outcome;
}

// The outcome if one element of the first run's last output is `value`.
static Outcome judged_with(Arena *arena, const char *lines, int at, double value) {
    Trial trial = trial_of(arena, lines);
    answer(&trial, 0, trial.checked.subject.program.output_count - 1, at, value);
    return judged(trial);
}

static void float32_rounding_is_excused_and_no_more(void **state) {
    assert_verdict(judged(trial_of(*state, "`return -d`")), "pass");
    assert_verdict(judged_with(*state, "`return -d`", 0, -0.1F), "unsupported");
    assert_verdict(judged_with(*state, "`return -d`", 2, -INFINITY), "unsupported");
    assert_verdict(judged_with(*state, "`return -d`", 2, -DTYPES[DTYPE_FLOAT32].largest),
                   "unsupported");
    assert_verdict(judged_with(*state, "`return f.double() / 3`", 1, 2 / 3.0F), "unsupported");
    assert_verdict(judged_with(*state, "`return f.double() * float('inf')`", 0, 1.7e38),
                   "unsupported");
    assert_verdict(judged_with(*state, "`return torch.DoubleTensor([0.1])`", 0, 0.1F),
                   "unsupported");
    assert_verdict(judged_with(*state, "`return torch.DoubleTensor([0.1])`", 0, 0.11),
                   "wrong-value");
    assert_verdict(judged_with(*state, "`return f * float('inf')`", 0, 1.7e38), "wrong-value");
    assert_verdict(judged_with(*state, "`return -d`", 0, 7), "wrong-value");
    assert_verdict(judged_with(*state, "`return -d`", 0, -0.100001), "wrong-value");
    assert_verdict(judged_with(*state, "`return -d`", 1, -2.0000001), "wrong-value");
    assert_verdict(judged_with(*state, "`return f.double() / 3`", 1, 0.667), "wrong-value");
}

static void an_integer_beyond_int32_excuses_what_hangs_on_it(void **state) {
    assert_verdict(judged_with(*state, "`return -i`", 0, -1), "unsupported");
    assert_verdict(judged_with(*state, "`return i > 1`", 0, 0), "unsupported");
    assert_verdict(judged_with(*state, "`return i == 4294967297`", 0, 0), "unsupported");
    assert_verdict(judged_with(*state, "`return f.long() * 2 ** 30 // 8`", 1, 0), "unsupported");
    assert_verdict(judged_with(*state, "`return f.long() < 2 ** 32`", 1, 0), "unsupported");
    assert_verdict(judged_with(*state, "`return -i`", 1, 7), "wrong-value");
    assert_verdict(judged_with(*state, "`return torch.ones_like(i)`", 0, 7), "wrong-value");
    assert_verdict(judged_with(*state, "`return f[:2 ** 62]`", 0, 7), "wrong-value");
    Trial in_the_other_run = trial_of(*state, "`return -i`");
    answer(&in_the_other_run, 1, 0, 0, 7);
    assert_verdict(judged(in_the_other_run), "wrong-value");
}

// In float32, `d == 0.1` has no right answer at all.
static void one_tensor_is_no_excuse_for_another(void **state) {
    assert_verdict(judged_with(*state, "`return -f`", 0, 7), "wrong-value");
    assert_verdict(judged_with(*state, "`return d == 0.1`", 0, 0), "unsupported");
    assert_verdict(judged_with(*state, "`return d == 0.1, -i, -f`", 0, 7), "wrong-value");
    assert_verdict(judged_with(*state, "`m = d == 0.1`, `return m, f.int()`", 0, 7), "wrong-value");
    Trial trial = trial_of(*state, "`return -d`");
    set_element(*state, &trial.execution.results[0].inputs_after[1], 0, 7);
    assert_contains(judged(trial).message, "input f afterwards");
}

static void dependence_follows_writes_and_views(void **state) {
    assert_verdict(judged_with(*state, "`v = f[:]`, `v[d == 0.1] = 9.0`, `return f`", 0, 0.5),
                   "unsupported");
    assert_verdict(
        judged_with(*state, "`t = [f, f]`, `f[d == 0.1] += 9.0`, `return torch.cat(t)`", 0, 0.5),
        "unsupported");
    assert_verdict(judged_with(*state, "`y = -f`, `f[d == 0.1] = 9.0`, `return y`", 0, 7),
                   "wrong-value");
    assert_verdict(judged_with(*state, "`y = f.double()`, `y += 1`, `return y, f`", 0, 1.5),
                   "wrong-value");
}

static void an_explained_difference_hides_no_later_failure(void **state) {
    Trial trial = trial_of(*state, "`return -d, -f`");
    answer(&trial, 0, 0, 0, -0.1F);
    answer(&trial, 1, 0, 0, -0.1F);
    answer(&trial, 1, 1, 2, 7);
    assert_contains(judged(trial).message, "run 2, output 2: 1 of 3 elements differ");
    trial = trial_of(*state, "`return -d`");
    answer(&trial, 0, 0, 0, -0.1F);
    trial.execution.result_count = 1;
    trial.execution.outcome = (Outcome){VERDICT_CRASH, "run", "killed"};
    assert_verdict(judged(trial), "crash");
}

static Outcome judged_as(Arena *arena, const char *lines, DType dtype, int64_t length) {
    Trial trial = trial_of(arena, lines);
    trial.execution.results[1].outputs[0] = tensor_new(arena, dtype, &(Shape){1, {length}});
    return judged(trial);
}

static void shapes_and_dtypes_need_an_explanation_too(void **state) {
    assert_verdict(judged_as(*state, "`return f[d == 0.1]`", DTYPE_FLOAT32, 0), "unsupported");
    assert_verdict(judged_as(*state, "`return d == 0.1`", DTYPE_BOOL, 0), "wrong-shape");
    assert_verdict(judged_as(*state, "`return d[f > 1]`", DTYPE_FLOAT64, 0), "wrong-shape");
    assert_verdict(judged_as(*state, "`return f.double() * 0`", DTYPE_FLOAT32, 3), "unsupported");
    assert_verdict(judged_as(*state, "`return f.double()`", DTYPE_FLOAT32, 3), "wrong-value");
    assert_verdict(judged_as(*state, "`return f.double() * 0`", DTYPE_FLOAT16, 3), "wrong-dtype");
}

static Outcome compiled(Sandbox *sandbox, Arena *arena, const char *lines) {
    CheckedCase checked = checked_of(arena, lines);
    Outcome outcome;
    Diagnostic diagnostic;
    assert_ok(judge_case(sandbox, arena, &checked, &outcome, &diagnostic), &diagnostic);
    return outcome;
}

static void an_error_is_excused_only_if_it_goes_with_the_64_bits(void **state) {
    Sandbox sandbox = {&TARGET};
    assert_verdict(compiled(&sandbox, *state, "`return -d`"), "unsupported");
    assert_verdict(compiled(&sandbox, *state, "`return -f.double()`"), "unsupported");
    assert_verdict(compiled(&sandbox, *state, "`return -i.view(torch.float64)`"), "unsupported");
    assert_verdict(compiled(&sandbox, *state, "`return i + 4294967296`"), "unsupported");
    assert_verdict(compiled(&sandbox, *state, "`return f.abs()`"), "error");
    assert_verdict(compiled(&sandbox, *state, "`return d.abs()`"), "error");
    assert_verdict(compiled(&sandbox, *state, "`return i.abs()`"), "error");
    assert_verdict(compiled(&sandbox, *state, "`return f.abs(), d.view(torch.int64)`"), "error");
    sandbox_stop(&sandbox);
}

static void a_wide_view_of_narrow_elements_is_narrowed_within_its_storage(void **state) {
    Trial trial = trial_of(*state, "`return i.short().repeat(400).view(torch.int64)`");
    answer(&trial, 0, 0, 0, 7);
    assert_verdict(judged(trial), "unsupported");
}

static bool views_bits(Arena *arena, const Case *subject) {
    Survey survey = survey_case(arena, subject);
    for (int i = 0; i < survey.use_count; i++)
        if (survey.uses[i].op == OP_VIEW_DTYPE)
            return true;
    return false;
}

// What the twin gives is what a correct backend that narrows may give.
static void a_correct_backend_is_never_blamed(void **state) {
    GeneratorOptions options = test_options((GeneratorFlags){.dtypes = "float64,int64,bool"});
    int excused = 0;
    for (int index = 0; index < 1500; index++) {
        arena_reset(*state);
        Generated generated = test_generate(*state, &options, 3, index);
        CheckedCase twin = {0};
        if (twin_make(*state, &generated.subject, &twin.subject) != TWIN_MADE ||
            views_bits(*state, &generated.subject))
            continue;
        assert_true(reference_expect(*state, &twin.subject, &twin.expectation, &(Diagnostic){0}));
        if (expectation_inconclusive(&twin.subject, &twin.expectation))
            continue;
        Trial trial = trial_on(*state, twin);
        trial.checked = (CheckedCase){generated.subject, generated.expectation};
        Outcome outcome = judged(trial);
        if (verdict_is_divergence(outcome.verdict))
            test_fail("%s\n%s", outcome.message, case_encode(*state, &generated.subject));
        excused += outcome.verdict == VERDICT_UNSUPPORTED;
    }
    assert_true(excused > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_wide_view_of_narrow_elements_is_narrowed_within_its_storage),
        ARENA_TEST(float32_rounding_is_excused_and_no_more),
        ARENA_TEST(an_integer_beyond_int32_excuses_what_hangs_on_it),
        ARENA_TEST(one_tensor_is_no_excuse_for_another),
        ARENA_TEST(dependence_follows_writes_and_views),
        ARENA_TEST(an_explained_difference_hides_no_later_failure),
        ARENA_TEST(shapes_and_dtypes_need_an_explanation_too),
        ARENA_TEST(an_error_is_excused_only_if_it_goes_with_the_64_bits),
        ARENA_TEST(a_correct_backend_is_never_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
