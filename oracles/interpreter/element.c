#include "oracles/interpreter/element.h"

#include <math.h>

Kind kind_of(DType dtype) {
    return dtype == DTYPE_BOOL ? KIND_BOOL : dtype_is_float(dtype) ? KIND_FLOAT : KIND_INTEGER;
}

DType promote_dtypes(DType a, DType b) {
    DType lower = a < b ? a : b, higher = a < b ? b : a;
    if (lower == DTYPE_UINT8 && higher == DTYPE_INT8)
        return DTYPE_INT16;
    if (lower == DTYPE_FLOAT16 && higher == DTYPE_BFLOAT16)
        return DTYPE_FLOAT32;
    return higher;
}

DType scalar_dtype(Value scalar) {
    return scalar.type == TYPE_BOOL  ? DTYPE_BOOL
           : scalar.type == TYPE_INT ? DTYPE_INT64
                                     : DTYPE_FLOAT32;
}

double scalar_real(Value scalar) {
    return scalar.type == TYPE_FLOAT ? scalar.real : (double)scalar.integer;
}

// Tensors outrank rank-0 tensors, which outrank scalars; a lower rank counts only with a higher
// kind. Bool promotes to nothing, so it can stand for "none".
DType promote_values(const Value *values, int count) {
    enum { TENSORS, RANK_ZERO, SCALARS, CLASS_COUNT };
    DType best[CLASS_COUNT] = {DTYPE_BOOL, DTYPE_BOOL, DTYPE_BOOL};
    for (int i = 0; i < count; i++) {
        if (values[i].type == TYPE_TENSOR) {
            DType *slot = &best[values[i].view->shape.rank ? TENSORS : RANK_ZERO];
            *slot = promote_dtypes(*slot, values[i].view->dtype);
        } else if (values[i].type != TYPE_NONE) {
            best[SCALARS] = promote_dtypes(best[SCALARS], scalar_dtype(values[i]));
        }
    }
    DType result = best[TENSORS];
    for (int lower = RANK_ZERO; lower < CLASS_COUNT; lower++)
        if (kind_of(best[lower]) > kind_of(result))
            result = best[lower];
    return result;
}

static Element truncated(DType dtype, int64_t integer) {
    switch (dtype) {
    case DTYPE_BOOL:
        return (Element){integer != 0};
    case DTYPE_UINT8:
        return (Element){(uint8_t)integer};
    case DTYPE_INT8:
        return (Element){(int8_t)integer};
    case DTYPE_INT16:
        return (Element){(int16_t)integer};
    case DTYPE_INT32:
        return (Element){(int32_t)integer};
    default:
        return (Element){integer};
    }
}

Element element_wrapped(Machine *machine, DType dtype, __int128 integer) {
    if (dtype_size(dtype) >= 4 && (integer < DTYPES[dtype].min || integer > DTYPES[dtype].max))
        machine_give_up(machine, "%s overflows", dtype_name(dtype));
    return truncated(dtype, (int64_t)integer);
}

void give_up_on_jump(Machine *machine) {
    machine_give_up(machine, "an inexact float lies too near a comparison, a rounding or a cast: "
                             "its interval straddles the jump");
}

Real real_stepped(Machine *machine, Real x, double (*step)(double)) {
    if (real_is_nan(x))
        return real_computed_nan();
    if (x.nan || step(x.low) != step(x.high))
        give_up_on_jump(machine);
    Real result = real_exact(step(x.value));
    result.loose_sign = result.value == 0 && real_is_unsure_zero(x);
    return result;
}

bool element_is_true(Machine *machine, Element element, DType dtype) {
    if (!dtype_is_float(dtype))
        return element.integer != 0;
    Real x = real_flushed(dtype, element.real);
    if (real_contains(x, 0) && !real_is_point(x))
        give_up_on_jump(machine);
    return !real_contains(x, 0);
}

// 2^63 itself is a double, but not an int64.
static bool whole_number_fits(DType dtype, double whole) {
    return whole >= (double)DTYPES[dtype].min && whole < (double)DTYPES[dtype].max + 1;
}

Element element_converted(Machine *machine, Element element, DType from, DType to) {
    if (to == DTYPE_BOOL)
        return (Element){element_is_true(machine, element, from)};
    if (!dtype_is_float(from))
        return dtype_is_float(to) ? (Element){.real = real_of_integer(to, element.integer)}
                                  : truncated(to, element.integer);
    if (dtype_is_float(to))
        return (Element){.real = real_rounded(to, real_flushed(from, element.real))};
    if (!whole_number_fits(to, trunc(element.real.value)))
        machine_give_up(machine, "the float %g is cast to %s, which cannot hold it",
                        element.real.value, dtype_name(to));
    return (Element){(int64_t)real_stepped(machine, element.real, trunc).value};
}

static void check_scalar_fits(Machine *machine, Value scalar, DType dtype) {
    double number = scalar_real(scalar);
    bool fits = dtype == DTYPE_BOOL;
    if (dtype_is_float(dtype))
        fits = !isfinite(number) || fabs(number) <= DTYPES[dtype].largest;
    else if (scalar.type == TYPE_FLOAT)
        fits |= whole_number_fits(dtype, floor(number)) && whole_number_fits(dtype, ceil(number));
    else
        fits |= dtype_holds(dtype, scalar.integer);
    if (!fits)
        machine_give_up(machine, "the scalar %.17g does not fit %s", number, dtype_name(dtype));
}

Element element_of_scalar_operand(Machine *machine, Value scalar, DType dtype) {
    check_scalar_fits(machine, scalar, dtype);
    if (scalar.type != TYPE_FLOAT)
        return element_cast(machine, (Element){scalar.integer}, DTYPE_INT64, dtype);
    Element exact = {.real = isnan(scalar.real) ? real_computed_nan() : real_exact(scalar.real)};
    return element_cast(machine, exact, DTYPE_FLOAT64, dtype);
}

Element element_of_scalar(Machine *machine, Value scalar, DType dtype) {
    check_scalar_fits(machine, scalar, dtype);
    if (scalar.type != TYPE_FLOAT || !dtype_is_float(dtype) || isnan(scalar.real))
        return element_of_scalar_operand(machine, scalar, dtype);
    // Nobody keeps a constant in more than float32 unless asked to.
    Real stored = real_exact(dtype == DTYPE_FLOAT64 ? scalar.real : (float)scalar.real);
    return (Element){.real = dtype_is_half(dtype) ? real_rounded(dtype, stored) : stored};
}

Element element_of_item(Machine *machine, Element element, DType from, DType to) {
    if (dtype_is_float(from)) {
        check_scalar_fits(machine, (Value){TYPE_FLOAT, .real = element.real.value}, to);
        if (!real_is_point(element.real) && fabs(element.real.value) == INFINITY && from != to)
            give_up_on_jump(machine);
    } else {
        check_scalar_fits(machine, (Value){TYPE_INT, .integer = element.integer}, to);
    }
    return element_cast(machine, element, from, to);
}

void total_add(Total *total, Element term) {
    if (dtype_is_float(total->dtype))
        real_sum_add(&total->real, real_flushed(total->dtype, term.real));
    else
        *(term.integer < 0 ? &total->negative : &total->positive) += term.integer;
}

Element total_result(Machine *machine, const Total *total) {
    if (dtype_is_float(total->dtype))
        return (Element){.real = real_sum_result(&total->real, total->dtype)};
    // Some order of summation passes through each of these two.
    element_wrapped(machine, total->dtype, total->positive);
    element_wrapped(machine, total->dtype, total->negative);
    return element_wrapped(machine, total->dtype, total->positive + total->negative);
}
