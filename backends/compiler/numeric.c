// The arithmetic of dtypes, spelled out as terms.
#include "backends/compiler/numeric.h"

static Term *truth(Terms *terms, Term *value) {
    return term_with(terms, FN_NE, value, 0);
}

Term *numeric_pack(Terms *terms, Term *value, DType dtype) {
    if (dtype == DTYPE_BOOL)
        return truth(terms, value);
    value = term_convert(terms, value, term_type_for(dtype));
    if (!dtype_is_half(dtype))
        return value;
    return term_apply(terms, dtype == DTYPE_FLOAT16 ? FN_PACK_FLOAT16 : FN_PACK_BFLOAT16, value,
                      NULL);
}

Term *numeric_unpack(Terms *terms, Term *element, DType dtype) {
    if (!dtype_is_half(dtype))
        return element;
    return term_apply(terms, dtype == DTYPE_FLOAT16 ? FN_UNPACK_FLOAT16 : FN_UNPACK_BFLOAT16,
                      element, NULL);
}

static const Function WRAPS[] = {[DTYPE_BOOL] = FN_WRAP_UINT8,
                                 [DTYPE_UINT8] = FN_WRAP_UINT8,
                                 [DTYPE_INT8] = FN_WRAP_INT8,
                                 [DTYPE_INT16] = FN_WRAP_INT16,
                                 [DTYPE_INT32] = FN_WRAP_INT32};

static bool is_wrapped(const Term *term, DType dtype) {
    if (term_applies(term, FN_SELECT) && !term->uniform)
        return is_wrapped(term->args[1], dtype) && is_wrapped(term->args[2], dtype);
    return term->is_bit || term_applies(term, WRAPS[dtype]) ||
           (term->kind == TERM_LOAD && term->element == dtype) ||
           (term_is_constant(term) && dtype_holds(dtype, term->integer));
}

// Of a half float's bits, only the low 16 are ever looked at.
Term *numeric_reloaded(Terms *terms, Term *stored, DType element) {
    if (element == DTYPE_INT64 || dtype_is_float(element) || is_wrapped(stored, element))
        return stored;
    return term_apply(terms, WRAPS[element], stored, NULL);
}

Term *numeric_cast(Terms *terms, Term *value, DType from, DType to) {
    if (from == to)
        return value;
    value = numeric_unpack(terms, numeric_pack(terms, value, to), to);
    if (!dtype_is_integer(to) || to == DTYPE_INT64)
        return value;
    bool fits = !dtype_is_float(from) && dtype_holds(to, DTYPES[from].min) &&
                dtype_holds(to, DTYPES[from].max);
    return fits ? value : term_apply(terms, WRAPS[to], value, NULL);
}

static Term *sigmoid(Terms *terms, Term *a) {
    Term *decay = term_apply(terms, FN_EXP, term_with(terms, FN_MUL, a, -1), NULL);
    return term_apply(terms, FN_DIV, term_number(terms, a->type, 1),
                      term_with(terms, FN_ADD, decay, 1));
}

static Term *sign(Terms *terms, Term *a) {
    Term *above = term_with(terms, FN_GT, a, 0), *below = term_with(terms, FN_LT, a, 0);
    return term_convert(terms, term_apply(terms, FN_SUB, above, below), a->type);
}

static Term *truncated_remainder(Terms *terms, Term *a, Term *b) {
    if (a->type != DTYPE_INT64)
        return term_apply(terms, FN_FMOD, a, b);
    Term *quotient = term_apply(terms, FN_TRUNC_DIV, a, b);
    return term_apply(terms, FN_SUB, a, term_apply(terms, FN_MUL, quotient, b));
}

Term *numeric_apply(Terms *terms, Function function, Term *a, Term *b) {
    switch (function) {
    case FN_CONVERT: // its operand has been converted already
        return a;
    case FN_NEG:
        return term_with(terms, FN_MUL, a, -1);
    case FN_INVERT:
        return term_with(terms, FN_XOR, a, -1);
    case FN_SIGN:
        return sign(terms, a);
    case FN_SIGMOID:
        return sigmoid(terms, a);
    case FN_FMOD:
        return truncated_remainder(terms, a, b);
    case FN_LOGICAL_AND:
        return term_apply(terms, FN_AND, truth(terms, a), truth(terms, b));
    case FN_LOGICAL_OR:
        return term_apply(terms, FN_OR, truth(terms, a), truth(terms, b));
    case FN_LOGICAL_XOR:
        return term_apply(terms, FN_XOR, truth(terms, a), truth(terms, b));
    default:
        return term_apply(terms, function, a, b);
    }
}
