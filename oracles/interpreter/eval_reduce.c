// Reductions, and the operators built on them.
#include <math.h>

#include "oracles/floats/functions.h"
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/integers.h"
#include "oracles/interpreter/pointwise.h"

// The elements that go into one result, read as `dtype`.
typedef struct {
    Machine *machine;
    OpId op;
    DType dtype;
    View view;
} Lane;

static Element lane_get(const Lane *lane, const int64_t *index) {
    Element element = element_cast(lane->machine, view_get(lane->machine, &lane->view, index),
                                   lane->view.dtype, lane->dtype);
    if (dtype_is_float(lane->dtype))
        element.real = real_flushed(lane->dtype, element.real);
    return element;
}

static Element reduce_sum(const Lane *lane) {
    Total total = {lane->dtype};
    FOR_EACH_INDEX (index, &lane->view.shape)
        total_add(&total, lane_get(lane, index));
    return total_result(lane->machine, &total);
}

// Either the sum is divided, or each term.
static Element reduce_mean(const Lane *lane) {
    Real count = real_of_integer(lane->dtype, view_count(&lane->view));
    RealSum whole = {0}, shares = {0};
    FOR_EACH_INDEX (index, &lane->view.shape) {
        Real term = lane_get(lane, index).real;
        Regrouping *regrouping = lane->machine->regrouping;
        if (regrouping) { // a fused norm updates its mean with each term
            regrouping->has_mean = true;
            regrouping->largest_term = fmax(regrouping->largest_term, fabs(term.value));
            if (regrouping->widens)
                term = real_approximated(lane->dtype, term, REGROUPING_ULPS);
        }
        real_sum_add(&whole, term);
        real_sum_add(&shares, real_div(lane->dtype, term, count));
    }
    Real mean = real_div(lane->dtype, real_sum_result(&whole, lane->dtype), count);
    if (count.value == 0)
        return (Element){.real = mean};
    mean.value = whole.value / (double)view_count(&lane->view);
    mean = real_hull(mean, real_sum_result(&shares, lane->dtype));
    return (Element){.real = real_rounded(lane->dtype, mean)};
}

static Element reduce_product(const Lane *lane) {
    if (dtype_is_float(lane->dtype)) {
        RealProduct product = real_product_start();
        FOR_EACH_INDEX (index, &lane->view.shape)
            real_product_add(&product, lane_get(lane, index).real);
        return (Element){.real = real_product_result(&product, lane->dtype)};
    }
    // Zeros come last, since another order would overflow before it met them.
    int64_t product = 1;
    bool has_zero = false;
    FOR_EACH_INDEX (index, &lane->view.shape) {
        int64_t factor = lane_get(lane, index).integer;
        has_zero |= factor == 0;
        if (factor)
            product = integer_binary(lane->machine, OP_MUL, lane->dtype, product, factor);
    }
    return (Element){has_zero ? 0 : product};
}

static Element reduce_extreme(const Lane *lane) {
    Pointwise how = {lane->machine, lane->op == OP_AMIN ? OP_MINIMUM : OP_MAXIMUM, lane->dtype};
    Element pair[3] = {lane_get(lane, (int64_t[MAX_RANK]){0}), {.real = {0}}, {.real = {0}}};
    FOR_EACH_INDEX (index, &lane->view.shape) {
        pair[1] = lane_get(lane, index);
        pair[0] = pointwise_apply(&how, pair);
    }
    return pair[0];
}

// Whether `a` is strictly nearer the wanted extreme than `b`, going by the values; NaN is nearest.
static bool beats(const Lane *lane, Element a, Element b) {
    if (!dtype_is_float(lane->dtype))
        return lane->op == OP_ARGMAX ? a.integer > b.integer : a.integer < b.integer;
    double x = a.real.value, y = b.real.value;
    return !isnan(y) && (isnan(x) || (lane->op == OP_ARGMAX ? x > y : x < y));
}

static void check_winner(const Lane *lane, Real best, int64_t winner) {
    OpId strictly = lane->op == OP_ARGMAX ? OP_GT : OP_LT;
    OpId or_equal = lane->op == OP_ARGMAX ? OP_GE : OP_LE;
    int64_t at = 0;
    FOR_EACH_INDEX (index, &lane->view.shape) {
        Real other = lane_get(lane, index).real;
        if (other.nan && !real_is_nan(other))
            give_up_on_jump(lane->machine);
        if (!best.nan && at != winner)
            real_compare(lane->machine, at < winner ? strictly : or_equal, best, other);
        at++;
    }
}

static Element reduce_position(const Lane *lane) {
    Element best = lane_get(lane, (int64_t[MAX_RANK]){0});
    int64_t winner = 0, at = 0;
    FOR_EACH_INDEX (index, &lane->view.shape) {
        Element element = lane_get(lane, index);
        if (beats(lane, element, best)) {
            best = element;
            winner = at;
        }
        at++;
    }
    if (dtype_is_float(lane->dtype))
        check_winner(lane, best.real, winner);
    return (Element){winner};
}

static Element reduce_truth(const Lane *lane) {
    int64_t count = 0;
    FOR_EACH_INDEX (index, &lane->view.shape)
        count += element_is_true(lane->machine, lane_get(lane, index), lane->dtype);
    return (Element){lane->op == OP_ANY   ? count > 0
                     : lane->op == OP_ALL ? count == view_count(&lane->view)
                                          : count};
}

typedef enum { GIVES_WIDENED, GIVES_SAME, GIVES_INT64, GIVES_TRUTH } Gives;

typedef struct {
    Element (*reduce)(const Lane *lane);
    Gives gives;
    bool needs_elements;
} Reduction;

static const Reduction REDUCTIONS[PRIMITIVE_COUNT] = {
    [OP_SUM] = {reduce_sum, GIVES_WIDENED},
    [OP_PROD] = {reduce_product, GIVES_WIDENED},
    [OP_MEAN] = {reduce_mean, GIVES_WIDENED},
    [OP_AMAX] = {reduce_extreme, GIVES_SAME, true},
    [OP_AMIN] = {reduce_extreme, GIVES_SAME, true},
    [OP_ARGMAX] = {reduce_position, GIVES_INT64, true},
    [OP_ARGMIN] = {reduce_position, GIVES_INT64, true},
    [OP_ANY] = {reduce_truth, GIVES_TRUTH},
    [OP_ALL] = {reduce_truth, GIVES_TRUTH},
    [OP_COUNT_NONZERO] = {reduce_truth, GIVES_INT64},
};

static DType widened(DType dtype) {
    return dtype_is_float(dtype) ? dtype : DTYPE_INT64;
}

static DType reduction_dtype(const Call *call, Gives gives) {
    DType dtype = call->args[0].view->dtype;
    switch (gives) {
    case GIVES_WIDENED:
        return dtype_or(call->args[3], widened(dtype));
    case GIVES_SAME:
        return dtype;
    case GIVES_INT64:
        return DTYPE_INT64;
    default:
        return dtype == DTYPE_UINT8 ? DTYPE_UINT8 : DTYPE_BOOL;
    }
}

// An empty list means every dim, except to `any` and `all`.
static unsigned reduced_axes(const Call *call, Gives gives) {
    Value dims = call->args[1];
    int rank = call->args[0].view->shape.rank;
    if (dims.type == TYPE_INT)
        return 1U << axis_of(call->machine, dims.integer, rank);
    bool listed = dims.count > 0 || (is_given(dims) && gives == GIVES_TRUTH);
    return listed ? axes_of(call->machine, dims, rank) : ~0U;
}

// Splits a view into the starts of its lanes, which keep every axis, and the first lane.
static View split_lanes(const View *view, unsigned axes, View *lane) {
    View starts = *view;
    *lane = *view;
    for (int axis = 0; axis < view->shape.rank; axis++)
        (axes >> axis & 1 ? &starts : lane)->shape.dims[axis] = 1;
    return starts;
}

View *evaluate_reduction(Call *call) {
    Machine *machine = call->machine;
    OpId op = call->expr->op;
    const Reduction *reduction = &REDUCTIONS[op];
    const View *self = call->args[0].view;
    if (!reduction->reduce)
        bug("the reference has no %s", OPS[op].name);
    DType dtype = reduction_dtype(call, reduction->gives);
    if ((op == OP_MEAN && !dtype_is_float(dtype)) ||
        (reduction->reduce == reduce_position && self->dtype == DTYPE_BOOL))
        reject_dtype(call, op == OP_MEAN && is_given(call->args[3]) ? dtype : self->dtype);
    unsigned axes = reduced_axes(call, reduction->gives);
    Lane lane = {machine, op, reduction->gives == GIVES_WIDENED ? dtype : self->dtype};
    View starts = split_lanes(self, axes, &lane.view);
    if (reduction->needs_elements && view_count(&lane.view) == 0)
        machine_reject(machine, "%s has no answer over an empty dim", OPS[op].name);
    View *result = view_fresh(machine, dtype, &starts.shape, NULL);
    FOR_EACH_INDEX (index, &starts.shape) {
        lane.view.offset = view_at(&starts, index);
        view_set(machine, result, index, reduction->reduce(&lane));
    }
    bool keepdim = call->expr->count > 2 && integer_or(call->args[2], false);
    for (int axis = self->shape.rank - 1; axis >= 0 && !keepdim; axis--)
        if (axes >> axis & 1)
            view_remove_axis(result, axis);
    view_doubt_layout(result, self);
    return result;
}

typedef void LaneMap(const Lane *lane, View *out);

static View *map_lanes(Call *call, DType dtype, LaneMap *map) {
    const View *self = call->args[0].view;
    unsigned axes = 1U << axis_of(call->machine, call->args[1].integer, self->shape.rank);
    View *result = view_fresh(call->machine, dtype, &self->shape, NULL), out;
    Lane lane = {call->machine, call->expr->op, dtype};
    View starts = split_lanes(self, axes, &lane.view), out_starts = split_lanes(result, axes, &out);
    if (view_count(self) == 0)
        return result;
    FOR_EACH_INDEX (index, &starts.shape) {
        lane.view.offset = view_at(&starts, index);
        out.offset = view_at(&out_starts, index);
        map(&lane, &out);
    }
    return result;
}

static void running_sum(const Lane *lane, View *out) {
    Total total = {lane->dtype};
    FOR_EACH_INDEX (index, &out->shape) {
        total_add(&total, lane_get(lane, index));
        view_set(lane->machine, out, index, total_result(lane->machine, &total));
    }
}

View *evaluate_cumsum(Call *call) {
    DType own = call->args[0].view->dtype;
    DType dtype = dtype_or(call->args[2], call->expr->in_place ? own : widened(own));
    if (dtype == DTYPE_BOOL || (call->expr->in_place && dtype != own))
        reject_dtype(call, dtype);
    return map_lanes(call, dtype, running_sum);
}

static Real softmax_term(const Lane *lane, const int64_t *index, Real top) {
    return real_exp(lane->dtype, real_add(lane->dtype, lane_get(lane, index).real, real_neg(top)));
}

static void softmax(const Lane *lane, View *out) {
    Real top = reduce_extreme(lane).real;
    RealSum sum = {0};
    FOR_EACH_INDEX (index, &out->shape)
        real_sum_add(&sum, softmax_term(lane, index, top));
    Real total = real_sum_result(&sum, lane->dtype);
    FOR_EACH_INDEX (index, &out->shape) {
        Real share = real_div(lane->dtype, softmax_term(lane, index, top), total);
        view_set(lane->machine, out, index, (Element){.real = share});
    }
}

View *evaluate_softmax(Call *call) {
    DType dtype = dtype_or(call->args[2], call->args[0].view->dtype);
    if (!dtype_is_float(dtype) && view_count(call->args[0].view) > 0)
        reject_dtype(call, dtype);
    if (!dtype_is_float(dtype))
        machine_tolerate(call->machine);
    return map_lanes(call, dtype, softmax);
}
