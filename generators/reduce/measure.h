// What "smaller" means. Every accepted step lowers the measure, so reduction ends.
// It also prefers the ordinary to the edge: size 1 to size 0, rank 1 to rank 0, float32 to bool.
// An edge that is left is thus one that the failure needs.
#ifndef EDGEWISE_MEASURE_H
#define EDGEWISE_MEASURE_H

#include "generators/reduce/draft.h"

// In order of weight: a step may raise any part below the one that it lowers.
typedef enum {
    COST_COMPOSITES,
    COST_OPERATORS,
    COST_SCALAR_CALLS,
    COST_RUNS,
    COST_OPERATOR_KINDS,
    COST_OUTPUTS,
    COST_TENSOR_READS,
    COST_STATEMENTS,
    COST_INPUTS,
    COST_DYNAMIC_SIZES,
    COST_RANKS,
    COST_STORAGE,
    COST_NODES,
    COST_DTYPES,
    COST_SPELLINGS,
    COST_SIZES,
    COST_LITERALS,
    COST_DATA,
} Cost;

enum { COST_COUNT = COST_DATA + 1 };

typedef struct {
    int64_t costs[COST_COUNT];
} Measure;

Measure measure_case(const Case *subject, const Sites *sites);
bool measure_less(const Measure *a, const Measure *b);

// The simplest first.
extern const DType DTYPES_BY_COST[DTYPE_COUNT];
enum { CANONICAL_DTYPES = 3 }; // the first of those

// Python's numbers and gradients have no body in the language of a case.
static inline bool op_can_be_inlined(OpId op) {
    return op_is_composite(op) && OPS[op].group != GROUP_SCALAR && OPS[op].group != GROUP_GRADIENT;
}

// The one way in which a reduced case writes this call.
Spelling canonical_spelling(const Expr *call, bool is_statement);

// Whether 1 is a plainer literal than 0 there: it is in sizes and values, not in positions.
bool kind_prefers_one(ParamKind kind);

#endif
