// Why is an interval wide next to its value? If terms have cancelled, as in `x.exp() - x.exp()`, it
// is still narrow next to those terms, and checks all that can be checked. If it has grown layer by
// layer, it checks nothing. A Real's slack tells the two apart: it is the width that one generous
// rounding, anywhere on the way, would give. So it follows the largest error, where an interval
// adds all of them up. It never changes what is accepted; only vagueness.c reads it.
#ifndef EDGEWISE_SLACK_H
#define EDGEWISE_SLACK_H

#include "corpus/case/dtype.h"
#include "oracles/floats/real.h"

// For an inexact `x` that has just been rounded.
double slack_after_rounding(DType dtype, Real x);
// For an estimate, which follows the largest error as slack does, and so would never outgrow it.
// It keeps the slack of earlier steps only where terms have cancelled.
double slack_without_history(DType dtype, Real x);
// What a term brings into a sum.
double slack_of_term(Real x);
// For the roundings of a sum whose partial sums are at most `reach` in size.
double slack_of_sum(DType dtype, double reach);
double slack_of_product(Real a, Real b);
double slack_of_quotient(Real a, Real b);
double slack_of_max(Real a, Real b, Real larger);
// Where a function maps the interval `x` to `y`, before its own error is added.
double slack_through(Real x, Real y);
double slack_through_both(Real a, Real b, Real y);

#endif
