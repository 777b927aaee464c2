// Gradients: their values, what is refused or has no right answer, and how often they are drawn.
#include <string.h>

#include "corpus/library/derivatives.h"
#include "oracles/reference.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static const char CASE[] =
    "{`edgewise`: 1, `inputs`: [`a: float32[4]`, `b: float32[4]`], `program`: ["
    "`x = a.detach().requires_grad_()`, `w = b.detach().requires_grad_()`, `%s`], "
    "`runs`: [{`inputs`: {`a`: {`shape`: [4], `data`: [-1, 0, 2, 3]}, "
    "`b`: {`shape`: [4], `data`: [1, 2, 4, 4]}}}]}";

// Statements are separated by ';', and G stands for torch.autograd.grad.
static Case case_of(Arena *arena, const char *statements) {
    Text text = {arena};
    for (const char *at = statements; *at; at++)
        text_printf(&text, "%s",
                    *at == ';'   ? "`, `"
                    : *at == 'G' ? "torch.autograd.grad"
                                 : (char[]){*at, 0});
    return test_case(arena, arena_printf(arena, CASE, text_string(&text)));
}

// The values are eager PyTorch's.
static void gradients_have_the_right_values(void **state) {
    static const struct {
        const char *program;
        double wanted[4];
    } EXAMPLES[] = {
        {"return G((x * x * w).sum(), x)[0]", {-2, 0, 16, 24}},
        {"g, h = G((x * w).sum(), (x, w));return h", {-1, 0, 2, 3}},
        {"return G(x.flip(0), x, grad_outputs=b)[0]", {4, 4, 2, 1}},
        {"return G(x[None], x, w[None])[0].cumsum(0)", {1, 3, 7, 11}},
        {"return G(x + 1, x, b)[0].cumsum(0, dtype=torch.int64).float()", {1, 3, 7, 11}},
        {"return G((x * x.detach()).sum(), x)[0]", {-1, 0, 2, 3}},
        {"return G(x[x > 0].sum(), x)[0]", {0, 0, 1, 1}},
        {"y = x * 2;y[1:3] = w[:2];return G(y.sum(), x)[0]", {2, 0, 0, 2}},
        {"y = x * 2;v = y[2:];y.mul_(b);return G(v.sum(), x)[0]", {0, 0, 8, 8}},
        {"y = torch.zeros(2, 4);y.t()[:, 1] += x;return G((y * b).sum(), x)[0]", {1, 2, 4, 4}},
        {"g, = G((x * x * x).sum(), x, create_graph=True);return G(g.sum(), x)[0]",
         {-6, 0, 12, 18}},
        {"y = (x * x).sum();g, = G(y, x, retain_graph=True);return g + G(y, x)[0]", {-4, 0, 8, 12}},
        {"return G(x.sum(), w, materialize_grads=True)[0]", {0, 0, 0, 0}},
        // What comes of the outer kink, and of the tie, is dropped by the inner relu.
        {"return G((x - 1).relu().relu().sum(), x)[0]", {0, 0, 1, 1}},
        {"return G((x - 1).relu().view(2, 2).amax(1).sum(), x)[0]", {0, 0, 0, 1}},
    };
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++) {
        Case subject = case_of(*state, EXAMPLES[i].program);
        const Tensor *got = &test_expect(*state, &subject).runs[0].outputs[0].tensor;
        for (int at = 0; at < 4; at++)
            if (tensor_float(got, at) != EXAMPLES[i].wanted[at])
                test_fail("%s: element %d is %g", EXAMPLES[i].program, at, tensor_float(got, at));
    }
}

typedef struct {
    const char *program, *cause;
} Example;

static void what_pytorch_rejects_is_invalid(void **state) {
    static const Example EXAMPLES[] = {
        {"x.add_(1);return x", "a leaf"},
        {"x[1:].zero_();return x", "a leaf"},
        {"y = x.exp();y += 1;return G(y.sum(), x)[0]", "written in place"},
        {"y = x ** b;y += 1;return G(y.sum(), x)[0]", "written in place"},
        {"y = (x * w).sum();b.add_(1);return G(y, x)[0]", "written in place"},
        {"y = (x * x).sum();g, = G(y, x);return G(y, x)[0]", "walked twice"},
        {"return G(a.sum(), x)[0]", "an output requires no gradient"},
        {"return G(x.sum(), a)[0]", "an input requires no gradient"},
        {"return G(x.sum(), w)[0]", "do not depend"},
        {"return G(x * 2, x)[0]", "needs grad_outputs"},
        {"return G((x // 2).sum(), x)[0]", "no derivative"},
        {"return a.long().requires_grad_()", "only a float"},
    };
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++) {
        Case subject = case_of(*state, EXAMPLES[i].program);
        Expectation expectation;
        Diagnostic diagnostic;
        if (reference_expect(*state, &subject, &expectation, &diagnostic))
            test_fail("%s is taken", EXAMPLES[i].program);
        assert_contains(diagnostic.message, EXAMPLES[i].cause);
    }
}

static void a_gradient_without_a_right_answer_is_inconclusive(void **state) {
    static const Example EXAMPLES[] = {
        {"return G(x.relu().sum(), x)[0]", "not unique"},
        {"return G(x.abs().sum(), x)[0]", "not unique"},
        {"return G(x.clamp(max=2).sum(), x)[0]", "not unique"},
        {"return G(w.max(), w)[0]", "not unique"},
        {"return G(w.sort().values, w, a)[0]", "not unique"},
        {"return G(F.leaky_relu(x).sum(), x)[0]", "not unique"},
        {"return G(torch.where(x > 0, x.log(), 0).sum(), x)[0]", "infinite or NaN"},
        {"y = x * 2;y.addcmul_(x, y);return G(y.sum(), x)[0]", "may object"},
        {"g, = G(x.sum(), x);g += 1;return g", "a write goes to a gradient"},
        {"y = w.sgn();y[:] = 1;return G(y.sum(), w)[0]", "may object"},
        {"return G(G(w[:1].cumprod(0), w, create_graph=True)[0].sum(), w)[0]", "no history"},
        {"y = b.scatter_reduce(0, torch.arange(4), w, 'amax', include_self=False);"
         "return G(y.sum(), w)[0]",
         "left out"},
        {"return 1 / G(x.amax() * -1, x)[0]", "sign is unspecified"},
        {"return G((x ** False).sum(), x)[0]", "False"},
        {"return G(G(w.sum().prod(), w, create_graph=True)[0].sum(), w)[0]", "no history"},
        {"return G(w.norm(dtype=torch.float64), w)[0]", "not modelled"},
        {"y = x.exp();y.data.add_(1);return G(y.sum(), x)[0]", "may object"},
        {"y = x[:1].cumsum(0);return G(y + G(y, x, y)[0][:1], x)[0]", "an earlier gradient"},
        {"return G(x.sum(), x, w.sum())[0].sum(dtype=torch.int64)", "may object"},
        {"return (G(x[None], x, w[None])[0] * 2).cumsum(0, dtype=torch.int32)", "may object"},
        {"return a.long().masked_fill(a > 0, G(x.sum(), x, w[0])[0][0])", "may object"},
    };
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++) {
        Case subject = case_of(*state, EXAMPLES[i].program);
        Expectation expectation;
        Diagnostic diagnostic;
        assert_ok(reference_expect_deeply(*state, &subject, &expectation, &diagnostic),
                  &diagnostic);
        if (!expectation.runs[0].inconclusive)
            test_fail("%s has an answer", EXAMPLES[i].program);
        assert_contains(expectation.runs[0].inconclusive, EXAMPLES[i].cause);
    }
}

static bool passes_no_gradient(OpId op, const Param *param) {
    static const char *const NAMES[] = {"index", "indices", "mask", "condition", "repeats"};
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if (word_is(param->name, NAMES[i]))
            return true;
    OpGroup group = OPS[op].group;
    return group == GROUP_SCALAR || group == GROUP_CREATE || group == GROUP_LOGIC ||
           op == OP_BOOL || op == OP_INT || op == OP_LONG || op == OP_VIEW_DTYPE ||
           op == OP_NONZERO || op == OP_COUNT_NONZERO || op == OP_ARGMAX || op == OP_ARGMIN ||
           op == OP_ARGSORT || op == OP_ANY || op == OP_ALL;
}

static void every_differentiable_primitive_has_its_derivatives(void **state) {
    (void)state;
    for (OpId op = 0; (int)op < PRIMITIVE_COUNT; op++) {
        for (int slot = 0; slot < OPS[op].param_count; slot++) {
            const Param *param = &OPS[op].params[slot];
            bool takes_tensor = param->kind == PARAM_TENSOR || param->kind == PARAM_TENSORS ||
                                param->kind == PARAM_OPERAND;
            if (takes_tensor && !passes_no_gradient(op, param) &&
                !derivatives_of(op)->by_slot[slot].routine)
                test_fail("%s has no derivative for %s", OPS[op].name, param->name);
        }
    }
}

static void note_gradient(void *context, const Expr *call) {
    *(bool *)context |= word_is(OPS[call->op].name, "grad");
}

static int count_gradients(Arena *arena, GeneratorFlags flags, int cases) {
    GeneratorOptions options = test_options(flags);
    int count = 0;
    for (int index = 0; index < cases; index++, arena_reset(arena)) {
        Case subject = test_generate(arena, &options, 1, index).subject;
        bool has_gradient = false;
        test_visit_calls(&subject.program, note_gradient, &has_gradient);
        if (has_gradient)
            test_expect(arena, &subject);
        count += has_gradient;
    }
    return count;
}

static void the_options_say_how_many_cases_take_a_gradient(void **state) {
    assert_in_range(count_gradients(*state, (GeneratorFlags){0}, 2000), 25, 60);
    assert_in_range(count_gradients(*state, (GeneratorFlags){.profile = "composites"}, 1000), 25,
                    80);
    assert_int_equal(count_gradients(*state, (GeneratorFlags){.skip_ops = "grad"}, 500), 0);
    assert_in_range(count_gradients(*state, (GeneratorFlags){.ops = "grad"}, 100), 70, 100);
    assert_in_range(count_gradients(*state, (GeneratorFlags){.ops = "grad,relu,setitem"}, 200), 120,
                    200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(gradients_have_the_right_values),
        ARENA_TEST(what_pytorch_rejects_is_invalid),
        ARENA_TEST(a_gradient_without_a_right_answer_is_inconclusive),
        ARENA_TEST(every_differentiable_primitive_has_its_derivatives),
        ARENA_TEST(the_options_say_how_many_cases_take_a_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
