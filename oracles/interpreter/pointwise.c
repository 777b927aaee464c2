#include "oracles/interpreter/pointwise.h"

#include <float.h>
#include <math.h>

#include "oracles/floats/functions.h"
#include "oracles/interpreter/integers.h"

bool pointwise_gives_bool(OpId op) {
    return op >= OP_EQ && op <= OP_LOGICAL_NOT;
}

static int order_of(double a, double b) {
    return (a > b) - (a < b);
}

bool real_compare(Machine *machine, OpId op, Real a, Real b) {
    bool can[2] = {false, false};
    can[op == OP_NE] = a.nan || b.nan;
    if (!real_is_nan(a) && !real_is_nan(b))
        for (int order = order_of(a.low, b.high); order <= order_of(a.high, b.low); order++)
            can[comparison_holds(op, order)] = true;
    if (can[false] && can[true])
        give_up_on_jump(machine);
    return can[true];
}

static void check_divisor(Machine *machine, Real dividend, Real divisor) {
    if (real_is_unsure_zero(divisor) && !real_is_nan(dividend))
        machine_give_up(machine, "a float is divided by a zero whose sign is unspecified, or by an "
                                 "inexact float that may be zero");
}

// Gives up on a divisor whose sign is open.
static Real real_checked_div(Machine *machine, DType dtype, Real a, Real b) {
    check_divisor(machine, a, b);
    return real_div(dtype, a, b);
}

static bool is_finite(Real x) {
    return !x.nan && isfinite(x.low) && isfinite(x.high);
}

// With a zero divisor or an operand that is not finite, PyTorch's use of fmod decides.
static Real singular_division(Machine *machine, OpId op, Real a, Real b) {
    if (real_is_nan(a) || real_is_nan(b))
        return real_computed_nan();
    if (!real_is_point(a) || !real_is_point(b))
        give_up_on_jump(machine);
    if (b.value == 0 && op == OP_FLOOR_DIVIDE)
        return real_exact(a.value / b.value);
    if (b.value == 0 || isinf(a.value))
        return real_computed_nan();
    bool opposite = a.value != 0 && (a.value < 0) != (b.value < 0);
    if (op == OP_FLOOR_DIVIDE)
        return real_exact(opposite ? -1 : a.value / b.value);
    return real_exact(opposite ? b.value : a.value);
}

static Real floored_division(Machine *machine, OpId op, DType dtype, Real a, Real b) {
    if (!is_finite(a) || !is_finite(b) || real_contains(b, 0))
        return singular_division(machine, op, a, b);
    Real exact = real_div_correctly_rounded(dtype, a, b);
    Real quotient = real_stepped(machine, exact, floor);
    // Past this, (a - fmod(a, b)) / b may round to a neighbouring integer.
    if (!real_is_point(exact) && fabs(quotient.value) >= ldexp(1, DTYPES[dtype].precision - 3))
        give_up_on_jump(machine);
    if (op == OP_FLOOR_DIVIDE)
        return quotient;
    Real rest = real_add(dtype, a, real_neg(real_mul(dtype, quotient, b)));
    double value = fma(-quotient.value, b.value, a.value);
    if (quotient.value < 0 && value != 0) { // a kernel may add b to what its fmod has left
        Real truncated = real_add(dtype, quotient, real_exact(1));
        Real left = real_add(dtype, a, real_neg(real_mul(dtype, truncated, b)));
        rest = real_hull(rest, real_add(dtype, left, b));
    }
    rest.value = value;
    return real_rounded(dtype, rest);
}

static Real truncated_quotient(Machine *machine, DType dtype, Real a, Real b) {
    Real result = real_stepped(machine, real_div_correctly_rounded(dtype, a, b), trunc);
    if (!machine->open_quotients || !is_finite(result))
        return result;
    Real plain = real_div(dtype, a, b);
    result.low = fmin(result.low, trunc(plain.low));
    result.high = fmax(result.high, trunc(plain.high));
    *machine->open_quotients += result.low != result.high;
    return result;
}

static Real divided(const Pointwise *how, Real a, Real b) {
    if (how->true_division)
        return real_checked_div(how->machine, how->dtype, a, b);
    if (how->op != OP_REMAINDER)
        check_divisor(how->machine, a, b);
    Real result = how->op == OP_DIV ? truncated_quotient(how->machine, how->dtype, a, b)
                                    : floored_division(how->machine, how->op, how->dtype, a, b);
    result.loose_sign = true;
    return real_rounded(how->dtype, result);
}

static Real truncated_remainder(const Pointwise *how, Real a, Real b) {
    Real rest = floored_division(how->machine, OP_REMAINDER, how->dtype, real_abs(a), real_abs(b));
    Real result = signbit(a.value) ? real_neg(rest) : rest;
    if (a.low < 0 && a.high > 0)
        result = real_hull(result, real_neg(result));
    result.loose_sign = true;
    return real_rounded(how->dtype, result);
}

static Real rounded_to_decimals(const Pointwise *how, Real x) {
    if (how->decimals == 0)
        return real_stepped(how->machine, x, nearbyint);
    Value power = {TYPE_FLOAT, .real = pow(10, fmin(fabs((double)how->decimals), 308))};
    Real scale = element_of_scalar_operand(how->machine, power, how->dtype).real;
    Real (*shift)(DType, Real, Real) = how->decimals > 0 ? real_mul : real_div;
    Real (*shift_back)(DType, Real, Real) = how->decimals > 0 ? real_div : real_mul;
    return shift_back(how->dtype,
                      real_stepped(how->machine, shift(how->dtype, x, scale), nearbyint), scale);
}

static Real sign_of(Machine *machine, Real x) {
    Real zero = real_exact(0);
    Real sign =
        real_exact(real_compare(machine, OP_GT, x, zero) - real_compare(machine, OP_LT, x, zero));
    sign.loose_sign = sign.value == 0;
    return sign;
}

// PyTorch multiplies for `x ** 2`, unless the 2 is in a tensor. A compiler may call pow for both.
static Real raised(const Pointwise *how, Real base, Real exponent) {
    Real power = real_pow(how->dtype, base, exponent);
    if (how->scalar_exponent && real_is_point(exponent) && exponent.value == 2)
        return real_hull(real_mul(how->dtype, real_abs(base), real_abs(base)), power);
    return power;
}

static Real float_arithmetic(const Pointwise *how, Real a, Real b, Real c) {
    Machine *machine = how->machine;
    DType dtype = how->dtype;
    switch (how->op) {
    case OP_ADD:
    case OP_SUB:
        b = how->has_alpha ? real_mul(dtype, b, c) : b;
        return real_add(dtype, a, how->op == OP_SUB ? real_neg(b) : b);
    case OP_MUL:
        return real_mul(dtype, a, b);
    case OP_DIV:
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
        return divided(how, a, b);
    case OP_POW:
        return raised(how, a, b);
    case OP_NEG:
        return real_neg(a);
    case OP_ABS:
        return real_abs(a);
    case OP_SIGN:
        return sign_of(machine, a);
    case OP_MINIMUM:
        return real_min(a, b);
    case OP_MAXIMUM:
        return real_max(a, b);
    case OP_CLAMP:
        return real_min(real_max(a, b), c);
    case OP_RELU:
        return real_max(a, real_exact(0));
    case OP_FLOOR:
        return real_stepped(machine, a, floor);
    case OP_CEIL:
        return real_stepped(machine, a, ceil);
    case OP_TRUNC:
        return real_stepped(machine, a, trunc);
    case OP_ROUND:
        return rounded_to_decimals(how, a);
    case OP_RECIPROCAL:
        return real_checked_div(machine, dtype, real_exact(1), a);
    case OP_FMOD:
        return truncated_remainder(how, a, b);
    case OP_ATAN2:
        return real_atan2(dtype, a, b);
    case OP_COPYSIGN:
        return real_copysign(a, b);
    default:
        if (!is_real_function(how->op))
            bug("the reference has no float %s", OPS[how->op].name);
        return real_function(how->op, dtype, a);
    }
}

static bool has_more_bits_than(int bits, double number) {
    int exponent;
    double scaled = ldexp(frexp(number, &exponent), bits);
    return isfinite(number) && scaled != trunc(scaled);
}

// log(1 + exp(x)) may be fused into softplus, and then has the error of log1p_of_exp in the
// library.
static Real as_softplus(const Pointwise *how, Real operand, Real result) {
    Regrouping *regrouping = how->machine->regrouping;
    if (how->op == OP_EXP && isfinite(operand.value))
        regrouping->lowest_exponent = fmin(regrouping->lowest_exponent, operand.value);
    if (how->op == OP_EXP || regrouping->lowest_exponent == 0 ||
        !(result.value >= 0 && result.value < M_LN2))
        return result;
    regrouping->has_softplus = true;
    double depth = fmin(-fmax(regrouping->lowest_exponent, log(result.value)), 90);
    double error = (4 + 2 * depth) * (how->dtype == DTYPE_FLOAT64 ? DBL_EPSILON : FLT_EPSILON);
    return regrouping->widens ? real_add(how->dtype, result, (Real){0, -error, error}) : result;
}

// A weight that takes in a factor is rounded, and a bias is added to another or to a partial sum.
// Arithmetic on short numbers is exact in any order, and stays so.
static Real regrouped(const Pointwise *how, Real a, Real b, Real c, Real result) {
    Regrouping *regrouping = how->machine->regrouping;
    regrouping->has_root |= how->op == OP_SQRT || how->op == OP_RSQRT;
    if (!how->machine->composite && (how->op == OP_EXP || how->op == OP_LOG || how->op == OP_LOG1P))
        return as_softplus(how, a, result);
    bool adds = how->op == OP_ADD || how->op == OP_SUB;
    if (!adds && how->op != OP_MUL && !how->true_division)
        return result;
    int short_bits = DTYPES[how->dtype].precision / 2;
    bool is_long = has_more_bits_than(short_bits, a.value) ||
                   has_more_bits_than(how->true_division ? 1 : short_bits, b.value);
    regrouping->has_product |= how->is_term;
    regrouping->has_long_operand |= is_long && !how->is_term;
    regrouping->has_long_term |= is_long && how->is_term && !adds;
    regrouping->has_factor |= !adds && !how->is_term;
    regrouping->has_odd_factor |=
        !adds && !how->is_term && has_more_bits_than(1, a.value) && has_more_bits_than(1, b.value);
    double size = fmax(fabs(a.value), fabs(b.value));
    if (how->true_division && b.value != 0) // its inverse is the factor that is folded
        size = fmax(size, 1 / fabs(b.value));
    if (!adds && (isfinite(size) || !how->is_term))
        regrouping->has_huge_operand |= size * size > DTYPES[how->dtype].largest;
    if (how->is_term && is_finite(result))
        regrouping->largest_term = fmax(regrouping->largest_term, fabs(result.value));
    if (!regrouping->widens || !is_finite(result) ||
        (!how->is_term && (!is_long || regrouping->only_terms)))
        return result;
    if (!adds)
        return real_approximated(how->dtype, result, REGROUPING_ULPS);
    return float_arithmetic(how, real_approximated(how->dtype, a, REGROUPING_ULPS),
                            real_approximated(how->dtype, b, REGROUPING_ULPS), c);
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t integer_arithmetic(const Pointwise *how, int64_t a, int64_t b, int64_t c) {
    Machine *machine = how->machine;
    switch (how->op) {
    case OP_NEG:
    case OP_ABS:
        return how->op == OP_NEG || a < 0 ? integer_binary(machine, OP_SUB, how->dtype, 0, a) : a;
    case OP_SIGN:
        return (a > 0) - (a < 0);
    case OP_MINIMUM:
        return smaller(a, b);
    case OP_MAXIMUM:
        return larger(a, b);
    case OP_CLAMP:
        return smaller(larger(a, b), c);
    case OP_RELU:
        return larger(a, 0);
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
        return a;
    case OP_BITWISE_NOT:
        return how->dtype == DTYPE_BOOL ? !a : element_wrapped(machine, how->dtype, ~a).integer;
    case OP_BITWISE_LEFT_SHIFT:
    case OP_BITWISE_RIGHT_SHIFT:
        return integer_shifted(machine, how->op, how->dtype, a, b);
    default:
        b = how->has_alpha ? integer_binary(machine, OP_MUL, how->dtype, b, c) : b;
        return integer_binary(machine, how->op, how->dtype, a, b);
    }
}

static bool predicate(const Pointwise *how, Element a, Element b) {
    Machine *machine = how->machine;
    bool floats = dtype_is_float(how->dtype);
    if (how->op == OP_ISNAN)
        return floats && a.real.nan && real_compare(machine, OP_NE, a.real, a.real);
    if (how->op <= OP_GE)
        return floats
                   ? real_compare(machine, how->op, a.real, b.real)
                   : comparison_holds(how->op, (a.integer > b.integer) - (a.integer < b.integer));
    bool left = element_is_true(machine, a, how->dtype);
    if (how->op == OP_LOGICAL_NOT)
        return !left;
    bool right = element_is_true(machine, b, how->dtype);
    return how->op == OP_LOGICAL_AND  ? left && right
           : how->op == OP_LOGICAL_OR ? left || right
                                      : left != right;
}

Element pointwise_apply(const Pointwise *how, const Element *operands) {
    Element a = operands[0], b = operands[1], c = operands[2];
    bool floats = dtype_is_float(how->dtype);
    if (floats) {
        a.real = real_flushed(how->dtype, a.real);
        b.real = real_flushed(how->dtype, b.real);
        c.real = real_flushed(how->dtype, c.real);
    }
    if (pointwise_gives_bool(how->op))
        return (Element){predicate(how, a, b)};
    if (!floats)
        return (Element){integer_arithmetic(how, a.integer, b.integer, c.integer)};
    Real result = float_arithmetic(how, a.real, b.real, c.real);
    return (Element){
        .real = how->machine->regrouping ? regrouped(how, a.real, b.real, c.real, result) : result};
}
