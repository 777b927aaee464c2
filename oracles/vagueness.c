#include "oracles/vagueness.h"

#include <math.h>
#include <stdlib.h>

// One element, and one more in this many, are "a few".
enum { FEW_IN = 8 };

// An error of 1% must not pass by an estimate. A half type has too few digits for that.
static const double VAGUEST_ESTIMATE = 0.02;

// An element's interval, without the numbers that its dtype holds only as an infinity.
typedef struct {
    double width, size;
    bool also_nan; // NaN is acceptable, and so is a range of numbers
    bool sharp;    // whatever the other elements are
} Spread;

static double widest_share(const Expected *expected) {
    return expected->estimated && !dtype_is_half(expected->tensor.dtype) ? VAGUEST_ESTIMATE
                                                                         : VAGUEST;
}

static Spread spread_of(const Expected *expected, int64_t at) {
    const Bound finite = bound_finite_part(expected->bounds[at]), *bound = &finite;
    double largest = DTYPES[expected->tensor.dtype].largest;
    double low = fmax(bound->low, -largest), high = fmin(bound->high, largest);
    if (low >= high)
        return (Spread){.sharp = true};
    double value = tensor_float(&expected->tensor, at);
    Spread spread = {high - low, isfinite(value) ? fabs(value) : fmin(fabs(low), fabs(high)),
                     bound->nan};
    // Slack is for numbers near zero. It never excuses more than a value of 1 would.
    double allowed = fmax(widest_share(expected) * spread.size, fmin(bound->slack, VAGUEST));
    spread.sharp = !bound->nan && spread.width <= allowed;
    return spread;
}

static int compare_sizes(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

// The median among the inexact elements. Exact ones, such as padding, say nothing about those.
static double typical_size(const Expected *expected) {
    Arena scratch = {0};
    int64_t count = tensor_count(&expected->tensor), found = 0;
    double *sizes = ARENA_ARRAY(&scratch, double, count);
    for (int64_t at = 0; at < count; at++) {
        Spread spread = spread_of(expected, at);
        if (spread.width > 0)
            sizes[found++] = spread.size;
    }
    qsort(sizes, (size_t)found, sizeof *sizes, compare_sizes);
    double median = sizes[found / 2];
    arena_free(&scratch);
    return median;
}

static bool is_all_sharp(const Expected *expected) {
    for (int64_t at = 0, count = tensor_count(&expected->tensor); at < count; at++)
        if (!spread_of(expected, at).sharp)
            return false;
    return true;
}

// The widest element that makes the tensor vague, or -1. One that is small next to the others is
// measured against their size. But only a few of those may be blank: accept NaN, or be wider than
// their own value.
static int64_t find_vague(const Expected *expected) {
    double typical = typical_size(expected), widest = 0, widest_blank = 0;
    int64_t count = tensor_count(&expected->tensor), blanks = 0, worst = -1, worst_blank = -1;
    for (int64_t at = 0; at < count; at++) {
        Spread spread = spread_of(expected, at);
        if (spread.sharp)
            continue;
        if (spread.width > widest_share(expected) * fmax(spread.size, typical) &&
            spread.width > widest) {
            widest = spread.width;
            worst = at;
        }
        bool blank = spread.also_nan || spread.width > spread.size;
        blanks += blank;
        if (blank && spread.width > widest_blank) {
            widest_blank = spread.width;
            worst_blank = at;
        }
    }
    bool few = blanks < count && blanks <= 1 + count / FEW_IN;
    return worst >= 0 || few ? worst : worst_blank;
}

const char *vagueness_describe(Arena *arena, const Expected *expected) {
    int64_t at = expected->bounds && !is_all_sharp(expected) ? find_vague(expected) : -1;
    if (at < 0)
        return NULL;
    const Tensor *tensor = &expected->tensor;
    const Bound *bound = &expected->bounds[at];
    return arena_printf(arena,
                        "the intervals are too wide to check anything: %s is %.6g, but accepts "
                        "%.6g to %.6g%s, a width of %.3g",
                        position_text(arena, &tensor->shape, at), tensor_float(tensor, at),
                        bound->low, bound->high, bound->nan ? " or nan" : "",
                        bound->high - bound->low);
}
