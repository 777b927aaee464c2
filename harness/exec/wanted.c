#include "harness/exec/wanted.h"

#include "oracles/floats/interval.h"

static Wanted want(Arena *arena, const Expected *expected) {
    const Tensor *tensor = &expected->tensor;
    if (!dtype_is_float(tensor->dtype))
        return (Wanted){*tensor};
    int64_t count = tensor_count(tensor);
    double *low = ARENA_ARRAY(arena, double, count), *high = ARENA_ARRAY(arena, double, count);
    bool *nan = ARENA_ARRAY(arena, bool, count);
    for (int64_t at = 0; at < count; at++) {
        Real right = real_exact(tensor_float(tensor, at));
        if (expected->bounds) {
            const Bound *bound = &expected->bounds[at];
            right = (Real){right.value, bound->low, bound->high, bound->nan};
        }
        right = real_flushed(tensor->dtype, right);
        low[at] = right.low;
        high[at] = right.high;
        nan[at] = right.nan;
    }
    return (Wanted){*tensor, low, high, nan};
}

static Wanted *want_each(Arena *arena, const Expected *expected, int count) {
    Wanted *wanted = ARENA_ARRAY(arena, Wanted, count);
    for (int i = 0; i < count; i++)
        wanted[i] = want(arena, &expected[i]);
    return wanted;
}

WantedRun *wanted_runs(Arena *arena, const CheckedCase *checked) {
    const Program *program = &checked->subject.program;
    WantedRun *runs = ARENA_ARRAY(arena, WantedRun, checked->subject.run_count);
    for (int run = 0, count = 0; run < checked->subject.run_count; run++) {
        const RunExpectation *expected = &checked->expectation.runs[run];
        if (!expected->inconclusive)
            runs[count++] =
                (WantedRun){want_each(arena, expected->outputs, program->output_count),
                            want_each(arena, expected->inputs_after, program->input_count)};
    }
    return runs;
}
