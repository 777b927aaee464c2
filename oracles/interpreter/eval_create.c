// Operators that make a tensor from nothing.
#include <math.h>

#include "oracles/interpreter/evaluators.h"

static Value last_argument(const Call *call, int back) {
    return call->args[call->expr->count - 1 - back];
}

static Value fill_value(const Call *call) {
    switch (call->expr->op) {
    case OP_ZEROS:
    case OP_ZEROS_LIKE:
    case OP_NEW_ZEROS:
        return (Value){TYPE_FLOAT, .real = 0};
    case OP_ONES:
    case OP_ONES_LIKE:
    case OP_NEW_ONES:
        return (Value){TYPE_FLOAT, .real = 1};
    default:
        return last_argument(call, 1);
    }
}

static View *filled(Call *call, View *result) {
    Element element = element_of_scalar(call->machine, fill_value(call), result->dtype);
    for (int64_t at = 0; at < result->storage->length; at++)
        view_put(call->machine, result, at, element);
    return result;
}

static View *filled_sizes(Call *call, Value sizes, DType fallback) {
    Shape shape = shape_of_sizes(call->machine, sizes);
    return filled(
        call, view_fresh(call->machine, dtype_or(last_argument(call, 0), fallback), &shape, NULL));
}

View *evaluate_filled(Call *call) {
    return filled_sizes(call, call->args[0], scalar_dtype(fill_value(call)));
}

View *evaluate_new_filled(Call *call) {
    return filled_sizes(call, call->args[1], call->args[0].view->dtype);
}

View *evaluate_filled_like(Call *call) {
    View *model = call->args[0].view;
    DType dtype = dtype_or(last_argument(call, 0), model->dtype);
    return filled(call, view_fresh_following(call->machine, dtype, &model->shape, &model, 1));
}

static View *new_range(Machine *machine, DType dtype, double span, double step, double length) {
    if (step == 0 || !isfinite(span) || !isfinite(step) || (span != 0 && (span < 0) != (step < 0)))
        machine_reject(machine, "arange needs finite bounds, and a step that leads to its end");
    return view_fresh(machine, dtype, &(Shape){1, {(int64_t)fmin(length, 0x1p62)}}, NULL);
}

static int64_t whole_argument(Machine *machine, Value value, DType dtype) {
    int64_t whole = element_of_scalar(machine, value, DTYPE_INT64).integer;
    // Outside int64, PyTorch counts the entries in float64.
    if ((double)whole != scalar_real(value) ||
        (dtype != DTYPE_INT64 && fabs((double)whole) > 0x1p52))
        machine_give_up(machine, "the scalar %g does not fit %s", scalar_real(value),
                        dtype_name(dtype));
    return whole;
}

static View *integer_range(Machine *machine, DType dtype, const Value *bounds) {
    int64_t start = whole_argument(machine, bounds[0], dtype);
    int64_t step = whole_argument(machine, bounds[2], dtype);
    __int128 span = (__int128)whole_argument(machine, bounds[1], dtype) - start;
    __int128 length = step ? (span + step - (step > 0 ? 1 : -1)) / step : 0;
    element_wrapped(machine, DTYPE_INT64, span + step);
    View *result = new_range(machine, dtype, (double)span, (double)step, (double)length);
    for (int64_t at = 0; at < view_count(result); at++)
        view_put(
            machine, result, at,
            element_of_scalar(machine, (Value){TYPE_INT, .integer = start + at * step}, dtype));
    return result;
}

static View *float_range(Machine *machine, DType dtype, const Value *bounds) {
    double first = scalar_real(bounds[0]), stride = scalar_real(bounds[2]);
    double span = scalar_real(bounds[1]) - first;
    View *result = new_range(machine, dtype, span, stride, ceil(span / stride));
    Real start = element_of_scalar_operand(machine, bounds[0], dtype).real;
    Real step = element_of_scalar_operand(machine, bounds[2], dtype).real;
    for (int64_t at = 0; at < view_count(result); at++) {
        // Vector code adds a few steps to a rounded base, which a third term allows for.
        RealSum sum = {0};
        real_sum_add(&sum, start);
        if (at > 0) {
            real_sum_add(&sum, step);
            real_sum_add(&sum, real_mul(dtype, real_of_integer(dtype, at - 1), step));
        }
        Real entry = real_rounded(dtype, real_exact(first + stride * (double)at));
        view_put(machine, result, at,
                 (Element){.real = real_hull(entry, real_sum_result(&sum, dtype))});
    }
    return result;
}

View *evaluate_arange(Call *call) {
    Value bounds[3] = {{TYPE_INT, .integer = 0}, call->args[1], {TYPE_INT, .integer = 1}};
    DType natural = DTYPE_INT64;
    for (int i = 0; i < 3; i++) {
        bounds[i] = is_given(call->args[i]) ? call->args[i] : bounds[i];
        natural = promote_dtypes(natural, scalar_dtype(bounds[i]));
    }
    DType dtype = dtype_or(call->args[3], natural);
    if (dtype == DTYPE_BOOL)
        reject_dtype(call, dtype);
    return (dtype_is_float(dtype) ? float_range : integer_range)(call->machine, dtype, bounds);
}

View *evaluate_eye(Call *call) {
    int64_t rows = call->args[0].integer, columns = integer_or(call->args[1], rows);
    DType dtype = dtype_or(call->args[2], DTYPE_FLOAT32);
    View *result = view_fresh(call->machine, dtype, &(Shape){2, {rows, columns}}, NULL);
    Element one = element_of_scalar(call->machine, (Value){TYPE_INT, .integer = 1}, dtype);
    for (int64_t i = 0; i < rows && i < columns; i++)
        view_put(call->machine, result, i * columns + i, one);
    return result;
}

typedef struct {
    Shape shape;
    int count;
    Value *scalars;
} Nested;

static void flatten_data(Machine *machine, Value data, int axis, Nested *nested) {
    bool is_list = data.type == TYPE_LIST;
    if (is_list != (axis < nested->shape.rank) ||
        (is_list && data.count != nested->shape.dims[axis]))
        machine_reject(machine, "the lists of a tensor's data differ in length or depth");
    if (!is_list)
        ARENA_PUSH(machine->arena, nested->scalars, nested->count, data);
    for (int i = 0; is_list && i < data.count; i++)
        flatten_data(machine, data.items[i], axis + 1, nested);
}

View *evaluate_tensor(Call *call) {
    Machine *machine = call->machine;
    Nested nested = {0};
    for (Value first = call->args[0]; first.type == TYPE_LIST;) {
        shape_append(machine, &nested.shape, first.count);
        first = first.count ? first.items[0] : (Value){TYPE_NONE};
    }
    flatten_data(machine, call->args[0], 0, &nested);
    DType natural = nested.count ? promote_values(nested.scalars, nested.count) : DTYPE_FLOAT32;
    View *result = view_fresh(machine, dtype_or(call->args[1], natural), &nested.shape, NULL);
    for (int at = 0; at < nested.count; at++)
        view_put(machine, result, at,
                 element_of_scalar(machine, nested.scalars[at], result->dtype));
    return result;
}
