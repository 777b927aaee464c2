// Seeded properties that hold for every case.
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/printer.h"
#include "generators/random.h"
#include "generators/reduce.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static Case generated(Arena *arena, uint64_t seed, int index) {
    return test_generate(arena, &(GeneratorOptions){0}, seed, index).subject;
}

static void assert_reads_back(Arena *arena, const Case *subject) {
    Program program = program_renamed(arena, &subject->program), parsed;
    Source source = program_print(arena, &program);
    Diagnostic diagnostic;
    assert_ok(program_parse(arena, &source, &parsed, &diagnostic), &diagnostic);
    // The text says nothing of these two.
    for (int i = 0; i < program.input_count && i < parsed.input_count; i++) {
        parsed.inputs[i].layout = program.inputs[i].layout;
        parsed.inputs[i].constant = program.inputs[i].constant;
    }
    if (!program_equal(&program, &parsed))
        test_fail("this reads back as another program:\n%s", case_encode(arena, subject));
}

static void print_then_parse_is_the_identity(void **state) {
    for (int index = 0; index < 10000; index++, arena_reset(*state)) {
        Case subject = generated(*state, 11, index);
        assert_reads_back(*state, &subject);
    }
    Lines paths = test_case_paths(*state, "corpus");
    for (int i = 0; i < paths.count; i++) {
        Case subject = test_case_load(*state, paths.lines[i]);
        assert_reads_back(*state, &subject);
    }
}

static void assert_same_tensors(const Tensor *a, const Tensor *b, int count) {
    assert_int_equal(!a, !b);
    for (int i = 0; a && b && i < count; i++) {
        assert_int_equal(!a[i].data, !b[i].data);
        assert_true(!a[i].data || tensor_identical(&a[i], &b[i]));
    }
}

static void save_then_load_is_exact(void **state) {
    for (int index = 0; index < 3000; index++) {
        Arena arena = {0};
        Case subject = generated(&arena, 12, index), loaded;
        const char *text = case_encode(&arena, &subject);
        Diagnostic diagnostic;
        if (index % 100 == 0) {
            const char *path = test_path(state, index % 200 ? "a.json" : "a.json.gz");
            assert_ok(case_save(&arena, &subject, path, &diagnostic), &diagnostic);
            loaded = test_case_load(&arena, path);
        } else {
            assert_ok(case_decode(&arena, text, strlen(text), &loaded, &diagnostic), &diagnostic);
        }
        assert_true(program_equal(&subject.program, &loaded.program));
        assert_int_equal(subject.run_count, loaded.run_count);
        for (int run = 0; run < subject.run_count; run++) {
            const Run *a = &subject.runs[run], *b = &loaded.runs[run];
            assert_same_tensors(a->inputs, b->inputs, subject.program.input_count);
            assert_same_tensors(a->outputs, b->outputs, subject.program.output_count);
            assert_same_tensors(a->mutated, b->mutated, subject.program.input_count);
        }
        assert_string_equal(text, case_encode(&arena, &loaded));
        arena_free(&arena);
    }
}

// Stands for a bug in one operator, which shows only now and then so that reductions wander.
typedef struct {
    OpId op;
    bool seen;
    int keep_rate, steps;
    Random random;
} Watch;

static void look_for_op(void *context, const Expr *call) {
    Watch *watch = context;
    watch->seen |= call->op == watch->op && call->type == TYPE_TENSOR;
}

static bool has_watched_op(Watch *watch, const Case *subject) {
    watch->seen = false;
    test_visit_calls(&subject->program, look_for_op, watch);
    return watch->seen;
}

static ReduceAnswer check_step(void *context, Arena *scratch, const Case *candidate,
                               const Expectation *expectation, ReduceStep step) {
    (void)step;
    Watch *watch = context;
    watch->steps++;
    assert_null(expectation_inconclusive(candidate, expectation));
    const char *text = case_encode(scratch, candidate);
    Case loaded;
    Diagnostic diagnostic;
    if (!case_decode(scratch, text, strlen(text), &loaded, &diagnostic))
        test_fail("%s\n%s", diagnostic.message, text);
    test_expect(scratch, &loaded);
    return has_watched_op(watch, candidate) && random_percent(&watch->random, watch->keep_rate)
               ? REDUCE_KEEP
               : REDUCE_REJECT;
}

static void note_last_op(void *context, const Expr *call) {
    if (call->type == TYPE_TENSOR)
        ((Watch *)context)->op = call->op;
}

static Case reduced_round_an_operator(Arena *arena, int index, Watch *watch) {
    Case subject = generated(arena, 13, index);
    test_visit_calls(&subject.program, note_last_op, watch);
    Case reduced = reduce_case(arena, &subject, check_step, watch);
    assert_true(has_watched_op(watch, &reduced));
    test_expect(arena, &reduced);
    return reduced;
}

static void every_reduction_step_is_valid(void **state) {
    Watch watch = {.keep_rate = 25, .random = random_seeded(13, 0)};
    for (int index = 0; index < 150; index++, arena_reset(*state))
        reduced_round_an_operator(*state, index, &watch);
    assert_true(watch.steps > 5000);
}

// Written cases have spellings that no generated one has.
static void every_reduction_step_of_a_written_case_is_valid(void **state) {
    Watch watch = {.keep_rate = 15, .random = random_seeded(14, 0)};
    Lines paths = test_case_paths(*state, "corpus/language");
    for (int i = 0; i < paths.count; i++) {
        Case subject = test_case_load(*state, paths.lines[i]);
        test_visit_calls(&subject.program, note_last_op, &watch);
        Case reduced = reduce_case(*state, &subject, check_step, &watch);
        assert_true(has_watched_op(&watch, &reduced));
    }
    assert_true(watch.steps > 1000);
}

static void a_failure_of_one_operator_reduces_to_that_operator(void **state) {
    Watch watch = {.keep_rate = 100};
    for (int index = 1000; index < 1300; index++, arena_reset(*state)) {
        Case reduced = reduced_round_an_operator(*state, index, &watch);
        if (program_operator_count(&reduced.program) > 2 || reduced.run_count > 1)
            test_fail("not reduced to %s:\n%s", OPS[watch.op].name, case_encode(*state, &reduced));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(print_then_parse_is_the_identity),
        ARENA_TEST(save_then_load_is_exact),
        ARENA_TEST(every_reduction_step_is_valid),
        ARENA_TEST(every_reduction_step_of_a_written_case_is_valid),
        ARENA_TEST(a_failure_of_one_operator_reduces_to_that_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
