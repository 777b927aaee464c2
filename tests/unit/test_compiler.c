// The included compiler: its table, its passes, its half floats, and how it grows with a program.
// What each operator computes is held against PyTorch's outputs by the cases in corpus/.
#include <math.h>
#include <string.h>

#include "backends/compiler/compiler.h"
#include "backends/compiler/import.h"
#include "backends/cpu/cpu.h"
#include "backends/cpu/jit.h"
#include "tests/support/cases.h"
#include "tests/support/compiling.h"
#include "tests/support/testing.h"

// `program` is the items of that JSON list, over one run of x = [[1, 2, 3], [4, 5, 6]].
static Case case_over_matrix(Arena *arena, const char *program) {
    return test_case(
        arena, arena_printf(arena,
                            "{`edgewise`: 1, `inputs`: [`x: int64[n, 3]`], `program`: [%s], `runs`:"
                            "[{`inputs`: {`x`: {`shape`: [2, 3], `data`: [1, 2, 3, 4, 5, 6]}}}]}",
                            program));
}

static RunResult run_first(Arena *arena, const Case *subject) {
    Job job = test_job(arena, subject);
    RunResult result;
    if (!test_compile_and_run(&job, NULL, 0, &result))
        test_fail("%s", job.message);
    return result;
}

static const char *show(Arena *arena, const char *program, const char *form) {
    Case subject = case_over_matrix(arena, program);
    Diagnostic diagnostic;
    const BackendConfig plain = {1, &(BackendOption){"disable", "simplify"}};
    const char *text = compiler_show(arena, &subject, form, &plain, false, &diagnostic);
    assert_ok(text, &diagnostic);
    return text;
}

static const char *tensor_text(Arena *arena, const Tensor *tensor) {
    Text text = {arena};
    text_add(&text, shape_text(arena, &tensor->shape));
    for (int64_t at = 0; at < tensor_count(tensor); at++) {
        text_add_char(&text, ' ');
        tensor_print_element(&text, tensor, at);
    }
    return text_string(&text);
}

static const char *output_of(Arena *arena, const char *program) {
    Case subject = case_over_matrix(arena, program);
    return tensor_text(arena, run_first(arena, &subject).outputs);
}

static const char *repeated(Arena *arena, const char *piece, int times) {
    Text text = {arena};
    for (int i = 0; i < times; i++)
        text_add(&text, piece);
    return text_string(&text);
}

static void every_operator_but_as_strided_has_an_importer(void **state) {
    (void)state;
    for (int op = 0; op < op_count(); op++)
        if (!import_knows((OpId)op) && op != OP_AS_STRIDED && op != OP_AS_STRIDED_SCATTER)
            test_fail("%s has no importer", OPS[op].name);
}

static void the_graph_keeps_axes_bounds_and_masks_as_written(void **state) {
    const char *ir = show(*state, "`return x[:, -9:99].sum(-1), x[x > 2]`", "ir");
    assert_contains(ir, "slice(%0, -9, 99, 1) axes=1");
    assert_contains(ir, "axes=-1");
    assert_contains(ir, "= mask(");
}

static void sizes_are_static_where_they_fold(void **state) {
    const char *ir = show(*state, "`return x[:, 1:].repeat(1, 4) + x[:, :1]`", "ir");
    assert_contains(ir, "int64[n, 8] = map.add");
}

static void the_text_holds_only_the_helpers_that_it_calls(void **state) {
    assert_lacks(show(*state, "`return x + 1`", "c"), "to_f16");
    assert_contains(show(*state, "`return x.half()`", "c"), "static long to_f16");
}

static void the_text_declares_only_the_functions_that_it_calls(void **state) {
    const char *text = show(*state, "`return x.rsqrt(), x.double().sin()`", "c");
    assert_contains(text, "extern float sqrtf(");
    assert_contains(text, "extern double sin(");
    assert_lacks(text, "sinf");
    assert_lacks(text, "cos");
}

static void a_write_reaches_a_diagonal_and_one_of_overlapping_windows(void **state) {
    assert_string_equal(output_of(*state, "`x.diagonal(1).mul_(10)`, `return x`"),
                        "[2, 3] 1 20 3 4 5 60");
    assert_string_equal(
        output_of(*state, "`w = x.unfold(1, 2, 1)`, `w[:, 0].neg_()`, `return w[0]`"),
        "[2, 2] -1 -2 -2 3");
}

static void a_write_passes_through_a_view_of_another_width(void **state) {
    assert_string_equal(output_of(*state, "`b = x.view(torch.uint8)`, `x[0, 0] = 7`,"
                                          "`b[:, 1::8].diagonal().fill_(1)`, `return x`"),
                        "[2, 3] 263 2 3 4 261 6");
}

static void a_constant_input_is_part_of_the_program(void **state) {
    Case subject = case_over_matrix(*state, "`return x + 1`");
    subject.program.inputs[0].constant = true;
    subject.program.inputs[0].dims[0] = (Dim){.size = 2};
    Tensor other = tensor_new(*state, DTYPE_INT64, &subject.runs[0].inputs[0].shape);
    subject.runs = (Run[]){subject.runs[0], {&other}};
    Job job = test_job(*state, &subject);
    RunResult result;
    assert_true(test_compile_and_run(&job, NULL, 1, &result));
    assert_string_equal(tensor_text(*state, result.outputs), "[2, 3] 2 3 4 5 6 7");
}

static void a_write_reaches_a_strided_input_but_not_its_earlier_copy(void **state) {
    Case subject = case_over_matrix(*state, "`c = x.clone()`, `x[1] = 0`, `x.t_()`, `return c`");
    subject.program.inputs[0].layout = &(Layout){{1, 0}, {2, 3}, 5};
    RunResult result = run_first(*state, &subject);
    assert_string_equal(tensor_text(*state, result.outputs), "[2, 3] 1 2 3 4 5 6");
    assert_string_equal(tensor_text(*state, result.inputs_after), "[3, 2] 1 0 2 0 3 0");
}

static void squeeze_takes_its_rank_from_the_data(void **state) {
    assert_string_equal(output_of(*state, "`return x[x > 5].squeeze()`"), "[] 6");
    assert_string_equal(output_of(*state, "`a = x[x > 4].squeeze()`, `return a[a > 5].squeeze()`"),
                        "[] 6");
    assert_string_equal(output_of(*state, "`return x[x > 4].squeeze()`"), "[2] 5 6");
}

static void a_write_passes_through_views_of_any_depth(void **state) {
    Arena *arena = *state;
    for (int depth = 0; depth < 8; depth++) {
        const char *program = arena_printf(
            arena,
            "`v = x.view(torch.float64)`, %s `v = v.view(torch.int64)[:, 1:]`, `x[0, 1] = 9`,"
            "`v[1] += v[0]`, `return x`",
            repeated(arena, "`v = v.t()[None].expand(1, -1, -1)[0].t()`,", depth));
        assert_string_equal(output_of(arena, program), "[2, 3] 1 9 3 4 14 9");
    }
}

static void a_long_axis_of_an_empty_tensor_is_repeated_without_a_table(void **state) {
    assert_string_equal(
        output_of(*state, "`return x[:0, :1].expand(0, 1099511627776).repeat_interleave(2, 1)`"),
        "[0, 2199023255552]");
}

// With a comparison for each pair of elements, the first would take minutes.
static void a_sort_takes_long_rows_and_skips_empty_ones(void **state) {
    assert_string_equal(
        output_of(*state, "`k = (torch.arange(70001) % 3).argsort(descending=True, stable=True)`,"
                          "`return torch.cat((k[:2], k[23332:23334], k[-1:]))`"),
        "[5] 2 5 69998 1 69999");
    assert_string_equal(output_of(*state, "`return x[9:, :1].expand(-1, 1099511627776).argsort()`"),
                        "[0, 1099511627776]");
}

static size_t text_length(Arena *arena, const char *const pieces[2], int times) {
    return strlen(
        show(arena,
             arena_printf(arena, "`t = x + 0`, `v = t`, `k = x.shape[0]`, %s %s `return t, v + k`",
                          repeated(arena, pieces[0], times), repeated(arena, pieces[1], times)),
             "c"));
}

static void the_text_grows_linearly(void **state) {
    static const char *const PATTERNS[][2] = {
        {"`v = v[1:]`,", "`v += 1`, `t += 1`,"},
        {"`k = (k + k) % 7`,", ""},
        {"`t = torch.cat((t, t))[k:]`,", "`t = t + x`,"},
    };
    for (int i = 0; i < COUNT_OF(PATTERNS); i++)
        assert_in_range(text_length(*state, PATTERNS[i], 400), 1,
                        5 * text_length(*state, PATTERNS[i], 100));
}

static Tensor cast_vector(Arena *arena, Tensor vector, DType to) {
    Case subject = test_case(
        arena, arena_printf(arena,
                            "{`edgewise`: 1, `inputs`: [`x: %s[n]`], `program`: [`return "
                            "x.to(torch.%s)`], `runs`: [{`inputs`: {`x`: {`shape`: [0], `data`: "
                            "[]}}}]}",
                            dtype_name(vector.dtype), dtype_name(to)));
    subject.runs[0].inputs = &vector;
    return run_first(arena, &subject).outputs[0];
}

static void assert_cast_rounds(Arena *arena, Tensor vector, DType to) {
    Tensor wanted = tensor_new(arena, to, &vector.shape), got = cast_vector(arena, vector, to);
    for (int64_t at = 0; at < tensor_count(&vector); at++)
        tensor_set_float(&wanted, at, tensor_float(&vector, at));
    assert_true(tensor_identical(&wanted, &got));
}

// Every half float, and the float32 values at and beside each midpoint between two of them.
static void half_floats_convert_exactly(void **state) {
    enum { HALVES = 1 << 16 };
    for (DType half = DTYPE_FLOAT16; half <= DTYPE_BFLOAT16; half++) {
        Tensor all = tensor_new(*state, half, &(Shape){1, {HALVES}});
        for (int bits = 0; bits < HALVES; bits++)
            ((uint16_t *)all.data)[bits] = (uint16_t)bits;
        assert_cast_rounds(*state, all, DTYPE_FLOAT32);
        Tensor near = tensor_new(*state, DTYPE_FLOAT32, &(Shape){2, {HALVES, 4}});
        for (int bits = 1; bits < HALVES; bits++) {
            double value = tensor_float(&all, bits);
            float middle = (float)(value + (value - tensor_float(&all, bits - 1)) / 2);
            float row[] = {(float)value, middle, nextafterf(middle, 0),
                           nextafterf(middle, 2 * middle)};
            memcpy((float *)near.data + 4 * bits, row, sizeof row);
        }
        near.shape = (Shape){1, {4 * HALVES}};
        assert_cast_rounds(*state, near, half);
    }
}

static bool cut_an_argument(Compilation *compilation) {
    compilation->graph->outputs[0]->arg_count--;
    return true;
}

static bool make_a_size_negative(Compilation *compilation) {
    shapes_sizes(compilation->shapes, compilation->graph->outputs[0])[0] =
        term_int(compilation->shapes->terms, -1);
    return true;
}

static bool drop_the_allocation(Compilation *compilation) {
    compilation->loops->steps++;
    compilation->loops->step_count--;
    return true;
}

static void each_verifier_stops_a_broken_pass(void **state) {
    static const struct {
        ExtraPass pass;
        const char *message;
    } BROKEN[] = {
        {{STAGE_IMPORT, cut_an_argument}, "slice: has too few arguments"},
        {{STAGE_SHAPES, make_a_size_negative}, "axis 0 has no valid size"},
        {{STAGE_LOWER, drop_the_allocation}, "buffer"},
    };
    Case subject = case_over_matrix(*state, "`return x[1:]`");
    for (int i = 0; i < COUNT_OF(BROKEN); i++) {
        Job job = test_job(*state, &subject);
        RunResult result;
        assert_false(test_compile_and_run(&job, &BROKEN[i].pass, 0, &result));
        assert_contains(job.message, BROKEN[i].message);
    }
}

static void a_warning_of_libtcc_is_an_error(void **state) {
    (void)state;
    Jit jit;
    Diagnostic diagnostic;
    assert_false(jit_compile(&jit, "double run(void) { return exp(1.0); }", &diagnostic));
    assert_contains(diagnostic.message, "implicit declaration");
}

static void note_phase(Job *job, const char *phase) {
    text_printf(job->host, "%s ", phase);
}

static void the_backend_announces_each_phase(void **state) {
    Case subject = case_over_matrix(*state, "`return x + 1`");
    Text phases = {*state};
    Job job = {*state, &subject, note_phase, &phases};
    Diagnostic diagnostic;
    RunResult result;
    void *session = CPU_BACKEND.open(&(BackendConfig){0}, &diagnostic);
    assert_true(CPU_BACKEND.compile(session, &job) && CPU_BACKEND.run(session, &job, 0, &result));
    CPU_BACKEND.close(session);
    assert_string_equal(text_string(&phases),
                        "import shapes simplify lower fuse memory block codegen compile run ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_but_as_strided_has_an_importer),
        ARENA_TEST(the_graph_keeps_axes_bounds_and_masks_as_written),
        ARENA_TEST(sizes_are_static_where_they_fold),
        ARENA_TEST(the_text_holds_only_the_helpers_that_it_calls),
        ARENA_TEST(the_text_declares_only_the_functions_that_it_calls),
        ARENA_TEST(a_write_reaches_a_diagonal_and_one_of_overlapping_windows),
        ARENA_TEST(a_write_passes_through_a_view_of_another_width),
        ARENA_TEST(a_constant_input_is_part_of_the_program),
        ARENA_TEST(a_write_reaches_a_strided_input_but_not_its_earlier_copy),
        ARENA_TEST(squeeze_takes_its_rank_from_the_data),
        ARENA_TEST(a_write_passes_through_views_of_any_depth),
        ARENA_TEST(a_long_axis_of_an_empty_tensor_is_repeated_without_a_table),
        ARENA_TEST(a_sort_takes_long_rows_and_skips_empty_ones),
        ARENA_TEST(the_text_grows_linearly),
        ARENA_TEST(half_floats_convert_exactly),
        ARENA_TEST(each_verifier_stops_a_broken_pass),
        cmocka_unit_test(a_warning_of_libtcc_is_an_error),
        ARENA_TEST(the_backend_announces_each_phase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
