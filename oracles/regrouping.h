// Admits a factor, a bias or a batch norm that a compiler has folded into a product of matrices or
// a convolution, and a norm or a softplus that it has made one operator of: docs/floats.md.
#ifndef EDGEWISE_REGROUPING_H
#define EDGEWISE_REGROUPING_H

#include "oracles/compare.h"

// As compare_result, but a wrong value that such folding explains passes. It is inconclusive if the
// bounds that admit the folding are vague, or if the folding may decide whether a value overflows,
// or on which side of a jump it falls. The last may excuse a wrong shape too.
Difference compare_regrouped(Arena *arena, const Case *subject, const Expectation *expectation,
                             int run, const RunResult *result);

#endif
