#include "oracles/interpreter/host.h"

#include "oracles/floats/slack.h"
#include "oracles/interpreter/write.h"

Datum datum_of_value(Machine *machine, Value value) {
    if (value.type == TYPE_TENSOR)
        return datum_tensor(value.view, value.view->dtype, value.view->shape.rank);
    if (value.type == TYPE_DTYPE)
        return datum_dtype(value.dtype);
    if (value.type == TYPE_WORD)
        return (Datum){TYPE_WORD, .word = value.word};
    if (value.type != TYPE_LIST && value.type != TYPE_SLICE)
        return (Datum){value.type, .integer = value.integer};
    Datum *items = ARENA_ARRAY(machine->arena, Datum, value.count);
    for (int i = 0; i < value.count; i++)
        items[i] = datum_of_value(machine, value.items[i]);
    return (Datum){value.type, value.count, .items = items};
}

Value value_of_datum(Machine *machine, Datum datum) {
    if (datum.type == TYPE_TENSOR)
        return value_of_view(datum.handle);
    if (datum.type == TYPE_DTYPE)
        return (Value){TYPE_DTYPE, .dtype = datum.dtype};
    if (datum.type == TYPE_WORD)
        return (Value){TYPE_WORD, .word = datum.word};
    if (datum.type != TYPE_LIST && datum.type != TYPE_SLICE)
        return (Value){datum.type, .integer = datum.integer};
    Value *items = ARENA_ARRAY(machine->arena, Value, datum.count);
    for (int i = 0; i < datum.count; i++)
        items[i] = value_of_datum(machine, datum.items[i]);
    return (Value){datum.type, datum.count, .items = items};
}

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

static Datum copy_of(Machine *machine, Datum tensor) {
    return datum_tensor(view_clone_contiguous(machine, tensor.handle), tensor.dtype, tensor.count);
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
    {"judging", judging},
    {NULL},
};

ReferenceHost reference_host(Machine *machine,
                             Datum (*apply)(Host *, const Expr *, const Datum *)) {
    return (ReferenceHost){{machine->arena, apply, NULL, reject, holds, FUNCTIONS}, machine};
}
