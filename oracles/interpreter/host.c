#include "oracles/interpreter/host.h"

#include "oracles/floats/slack.h"
#include "oracles/interpreter/gradients.h"
#include "oracles/interpreter/write.h"

static void reject(Host *host, const char *message) {
    machine_reject(machine_of(host), "%s", message);
}

static bool holds(Host *host, Datum condition) {
    if (condition.type != TYPE_TENSOR)
        return host_truth(host, condition);
    const View *view = condition.handle;
    FOR_EACH_INDEX (index, &view->shape)
        if (!element_is_true(machine_of(host), view_get(machine_of(host), view, index),
                             view->dtype))
            return false;
    return true;
}

// A tensor or a scalar, in the shape of `like`.
static View spread_over(Machine *machine, Datum datum, DType dtype, const View *like) {
    return view_broadcast(machine, stored_operand(machine, value_of_datum(machine, datum), dtype),
                          &like->shape);
}

static Real real_at(Machine *machine, const View *view, const int64_t *index) {
    return element_cast(machine, view_get(machine, view, index), view->dtype, DTYPE_FLOAT64).real;
}

static Real widened(DType dtype, Real x, double error) {
    if (real_is_nan(x) || !(error > 0) || isinf(error))
        return x;
    x.low = add_down(x.low, -error);
    x.high = add_up(x.high, error);
    x.loose_sign = true;
    x.slack = fmax(x.slack, slack_of_sum(dtype, ldexp(error, DTYPES[dtype].precision - 4)));
    return real_rounded(dtype, x);
}

static Datum apart(Host *host, const Datum *args) {
    write_check_source(machine_of(host), args[0].handle, args[1].handle, false);
    return args[0];
}

static Datum approximately(Host *host, const Datum *args) {
    Machine *machine = machine_of(host);
    if (!dtype_is_float(args[0].dtype))
        return args[0];
    Datum copy = copy_of(machine, args[0]);
    View *result = copy.handle;
    View scale =
        spread_over(machine, args[args[2].type == TYPE_NONE ? 0 : 2], DTYPE_FLOAT64, result);
    double share =
        ldexp(scalar_real(value_of_datum(machine, args[1])), 1 - DTYPES[result->dtype].precision);
    FOR_EACH_INDEX (index, &result->shape) {
        double error = share * real_abs(real_at(machine, &scale, index)).high;
        Real x = widened(result->dtype, view_get(machine, result, index).real, error);
        view_set(machine, result, index, (Element){.real = x});
    }
    return copy;
}

static Datum either(Host *host, const Datum *args) {
    Machine *machine = machine_of(host);
    if (!dtype_is_float(args[0].dtype))
        return args[0];
    Datum copy = copy_of(machine, args[0]);
    View *result = copy.handle, other = spread_over(machine, args[1], result->dtype, result);
    FOR_EACH_INDEX (index, &result->shape) {
        Real x = real_hull(view_get(machine, result, index).real, real_at(machine, &other, index));
        view_set(machine, result, index, (Element){.real = x});
    }
    return copy;
}

static Datum defined(Host *host, const Datum *args) {
    if (!holds(host, args[1]))
        machine_give_up(machine_of(host), "%s", args[2].word);
    return args[0];
}

static Datum unspecified(Host *host, const Datum *args) {
    Machine *machine = machine_of(host);
    Datum copy = copy_of(machine, args[0]);
    View *result = copy.handle, where = spread_over(machine, args[1], DTYPE_BOOL, result);
    FOR_EACH_INDEX (index, &result->shape)
        if (view_get(machine, &where, index).integer)
            view_put_doubt(machine, result, view_at(result, index), DOUBT_UNSPECIFIED);
    return copy;
}

static Datum tolerated(Host *host, const Datum *args) {
    if (!holds(host, args[1]))
        machine_tolerate(machine_of(host));
    return args[0];
}

typedef enum { PART_VALUE, PART_LOW, PART_HIGH } IntervalPart;

static Datum interval_part(Host *host, Datum tensor, IntervalPart part) {
    Machine *machine = machine_of(host);
    const View *view = tensor.handle;
    DType dtype = part == PART_VALUE && dtype_is_float(view->dtype) ? view->dtype : DTYPE_FLOAT64;
    View *result = view_fresh(machine, dtype, &view->shape, NULL);
    FOR_EACH_INDEX (index, &view->shape) {
        Real x = dtype_is_float(view->dtype) ? view_get(machine, view, index).real
                                             : real_at(machine, view, index);
        double number = part == PART_VALUE ? x.value
                        : x.nan            ? NAN
                        : part == PART_LOW ? x.low
                                           : x.high;
        view_set(machine, result, index, (Element){.real = real_exact(number)});
    }
    return datum_tensor(result, dtype, tensor.count);
}

static Datum nominal(Host *host, const Datum *args) {
    return interval_part(host, args[0], PART_VALUE);
}

static Datum lower_end(Host *host, const Datum *args) {
    return interval_part(host, args[0], PART_LOW);
}

static Datum upper_end(Host *host, const Datum *args) {
    return interval_part(host, args[0], PART_HIGH);
}

static Datum loose(Host *host, const Datum *args) {
    Datum alias = alias_of(machine_of(host), args[0]);
    ((View *)alias.handle)->layout_unknown = true;
    return alias;
}

static Datum is_row_major(Host *host, const Datum *args) {
    (void)host;
    const View *view = args[0].handle;
    return datum_bool(!view->layout_unknown && view_is_contiguous(view));
}

static Datum is_expanded(Host *host, const Datum *args) {
    const View *view = args[0].handle;
    int axis = axis_of(machine_of(host), args[1].integer, view->shape.rank);
    return datum_bool(axis < view->shape.rank && view->shape.dims[axis] > 1 &&
                      view->strides[axis] == 0);
}

static Datum stride_of(Host *host, const Datum *args) {
    const View *view = args[0].handle;
    if (view->layout_unknown || !view_count(view) || view->shape.dims[args[1].integer] == 1)
        machine_give_up(machine_of(host), "PyTorch does not promise this stride");
    return datum_int(view->strides[args[1].integer]);
}

static Datum judging(Host *host, const Datum *args) {
    (void)host;
    (void)args;
    return datum_bool(true);
}

static const Hosted FUNCTIONS[] = {
    {"apart", apart},
    {"approximately", approximately},
    {"either", either},
    {"defined", defined},
    {"unspecified", unspecified},
    {"tolerated", tolerated},
    {"nominal", nominal},
    {"lower_end", lower_end},
    {"upper_end", upper_end},
    {"loose", loose},
    {"is_row_major", is_row_major},
    {"is_expanded", is_expanded},
    {"stride_of", stride_of},
    {"judging", judging},
    {"detached", gradients_detached},
    {"detach_in_place", gradients_detach_in_place},
    {"set_requires_grad", gradients_set_requires_grad},
    {"needs_gradient", gradients_are_needed},
    {"walk_back", gradients_walk_back},
    {"fills_storage", gradients_fills_storage},
    {"at_kink", gradients_at_kink},
    {NULL},
};

ReferenceHost reference_host(Machine *machine,
                             Datum (*apply)(Host *, const Expr *, const Datum *)) {
    return (ReferenceHost){{machine->arena, apply, NULL, reject, holds, FUNCTIONS}, machine};
}
