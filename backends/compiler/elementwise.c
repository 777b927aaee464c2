#include "backends/compiler/elementwise.h"

#include "backends/compiler/numeric.h"
#include "backends/compiler/promote.h"

// PyTorch does not round a lone factor or divisor to a half dtype first.
DType elementwise_operand_dtype(const Node *map, int k) {
    Function function = map->function;
    if (function == FN_SELECT && k == 0)
        return DTYPE_BOOL;
    bool scales = function == FN_MUL || function == FN_DIV || function == FN_TRUNC_DIV ||
                  function == FN_FLOOR_DIV;
    return scales && k == 1 && map->args[k]->rank <= 0 ? promote_half(map->compute) : map->compute;
}

bool elementwise_keeps_wide_operand(const Node *map) {
    return map->arg_count > 1 && elementwise_operand_dtype(map, 1) != map->compute &&
           map->args[1]->dtype != map->compute;
}

// PyTorch takes the scalar exponents 0.5 and -0.5 for square roots, which differ from powers at
// -inf and -0.0; and 2 for a product, which pow may round differently.
static Term *scalar_power(const Shapes *shapes, const Node *map, Term *base, Term *exponent) {
    Terms *terms = shapes->terms;
    Term *power = term_select(terms, term_with(terms, FN_EQ, exponent, 2),
                              term_apply(terms, FN_MUL, base, base),
                              term_apply(terms, FN_POW, base, exponent));
    if (!dtype_is_float(map->args[1]->dtype) || map->compute == DTYPE_FLOAT16)
        return power;
    Term *root = term_apply(terms, FN_SQRT, base, NULL);
    Term *inverse = term_apply(terms, FN_DIV, term_number(terms, root->type, 1), root);
    Term *twice = term_with(terms, FN_MUL, shapes_scalar(shapes, map->args[1]), 2);
    return term_select(terms, term_with(terms, FN_EQ, twice, 1), root,
                       term_select(terms, term_with(terms, FN_EQ, twice, -1), inverse, power));
}

Term *elementwise_value(const Shapes *shapes, const Node *map, Term *const operands[3]) {
    Terms *terms = shapes->terms;
    Term *a = operands[0], *b = operands[1], *c = operands[2];
    if (map->function == FN_SELECT)
        return term_select(terms, a, b, c);
    if (map->function == FN_POW && node_is_scalar(map->args[1]) && dtype_is_float(map->compute))
        return scalar_power(shapes, map, a, b);
    return numeric_apply(terms, map->function, a, c ? term_apply(terms, FN_MUL, b, c) : b);
}
