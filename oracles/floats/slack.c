#include "oracles/floats/slack.h"

// A generous rounding, as a share of the number. A half type has only two or three digits.
static const double SHARE = 0.001, HALF_SHARE = 0.5, HALF_SHARE_OF_SUM = 0.06;

// An infinity, or a product of one with zero, explains nothing.
static double finite_or_zero(double slack) {
    return isfinite(slack) ? slack : 0;
}

double slack_after_rounding(DType dtype, Real x) {
    double share = dtype_is_half(dtype) ? HALF_SHARE : SHARE;
    double own = fmax(finite_or_zero(share * fabs(x.value)), 2 * DTYPES[dtype].smallest_normal);
    return fmax(x.slack, own);
}

double slack_without_history(DType dtype, Real x) {
    double own = fmax(finite_or_zero(SHARE * fabs(x.value)), 2 * DTYPES[dtype].smallest_normal);
    bool cancelled = real_width(x) > HALF_SHARE * fabs(x.value) && !dtype_is_half(dtype);
    return cancelled ? fmax(x.slack, own) : own;
}

// A term that is not itself lost in rounding has no use for more than it could have got from that.
// Without this limit, slack would grow along with the width in a long chain of sums.
double slack_of_term(Real x) {
    double most = HALF_SHARE * fabs(x.value);
    return x.slack > most && real_width(x) <= most ? most : x.slack;
}

double slack_of_sum(DType dtype, double reach) {
    return finite_or_zero(reach * (dtype_is_half(dtype) ? HALF_SHARE_OF_SUM : SHARE));
}

double slack_of_product(Real a, Real b) {
    if (a.slack == 0 && b.slack == 0)
        return 0;
    return finite_or_zero(
        fmax(a.slack * fmax(fabs(b.value), real_width(b)), b.slack * fabs(a.value)));
}

double slack_of_quotient(Real a, Real b) {
    return finite_or_zero(fmax(a.slack, b.slack * fabs(a.value / b.value)) / fabs(b.value));
}

// What cuts off a part of an interval cuts off as much of its slack.
static double slack_of_candidate(Real x, Real larger) {
    return x.high >= larger.low ? fmin(x.slack, slack_through(x, larger)) : 0;
}

double slack_of_max(Real a, Real b, Real larger) {
    return fmax(slack_of_candidate(a, larger), slack_of_candidate(b, larger));
}

double slack_through(Real x, Real y) {
    return real_width(x) > 0 ? finite_or_zero(x.slack / real_width(x) * real_width(y)) : 0;
}

// The lesser, or a sharp operand would vouch for a vague one.
double slack_through_both(Real a, Real b, Real y) {
    double by_a = slack_through(a, y), by_b = slack_through(b, y);
    return real_width(a) > 0 && real_width(b) > 0 ? fmin(by_a, by_b) : fmax(by_a, by_b);
}
