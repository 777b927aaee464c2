// The real torch-eager worker, driven without the harness.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/external/outside.h"
#include "corpus/case/files.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

#define CASE_OF(type, fields, program, tensor)                                                     \
    "{`edgewise`: 1, `inputs`: [`x: " type "`], " fields "`program`: [" program                    \
    "], `runs`: [{`inputs`: {`x`: " tensor "}}]}"
#define MATRIX(fields, program)                                                                    \
    CASE_OF("int8[2, 3]", fields, program, "{`shape`: [2, 3], `data`: [1, 2, 3, 4, 5, 6]}")

static const Backend *const BACKEND = &TORCH_EAGER_BACKEND;
static void *session; // shared, since importing PyTorch takes seconds

static int open_session(void **state) {
    (void)state;
    Diagnostic diagnostic;
    session = BACKEND->open(&(BackendConfig){0}, &diagnostic);
    if (!session)
        print_error("%s\n", diagnostic.message);
    return !session;
}

static int close_session(void **state) {
    (void)state;
    if (session)
        BACKEND->close(session);
    return 0;
}

static void ignore_phase(Job *job, const char *phase) {
    (void)job, (void)phase;
}

static Job attempt(Arena *arena, const Case *subject, void (*enter)(Job *, const char *),
                   RunResult *result) {
    Job job = {arena, subject, enter};
    if (BACKEND->compile(session, &job))
        BACKEND->run(session, &job, 0, result);
    return job;
}

static RunResult result_of(Arena *arena, const Case *subject) {
    RunResult result = {0};
    Job job = attempt(arena, subject, ignore_phase, &result);
    if (job.verdict != VERDICT_PASS || !result.outputs || !result.inputs_after)
        test_fail("%s", job.message);
    return result;
}

static void the_version_is_the_pinned_one(void **state) {
    (void)state;
    assert_string_equal(BACKEND->version(session), "torch 2.14.1 eager");
}

static void every_dtype_shape_and_storage_comes_back(void **state) {
    static const Shape SHAPES[] = {{0}, {2, {0, 3}}, {2, {2, 3}}};
    static const Layout LAYOUT = {{1, 0}, {2, 3}, 5};
    for (int i = 0; i < DTYPE_COUNT * COUNT_OF(SHAPES) * 2; i++) {
        Case subject = test_case(*state, MATRIX("", "`return x`"));
        Tensor tensor = tensor_new(*state, (DType)(i % DTYPE_COUNT), &SHAPES[i / DTYPE_COUNT / 2]);
        for (size_t at = 0; at < tensor_bytes(&tensor); at++)
            ((uint8_t *)tensor.data)[at] = (uint8_t)(tensor.dtype == DTYPE_BOOL ? at % 2 : at + 1);
        bool is_plain = i / DTYPE_COUNT % 2;
        subject.program.inputs[0] = (Input){0,
                                            tensor.dtype,
                                            tensor.shape.rank,
                                            {{.size = tensor.shape.dims[0]}, {.size = 3}},
                                            is_plain ? NULL : &LAYOUT,
                                            .constant = !is_plain};
        subject.runs[0].inputs = &tensor;
        RunResult result = result_of(*state, &subject);
        assert_true(tensor_identical(result.outputs, &tensor));
        assert_true(tensor_identical(result.inputs_after, &tensor));
    }
}

static void a_layout_reaches_pytorch_whose_refusal_is_an_error(void **state) {
    Case dense = test_case(*state, MATRIX("", "`return x.view(6)`"));
    assert_int_equal(result_of(*state, &dense).outputs[0].shape.rank, 1);
    Case permuted =
        test_case(*state, MATRIX("`layouts`: {`x`: {`order`: [1, 0]}}, ", "`return x.view(6)`"));
    Job job = attempt(*state, &permuted, ignore_phase, &(RunResult){0});
    assert_int_equal(job.verdict, VERDICT_ERROR);
    assert_contains(job.message, "RuntimeError: view size is not compatible");
}

static void bool_bytes_and_changed_shapes_come_back_as_they_are(void **state) {
    Case subject = test_case(*state, MATRIX("", "`x.t_()`, `return x.view(torch.bool)`"));
    RunResult result = result_of(*state, &subject);
    assert_memory_equal(result.outputs[0].data, "\1\4\2\5\3\6", 6);
    assert_true(shape_equal(&result.inputs_after[0].shape, &(Shape){2, {3, 2}}));
}

// 0 if it has none.
static long child_of(Arena *arena, long process) {
    Text children = {arena};
    Diagnostic diagnostic;
    const char *path = arena_printf(arena, "/proc/%ld/task/%ld/children", process, process);
    assert_ok(file_read(path, 100, &children, &diagnostic), &diagnostic);
    return strtol(text_string(&children), NULL, 10);
}

static void kill_the_worker(Job *job, const char *phase) {
    if (strcmp(phase, "compile") != 0)
        return;
    long first = child_of(job->arena, getpid()), forked = child_of(job->arena, first);
    assert_true(first > 1 && kill((pid_t)(forked ? forked : first), SIGKILL) == 0);
}

static void a_killed_worker_is_a_crash_and_the_next_case_runs(void **state) {
    Case subject = test_case(*state, MATRIX("", "`return x.sum()`"));
    Job job = attempt(*state, &subject, kill_the_worker, &(RunResult){0});
    assert_int_equal(job.verdict, VERDICT_CRASH);
    assert_contains(job.message, "SIGKILL");
    assert_int_equal(tensor_int(result_of(*state, &subject).outputs, 0), 21);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_version_is_the_pinned_one),
        ARENA_TEST(every_dtype_shape_and_storage_comes_back),
        ARENA_TEST(a_layout_reaches_pytorch_whose_refusal_is_an_error),
        ARENA_TEST(bool_bytes_and_changed_shapes_come_back_as_they_are),
        ARENA_TEST(a_killed_worker_is_a_crash_and_the_next_case_runs),
    };
    return cmocka_run_group_tests(tests, open_session, close_session);
}
