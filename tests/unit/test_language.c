// The parser, the printer and the reference on written programs: what they refuse, and why.
#include <string.h>

#include "corpus/case/printer.h"
#include "oracles/interpreter/evaluators.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static const char *const INPUTS[] = {"x: float32[2, 3]", "i: int64[n]", "m: bool[2]"};
static const char RUNS[] =
    "[{`inputs`: {`x`: {`shape`: [2, 3], `data`: [1, 2, 3, 4, 5, 6]},"
    " `i`: {`shape`: [2], `data`: [0, 0]}, `m`: {`shape`: [2], `data`: [true, false]}}},"
    " {`inputs`: {`x`: {`shape`: [2, 3], `data`: [1, 2, 3, 4, 5, 6]},"
    " `i`: {`shape`: [1], `data`: [1]}, `m`: {`shape`: [2], `data`: [false, false]}}}]";

// Statements are separated by ';'.
static bool parse(Arena *arena, const char *text, Program *program, Diagnostic *diagnostic) {
    Source source = {{COUNT_OF(INPUTS), (const char **)INPUTS}};
    for (const char *end; text; text = *end ? end + 1 : NULL) {
        end = strchrnul(text, ';');
        ARENA_PUSH(arena, source.program.lines, source.program.count,
                   arena_string(arena, text, (size_t)(end - text)));
    }
    return program_parse(arena, &source, program, diagnostic);
}

static Case case_of(Arena *arena, const char *text) {
    Case subject = test_case(arena, arena_printf(arena,
                                                 "{`edgewise`: 1, `inputs`: [`%s`, `%s`, `%s`], "
                                                 "`program`: [`return x`], `runs`: %s}",
                                                 INPUTS[0], INPUTS[1], INPUTS[2], RUNS));
    Diagnostic diagnostic;
    assert_ok(parse(arena, text, &subject.program, &diagnostic), &diagnostic);
    subject.written_program = (Lines){0};
    return subject;
}

typedef struct {
    const char *program, *wanted;
} Example;

static void precedence_and_spellings_read_as_in_python(void **state) {
    static const Example EXAMPLES[] = {
        {"return (x + 1) * -x ** 2", "return (x + 1) * -x ** 2"},
        {"return ((x)) - (x - x) - (x * x)", "return x - (x - x) - x * x"},
        {"return (-2) ** i", "return (-2) ** i"},
        {"return (m & m) | (i[0] > 0)", "return m & m | (i[0] > 0)"},
        {"return x[..., None, ::2,]  # why", "return x[..., None, ::2]"},
        {"return x.sum(axis=-1, keepdims=True)", "return x.sum(-1, keepdim=True)"},
        {"return x[:i[0]]", "return x[:i[0]]"},
        {"return x.sort()[0], x.sort(0, True)[1]",
         "return x.sort().values, x.sort(0, descending=True).indices"},
        {"return x.sort()[-2][0], x.sort()[-1]", "return x.sort().values[0], x.sort().indices"},
        {"return torch.sort(x, stable=True, axis=0)",
         "return torch.sort(x, dim=0, stable=True).values, "
         "torch.sort(x, dim=0, stable=True).indices"},
        {"return x.sort(stable=None).values", "return x.sort().values"},
        {"return x.argsort(dim=0, stable=False)", "return x.argsort(dim=0, stable=False)"},
    };
    for (int k = 0; k < COUNT_OF(EXAMPLES); k++) {
        Program program;
        Diagnostic diagnostic;
        assert_ok(parse(*state, EXAMPLES[k].program, &program, &diagnostic), &diagnostic);
        assert_string_equal(program_print_statement(*state, &program, 0), EXAMPLES[k].wanted);
    }
}

static void a_tuple_is_unpacked_on_one_line(void **state) {
    static const Example EXAMPLES[] = {
        {"x, k = x.sort(0);return x, k", "x, k = x.sort(0)"},
        {"(v, _) = torch.sort(x);return v", "v, _ = torch.sort(x)"},
        {"v = x.sort().values;k = x.sort().indices;return v, k", "v = x.sort().values"},
        {"a, b = x;return a", "a, b = x.unbind()"},
        {"item, x[0] = x[1], 2;return item", "item3 = x[1]"},
        {"s = slice(1, None);return x[s]", "s = slice(1, None, None)"},
        {"assert x.shape == (2, 3), 'a [message';return x", "assert (x.shape == (2, 3))"},
        {"a, b = x, m;return a, b", "a, b = (x, m)"},
        {"rows, = i.shape;return x[:rows]", "rows, = i.shape"},
        {"a, b, c = x.unbind(1);return a", "a, b, c = x.unbind(1)"},
        {"x = x.sort().values;k = x.sort().indices;return x, k", "x = x.sort().values"},
        {"v = x.sort().values;k = x.sort(0).indices;return v, k", "v = x.sort().values"},
        {"v = x.neg_().sort()[0];k = x.neg_().sort()[1];return v, k", "v = x.neg_().sort().values"},
    };
    for (int k = 0; k < COUNT_OF(EXAMPLES); k++) {
        Program program, again;
        Diagnostic diagnostic;
        assert_ok(parse(*state, EXAMPLES[k].program, &program, &diagnostic), &diagnostic);
        Source printed = program_print(*state, &program);
        assert_string_equal(printed.program.lines[0], EXAMPLES[k].wanted);
        assert_ok(program_parse(*state, &printed, &again, &diagnostic), &diagnostic);
        assert_true(program_equal(&program, &again));
    }
}

static void an_overload_that_fits_leaves_no_complaint(void **state) {
    Program program;
    Diagnostic diagnostic = {0};
    assert_true(parse(*state, "return x.view(torch.int32).view(x.size())", &program, &diagnostic));
    assert_string_equal(diagnostic.message, "");
}

static void bad_text_is_refused_with_a_caret(void **state) {
    static const Example EXAMPLES[] = {
        {"return x.cumsun(0)", "did you mean 'cumsum'"},
        {"return y", "'y'"},
        {"return x.svd()", "'svd' is left out: docs/language.md"},
        {"return torch.randn(2)", "no random numbers"},
        {"return torch.ops.aten.rand.default([2])", "no random numbers"},
        {"return torch.view_as_complex(x)", "no complex numbers"},
        {"return torch.fft.fft(x)", "no complex numbers"},
        {"return x.to(torch.complex64)", "torch.complex64 is left out"},
        {"return torch.quantize_per_tensor(x, 1.0, 0, torch.qint8)", "no quantization"},
        {"return x if x.dim() else m", "no control flow"},
        {"for k in range(2):", "no control flow"},
        {"return torch.cat([x for k in range(2)])", "no control flow"},
        {"return torch.nn.ReLU()(x)", "from F"},
        {"return torch.ops.mine.f(x)", "nothing from torch.ops.mine"},
        {"return torch.ops.aten.sum.dims(x, [0])", "no such overload"},
        {"return torch.ops.aten.sum.dim_IntList(x)", "does not take these arguments"},
        {"return torch.ones(2, device='cuda')", "option device="},
        {"return torch.add(x, 1, out=x)", "copy_()"},
        {"return x.transpose(*x.shape)", "a star stands only"},
        {"return x.div(x, rounding_mode='i\"+x+\"')", "a string holds only"},
        {"return x.sum(dims=0)", "did you mean 'dim'"},
        {"return x.flip(0, 1", "')'"},
        {"return x.transpose(0)", "needs the argument 'dim1'"},
        {"return x.sum(x.shape[0] // i.numel())", "constant"},
        {"return x[9223372036854775808]", "int64"},
        {"return __import__('os')", "__import__"},
        {"return x.shape[0]", "tensor"},
        {"return x;t = x", "return"},
        {"return x.unbind()", "unpack them first"},
        {"return x.sort() + 1", "must be a tensor or a number"},
        {"return x, x.sort()", "must be a tensor"},
        {"return x.sort().sum()", "'values' or 'indices'"},
        {"return x.sort()[2]", "has 2 items"},
        {"return x.sort()[x.numel()]", "literal integer"},
        {"return x.sort(0, stable=True)", "only by keyword"},
        {"return torch.argsort(x, 0, stable=True)", "only by keyword"},
        {"return x.argsort(0, True, True)", "too many positional"},
        {"return x.argsort(dim=None)", "cannot be None"},
        {"return x.argsort(stable=None)", "cannot be None"},
        {"return x.argsort(descending=1)", "True or False"},
        {"v, k = x.numel();return v", "can be unpacked"},
        {"return (x, 1)[0]", "can be taken apart"},
        {"x.sum().backward();return x", "torch.autograd.grad"},
        {"return torch.stack([x[k] for k in range(2)])", "no control flow"},
        {"return x * math.gcd(2, 4)", "has no math.gcd"},
        {"del x;return x", "unknown name 'x'"},
        {"x.T = m;return x", "can be assigned to"},
        {"v, *k, *j = x.shape;return x", "one starred"},
        {"v, k, j = x.sort();return v", "has 2 items, not 3"},
        {"v, torch = x.sort();return v", "reserved"},
        {"v, k = x.neg_().sort();return v", "a statement of its own"},
    };
    for (int k = 0; k < COUNT_OF(EXAMPLES); k++) {
        Program program;
        Diagnostic diagnostic;
        assert_false(parse(*state, EXAMPLES[k].program, &program, &diagnostic));
        assert_contains(diagnostic.message, EXAMPLES[k].wanted);
        assert_contains(diagnostic.message, "^");
    }
}

static const char *repeated(Arena *arena, const char *piece, int times) {
    Text text = {arena};
    while (times-- > 0)
        text_add(&text, piece);
    return text_string(&text);
}

static void the_limits_hold_exactly(void **state) {
    Arena *arena = *state;
    Program program;
    Diagnostic diagnostic;
    for (int beyond = 0; beyond < 2; beyond++) {
        const char *chain = repeated(arena, ".abs()", MAX_NESTING + beyond);
        const char *lines = repeated(arena, "x = x + 1;", MAX_STATEMENTS - 1 + beyond);
        const char *const texts[] = {arena_printf(arena, "return x%s", chain),
                                     arena_printf(arena, "%sreturn x", lines)};
        for (int k = 0; k < COUNT_OF(texts); k++) {
            assert_int_equal(parse(arena, texts[k], &program, &diagnostic), !beyond);
            if (beyond)
                assert_contains(diagnostic.message, "limit");
        }
    }
    const char *brackets = arena_printf(arena, "return %sx", repeated(arena, "(-", 100000));
    assert_false(parse(arena, brackets, &program, &diagnostic));
    assert_contains(diagnostic.message, "limit");
}

static void what_pytorch_rejects_names_the_statement_and_the_run(void **state) {
    static const Example EXAMPLES[] = {
        {"t = x + 1;return t[i[1]]", "statement 2 (return t[i[1]]), run 2"},
        {"return x + m", "do not broadcast"},
        {"return x[:, m]", "does not match"},
        {"return x[m].amax()", "run 2"},
        {"return i.squeeze()", "another rank"},
        {"i += x[0, 0];return i", "in place"},
        {"return m - m", "bool"},
        {"return x[:x[0, 0].item()]", "takes integers"},
        {"return torch.zeros(x[0, 0])", "takes integers"},
        {"return x * (x[0, 0].item() & 1)", "no bitwise"},
        {"return x * x.item()", "one element"},
        {"v, k, j, l = x;return v", "the tuple has"},
        {"assert x.dim() == 1;return x", "does not hold"},
        {"return x.argsort(2)", "out of range"},
        {"return F.rrelu(x, 0.1, float('inf'))", "finite"},
        {"return torch.ops.aten.leaky_relu_backward(x, x, float('nan'), True)", "slope"},
        {"return x.t().view(6)", "use reshape"},
        {"return x.index_put((m[0],), x)", "mask of rank 0"},
        {"return x[None, None, None, None, None, None, None]", "limit of 8"},
        {"return x.repeat(100000, 100000)", "limit of 1 GiB"},
    };
    for (int k = 0; k < COUNT_OF(EXAMPLES); k++) {
        Case subject = case_of(*state, EXAMPLES[k].program);
        Expectation expectation;
        Diagnostic diagnostic;
        if (reference_expect(*state, &subject, &expectation, &diagnostic))
            test_fail("accepted: %s", EXAMPLES[k].program);
        assert_contains(diagnostic.message, EXAMPLES[k].wanted);
    }
}

static void what_has_no_right_answer_is_inconclusive(void **state) {
    static const Example EXAMPLES[] = {
        {"return 5 // i", "zero"},
        {"return x % (x + 1).exp().sum().item()", "read from an inexact float"},
        {"v = (x * 0.1).exp().sum();return x * (v.item() < float(v))", "straddles"},
        {"return (i + 2) * 9223372036854775807", "overflow"},
        {"return (x * 100).to(torch.int8)", "int8"},
        {"return (i + 2).to(torch.uint8).view(torch.bool)", "bool byte"},
        {"x[i] = (i + 1)[:, None].cumsum(0).float();return x", "one element"},
        {"x[0].expand(2, 3).add_(1);return x", "expanded"},
        {"x[:, 1:] = x[:, :-1];return x", "overlaps"},
        {"e = i[:0];e[e] = 1;return e", "its destination"},
        {"t = x + 1;t.reshape(6)[0] = 9;return t", "made a copy"},
        {"t = x + 1;torch.ops.aten.lift_fresh.default(t)[0] = 9;return t", "made a copy"},
        {"return 1 / torch.maximum(x * 0, -(x * 0))", "zero"},
        {"return x.exp().view(torch.int32)", "inexact"},
        {"return (i * 0 - 70).short().view(torch.bfloat16) ** 0", "signalling"},
        {"return 1 ** (i * 0 + 31745).short().view(torch.float16).clone()", "signalling"},
        {"s = (i * 0 + 2139095041).int().view(torch.float32);return s.fmax(x[0, 0])", "signalling"},
        {"s = (i * 0 + 2139095041).int().view(torch.float32);return x[0, 0].fmin(s)", "signalling"},
        {"s = (i * 0 - 4503599627370495).view(torch.float64);return s.hypot_(s + 1)", "signalling"},
        {"return torch.celu(x, float('nan'))", "not finite"},
        {"return F.elu(x, float('inf'))", "not finite"},
        {"return x.var(correction=float('nan'))", "NaN"},
        {"return F.normalize(x, float('nan'))", "NaN"},
        {"return F.embedding(i * 0, x, max_norm=float('nan'))", "NaN"},
        {"return F.linear(x.repeat(2, 1, 1), x[:1], x[:, :1])", "for a vector"},
        {"return x.unique_consecutive(dim=1).as_strided((1, 2), (1, 1))", "strides"},
        {"return x.quantile(x[0] * 0, 0).as_strided((1, 2), (1, 1))", "strides"},
        {"x.requires_grad_();y = torch.as_strided_copy(x.t(), (2, 3), (1, 1));"
         "return torch.autograd.grad(y.sum(), x)[0]",
         "layout"},
        {"return i.argsort()", "stable=True"},
        {"return (x * 0).sort(stable=False).indices", "stable=True"},
        {"return (x * float('nan')).sort().indices", "stable=True"},
        {"return (x * 0 + 1).exp().argsort(stable=True)", "straddle"},
        {"return torch.tensor([1e-40, 0.0]).argsort(stable=True)", "straddle"},
        {"return 1 / torch.tensor([0.0, -0.0]).sort().values", "zero"},
        {"b = (i * 0 + 32704).to(torch.int16).view(torch.bfloat16);"
         "return b.gather(0, i * 0).view(torch.int16)",
         "NaN"},
        {"b = (i * 0 + 32704).to(torch.int16).view(torch.bfloat16);"
         "return b.scatter(0, i[:1] * 0, b).view(torch.int16)",
         "NaN"},
    };
    for (int k = 0; k < COUNT_OF(EXAMPLES); k++) {
        Case subject = case_of(*state, EXAMPLES[k].program);
        Expectation expectation;
        Diagnostic diagnostic;
        assert_ok(reference_expect(*state, &subject, &expectation, &diagnostic), &diagnostic);
        const char *reason = expectation_inconclusive(&subject, &expectation);
        assert_contains(reason ? reason : EXAMPLES[k].program, EXAMPLES[k].wanted);
    }
}

// Fails the test if the program has no right answer.
static const Expected *conclusive_outputs(Arena *arena, const char *program) {
    Case subject = case_of(arena, program);
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, &subject, &expectation, &diagnostic), &diagnostic);
    const char *reason = expectation_inconclusive(&subject, &expectation);
    if (reason)
        test_fail("%s: %s", program, reason);
    return expectation.runs[0].outputs;
}

static void a_signalling_nan_is_open_only_where_it_may_be_dropped(void **state) {
    static const char *const PROGRAMS[] = {
        "return (i * 0 - 1).short().view(torch.bfloat16) ** 0",
        "return (i * 0 - 1).view(torch.float64).fmax(x[0, 0])",
        "return (i * 0 - 70).short().view(torch.bfloat16) + 1, x ** 2",
    };
    for (int k = 0; k < COUNT_OF(PROGRAMS); k++)
        conclusive_outputs(*state, PROGRAMS[k]);
}

static void an_infinite_limit_is_no_limit(void **state) {
    static const char *const PROGRAMS[] = {
        "assert torch.isclose(x * 0, x * 0, float('inf')).all().item();return x",
        "y = F.huber_loss(x * 0, x * 0 + 4, delta=float('inf'));"
        "assert ((y - 8).abs() < 0.01).item();return x",
    };
    for (int k = 0; k < COUNT_OF(PROGRAMS); k++)
        conclusive_outputs(*state, PROGRAMS[k]);
}

static void a_loss_may_be_summed_in_its_half_type(void **state) {
    const Expected *outputs =
        conclusive_outputs(*state, "t = torch.arange(1, 41).half() / 8;"
                                   "return F.l1_loss(t * 0, t * 40), (t * 40).mean()");
    assert_true(outputs[0].bounds[0].low <= outputs[1].bounds[0].low);
    assert_true(outputs[0].bounds[0].high >= outputs[1].bounds[0].high);
}

static void a_half_batch_norm_may_round_its_coefficients(void **state) {
    const Expected *outputs =
        conclusive_outputs(*state, "m = torch.full((1,), -2.5).half();"
                                   "return F.batch_norm(m[None], m, m + 4.125)");
    double low = outputs[0].bounds[0].low;
    assert_true(-0.01 < low && low < -0.00074);
}

static void a_sort_is_open_only_where_its_order_shows(void **state) {
    static const char *const PROGRAMS[] = {
        "v, _ = i.sort();return v",
        "return x.argsort(), x.exp().argsort()",
        "return torch.tensor([1, 0, 1]).argsort()[0]",
        "return (x * 0 + 1).exp().sort().values",
        "return 1 / torch.tensor([0.0, -0.0]).sort(stable=True).values",
        "return 1 / torch.tensor([-0.0, -0.0]).sort().values",
    };
    for (int k = 0; k < COUNT_OF(PROGRAMS); k++)
        conclusive_outputs(*state, PROGRAMS[k]);
}

static void the_reference_has_every_operator(void **state) {
    (void)state;
    for (OpId op = 0; op < (OpId)PRIMITIVE_COUNT; op++)
        if (OPS[op].group != GROUP_SCALAR && !evaluator_of(op))
            test_fail("the reference lacks %s", OPS[op].name);
}

static void the_reference_gives_every_stored_output(void **state) {
    Lines paths = test_case_paths(*state, "corpus");
    for (int i = 0; i < paths.count; i++) {
        Case subject = test_case_load(*state, paths.lines[i]);
        assert_non_null(subject.runs[0].outputs);
        test_expect(*state, &subject);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(precedence_and_spellings_read_as_in_python),
        ARENA_TEST(a_tuple_is_unpacked_on_one_line),
        ARENA_TEST(an_overload_that_fits_leaves_no_complaint),
        ARENA_TEST(bad_text_is_refused_with_a_caret),
        ARENA_TEST(the_limits_hold_exactly),
        ARENA_TEST(what_pytorch_rejects_names_the_statement_and_the_run),
        ARENA_TEST(what_has_no_right_answer_is_inconclusive),
        ARENA_TEST(a_signalling_nan_is_open_only_where_it_may_be_dropped),
        ARENA_TEST(an_infinite_limit_is_no_limit),
        ARENA_TEST(a_loss_may_be_summed_in_its_half_type),
        ARENA_TEST(a_half_batch_norm_may_round_its_coefficients),
        ARENA_TEST(a_sort_is_open_only_where_its_order_shows),
        ARENA_TEST(the_reference_has_every_operator),
        ARENA_TEST(the_reference_gives_every_stored_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
