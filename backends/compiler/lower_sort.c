// A merge sort with a point for each element. At each stride, runs of that length are merged in
// pairs: an element finds by bisection how many of the other run go before it. The order moves
// between the halves of a scratch buffer, so no point reads what another is writing.
#include "backends/compiler/lowering.h"

enum {
    ODD_POWERS = 0x2AAAAAAA, // the strides at which the order is in the second half
    MOST_BISECTIONS = 31,    // no tensor has 2^31 elements
};

typedef struct {
    Lowering *lowering;
    int along, scratch;
    Point point;
    Term *half; // where the order so far starts in the scratch buffer
} Merge;

// An element of a row: where it stood at first, and its value.
typedef struct {
    Term *index, *key;
} Ranked;

static Term *position_in_row(const Merge *merge, Term *place) {
    Point point = merge->point;
    point.at[merge->along] = place;
    return position_of(merge->lowering, merge->lowering->node, &point);
}

static Term *scratch_at(const Merge *merge, Term *half, Term *position) {
    Terms *terms = merge->lowering->terms;
    return term_load(terms, merge->scratch, DTYPE_INT64, term_apply(terms, FN_ADD, half, position));
}

static Ranked ranked_at(const Merge *merge, Term *place) {
    Lowering *lowering = merge->lowering;
    const Node *node = lowering->node;
    Term *index =
        kernel_define(lowering, scratch_at(merge, merge->half, position_in_row(merge, place)));
    Term *key = value_at(lowering, node->args[0], position_in_row(merge, index), node->compute);
    return (Ranked){index, kernel_define(lowering, key)};
}

static Term *is_less(Terms *terms, Term *a, Term *b) {
    Term *less = term_apply(terms, FN_LT, a, b);
    if (a->type == DTYPE_INT64)
        return less;
    Term *is_number = term_apply(terms, FN_EQ, a, a), *meets_nan = term_apply(terms, FN_NE, b, b);
    return term_apply(terms, FN_OR, less, term_apply(terms, FN_AND, is_number, meets_nan));
}

static Term *goes_before(const Lowering *lowering, Ranked a, Ranked b) {
    Terms *terms = lowering->terms;
    bool ascends = lowering->node->function == FN_LT;
    Term *first = ascends ? a.key : b.key, *second = ascends ? b.key : a.key;
    Term *wins = is_less(terms, first, second);
    Term *holds = term_with(terms, FN_EQ, is_less(terms, second, first), 0);
    return term_select(terms, term_apply(terms, FN_LT, a.index, b.index), holds, wins);
}

// How many elements go before `own` in the run that starts at `start`, which the row's end may cut.
static Term *count_before(const Merge *merge, Ranked own, Term *start, Term *stride) {
    Lowering *lowering = merge->lowering;
    Terms *terms = lowering->terms;
    Term *rest = term_apply(terms, FN_SUB, sizes_of(lowering, lowering->node)[merge->along], start);
    Term *low = kernel_define(lowering, term_int(terms, 0));
    Term *high = kernel_define(lowering, term_apply(terms, FN_MIN, stride, rest));
    kernel_loop(lowering, term_with(terms, FN_MIN, stride, MOST_BISECTIONS));
    kernel_if(lowering, term_apply(terms, FN_LT, low, high));
    Term *middle = kernel_define(
        lowering, term_with(terms, FN_TRUNC_DIV, term_apply(terms, FN_ADD, low, high), 2));
    Ranked rival = ranked_at(merge, term_apply(terms, FN_ADD, start, middle));
    Term *before = kernel_define(lowering, goes_before(lowering, rival, own));
    kernel_add(lowering, LINE_ASSIGN, low,
               term_select(terms, before, term_with(terms, FN_ADD, middle, 1), low));
    kernel_add(lowering, LINE_ASSIGN, high, term_select(terms, before, high, middle));
    lowering->block = &lowering->kernel->body;
    return low;
}

// Each stride also stores to the result, so that the last one leaves the order there.
static void merge_runs(Merge *merge, Term *count) {
    Lowering *lowering = merge->lowering;
    Terms *terms = lowering->terms;
    // The rows of an empty tensor may be very long.
    Term *length =
        term_apply(terms, FN_MIN, sizes_of(lowering, lowering->node)[merge->along], count);
    merge->point = kernel_over(lowering, lowering->node);
    Term *stride = kernel_define(lowering, kernel_sweep(lowering, length));
    Term *is_odd = term_with(terms, FN_NE, term_with(terms, FN_AND, stride, ODD_POWERS), 0);
    merge->half = kernel_define(lowering, term_apply(terms, FN_MUL, is_odd, count));

    Term *at = merge->point.at[merge->along];
    Term *own_start = term_apply(terms, FN_SUB, at, term_apply(terms, FN_REM, at, stride));
    Term *other_start = kernel_define(lowering, term_apply(terms, FN_XOR, own_start, stride));
    Ranked own = ranked_at(merge, at);
    Term *overtaking = count_before(merge, own, other_start, stride);
    // Its place if the other run were empty.
    Term *alone = term_apply(terms, FN_SUB, at, term_apply(terms, FN_AND, at, stride));
    Term *to = kernel_define(lowering,
                             position_in_row(merge, term_apply(terms, FN_ADD, alone, overtaking)));
    kernel_add(lowering, LINE_STORE,
               scratch_at(merge, term_apply(terms, FN_SUB, count, merge->half), to), own.index);
    kernel_store(lowering, to, own.index);
}

void lower_argsort(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node;
    Term *count = shapes_count(lowering->shapes, node);
    Merge merge = {lowering, node_axis(node, 0),
                   lowering_allocate(lowering, DTYPE_INT64, term_with(terms, FN_MUL, count, 2))};
    Term *at = kernel_over(lowering, node).at[merge.along], *position = lowering->kernel->position;
    kernel_add(lowering, LINE_STORE, scratch_at(&merge, term_int(terms, 0), position), at);
    kernel_store(lowering, position, at);
    merge_runs(&merge, count);
}
