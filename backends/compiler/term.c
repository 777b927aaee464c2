// Building terms: one table makes equal terms one object, and a few rules fold them.
#include "backends/compiler/term.h"

#include <math.h>
#include <string.h>

#include "corpus/case/text.h"

enum { FIRST_CAPACITY = 512, LARGEST_SIZE = 1 << 20 };

static size_t hash_of(const Term *term) {
    uint64_t hash = term->name ? text_hash(term->name, strlen(term->name)) : 0;
    uint64_t fields[] = {(uint64_t)term->kind << 16 | (uint64_t)term->type << 8 | term->function,
                         (uint64_t)term->integer, (uintptr_t)term->args[0],
                         (uintptr_t)term->args[1], (uintptr_t)term->args[2]};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        hash = (hash ^ fields[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static bool same(const Term *a, const Term *b) {
    return a->kind == b->kind && a->type == b->type && a->function == b->function &&
           a->element == b->element && a->integer == b->integer && a->args[0] == b->args[0] &&
           a->args[1] == b->args[1] && a->args[2] == b->args[2] &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
}

static Term **place_of(const Terms *terms, const Term *term) {
    size_t mask = terms->capacity - 1, at = hash_of(term) & mask;
    while (terms->table[at] && !same(terms->table[at], term))
        at = (at + 1) & mask;
    return &terms->table[at];
}

static void grow(Terms *terms) {
    Terms old = *terms;
    terms->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    terms->table = ARENA_ARRAY(terms->arena, Term *, terms->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.table[i])
            *place_of(terms, old.table[i]) = old.table[i];
}

static int size_of(const Term *term) {
    int size = 1;
    for (int k = 0; !term->uniform && k < MAX_TERM_ARGS && term->args[k]; k++)
        size += term->args[k]->size;
    return size < LARGEST_SIZE ? size : LARGEST_SIZE;
}

static Term *intern(Terms *terms, Term term) {
    if (2 * terms->count >= terms->capacity)
        grow(terms);
    Term **place = place_of(terms, &term);
    if (!*place) {
        term.slot = term.kind == TERM_SYMBOL ? terms->slot_count++ : NO_SLOT;
        term.size = size_of(&term);
        *place = arena_copy(terms->arena, &term, sizeof term);
        terms->count++;
    }
    return *place;
}

Term *term_int(Terms *terms, int64_t value) {
    return intern(terms, (Term){TERM_CONSTANT, DTYPE_INT64, .integer = value, .uniform = true,
                                .nonnegative = value >= 0, .is_bit = value == 0 || value == 1});
}

Term *term_number(Terms *terms, DType type, double value) {
    if (type == DTYPE_INT64)
        return term_int(terms, (int64_t)value);
    double real = type == DTYPE_FLOAT32 ? (float)value : value;
    return intern(terms, (Term){TERM_CONSTANT, type, .real = real, .uniform = true});
}

Term *term_symbol(Terms *terms, const char *name, int number) {
    return intern(
        terms, (Term){TERM_SYMBOL, DTYPE_INT64, .integer = number, .name = name, .uniform = true});
}

Term *term_item(Terms *terms, DType type, int number) {
    return intern(terms, (Term){TERM_SYMBOL, type, .integer = number, .uniform = true});
}

Term *term_variable(Terms *terms, TermKind kind, DType type, int number) {
    return intern(terms, (Term){kind, type, .integer = number, .nonnegative = kind == TERM_INDEX});
}

Term *term_load(Terms *terms, int buffer, DType element, Term *index) {
    return intern(terms,
                  (Term){TERM_LOAD, term_type_stored(element), .element = element,
                         .integer = buffer, .args = {index}, .is_bit = element == DTYPE_BOOL});
}

// What is known of a result whose value comes from `a` and `b`.
static void derive_range(Term *term, const Term *a, const Term *b) {
    switch (term->function) {
    case FN_SELECT:
    case FN_MUL:
    case FN_MIN:
    case FN_AND:
    case FN_OR:
    case FN_XOR:
        term->is_bit = a->is_bit && b->is_bit;
        // fall through
    case FN_ADD:
    case FN_TRUNC_DIV:
    case FN_REM:
        term->nonnegative = a->nonnegative && b->nonnegative;
        break;

    case FN_JOIN:
        term->nonnegative = true;
        break;
    case FN_MAX:
        term->nonnegative = a->nonnegative || b->nonnegative;
        break;
    case FN_MOD:
        term->nonnegative = b->nonnegative;
        break;
    default:
        term->is_bit = term->nonnegative = function_compares(term->function);
    }
}

static Term *build(Terms *terms, DType type, Function function, Term *a, Term *b, Term *c) {
    Term term = {TERM_APPLY, type, function, .args = {a, b, c},
                 .uniform = a->uniform && (!b || b->uniform) && (!c || c->uniform)};
    if (b)
        derive_range(&term, c ? c : a, b);
    return intern(terms, term);
}

// A size that is 0 divides only where there are no elements, so any result will do for it.
static int64_t fold_division(Function function, int64_t a, int64_t b) {
    bool quotient = function == FN_TRUNC_DIV || function == FN_FLOOR_DIV;
    if (b == 0 || b == -1)
        return quotient ? (int64_t)((uint64_t)a * (uint64_t)b) : 0;
    bool down = a % b != 0 && (a < 0) != (b < 0);
    if (quotient)
        return a / b - (down && function == FN_FLOOR_DIV);
    return a % b + (down ? b : 0);
}

static Term *fold_ints(Terms *terms, Function function, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    // clang-format off
    switch (function) {
    case FN_ADD: return term_int(terms, (int64_t)(x + y));
    case FN_SUB: return term_int(terms, (int64_t)(x - y));
    case FN_MUL: return term_int(terms, (int64_t)(x * y));
    case FN_TRUNC_DIV: case FN_FLOOR_DIV: case FN_MOD: case FN_REM:
        return term_int(terms, fold_division(function, a, b));
    case FN_MIN: return term_int(terms, a < b ? a : b);
    case FN_MAX: return term_int(terms, a > b ? a : b);
    case FN_AND: return term_int(terms, a & b);
    case FN_OR: return term_int(terms, a | b);
    case FN_XOR: return term_int(terms, a ^ b);
    case FN_SHIFT_LEFT: return term_int(terms, y < 64 ? (int64_t)(x << y) : 0);
    case FN_SHIFT_RIGHT: return term_int(terms, a >> (y < 64 ? y : 63));
    case FN_EQ: return term_int(terms, a == b);
    case FN_NE: return term_int(terms, a != b);
    case FN_LT: return term_int(terms, a < b);
    case FN_LE: return term_int(terms, a <= b);
    case FN_GT: return term_int(terms, a > b);
    case FN_GE: return term_int(terms, a >= b);
    case FN_WRAP_UINT8: return term_int(terms, (uint8_t)a);
    case FN_WRAP_INT8: return term_int(terms, (int8_t)a);
    case FN_WRAP_INT16: return term_int(terms, (int16_t)a);
    case FN_WRAP_INT32: return term_int(terms, (int32_t)a);
    default: return NULL;
    }
    // clang-format on
}

// A float32 result that is computed in float64 and rounded again is the same for these.
static Term *fold_floats(Terms *terms, Function function, DType type, double a, double b) {
    // clang-format off
    switch (function) {
    case FN_ADD: return term_number(terms, type, a + b);
    case FN_SUB: return term_number(terms, type, a - b);
    case FN_MUL: return term_number(terms, type, a * b);
    case FN_DIV: return b != 0 ? term_number(terms, type, a / b) : NULL;
    case FN_ABS: return term_number(terms, type, fabs(a));
    case FN_FLOOR: return term_number(terms, type, floor(a));
    case FN_CEIL: return term_number(terms, type, ceil(a));
    case FN_TRUNC: return term_number(terms, type, trunc(a));
    case FN_LT: return term_int(terms, a < b);
    case FN_LE: return term_int(terms, a <= b);
    case FN_GT: return term_int(terms, a > b);
    case FN_GE: return term_int(terms, a >= b);
    case FN_EQ: return term_int(terms, a == b);
    case FN_NE: return term_int(terms, a != b);
    default: return NULL;
    }
    // clang-format on
}

static Term *fold_same(Terms *terms, Function function, Term *a) {
    if (function == FN_MIN || function == FN_MAX)
        return a;
    return function == FN_SUB || function_compares(function) ? fold_ints(terms, function, 0, 0)
                                                             : NULL;
}

// An integer `a` against the constant `b`.
static Term *fold_against(Terms *terms, Function function, Term *a, Term *b) {
    int64_t k = b->integer;
    bool at_least = a->nonnegative && k <= 0;
    // clang-format off
    switch (function) {
    case FN_ADD: case FN_SUB: return k == 0 ? a : NULL;
    case FN_MUL: return k == 1 ? a : k == 0 ? b : NULL;
    case FN_TRUNC_DIV: case FN_FLOOR_DIV: return k == 1 ? a : NULL;
    case FN_MOD: case FN_REM: return k == 1 ? term_int(terms, 0) : NULL;
    case FN_MIN: return k == INT64_MAX ? a : at_least ? b : NULL;
    case FN_MAX: return at_least ? a : NULL;
    case FN_AND: return k == 1 && a->is_bit ? a : NULL;
    case FN_NE: return k == 0 && a->is_bit ? a : NULL;
    case FN_EQ: return at_least && k < 0 ? term_int(terms, 0) : NULL;
    case FN_LT: case FN_GE: return at_least ? term_int(terms, function == FN_GE) : NULL;
    default: return NULL;
    }
    // clang-format on
}

static Term *fold(Terms *terms, Function function, Term *a, Term *b) {
    bool constant = term_is_constant(a) && (!b || term_is_constant(b));
    if (a->type != DTYPE_INT64)
        return constant ? fold_floats(terms, function, a->type, a->real, b ? b->real : 0) : NULL;
    if (constant)
        return fold_ints(terms, function, a->integer, b ? b->integer : 0);
    if (!b)
        return NULL;
    if (a == b)
        return fold_same(terms, function, a);
    if (term_is_constant(b))
        return fold_against(terms, function, a, b);
    bool commutes = function == FN_ADD || function == FN_MUL || function == FN_MIN ||
                    function == FN_MAX || function == FN_AND;
    return commutes && term_is_constant(a) ? fold_against(terms, function, b, a) : NULL;
}

static bool undoes(Function function, const Term *a) {
    return (function == FN_PACK_FLOAT16 && term_applies(a, FN_UNPACK_FLOAT16)) ||
           (function == FN_PACK_BFLOAT16 && term_applies(a, FN_UNPACK_BFLOAT16));
}

Term *term_apply(Terms *terms, Function function, Term *a, Term *b) {
    Term *folded = undoes(function, a) ? a->args[0] : fold(terms, function, a, b);
    if (folded)
        return folded;
    if (b && a->nonnegative && b->nonnegative && (function == FN_FLOOR_DIV || function == FN_MOD))
        function = function == FN_MOD ? FN_REM : FN_TRUNC_DIV;
    DType type = a->type;
    if (function_compares(function) || function == FN_PACK_FLOAT16 || function == FN_PACK_BFLOAT16)
        type = DTYPE_INT64;
    if (function == FN_UNPACK_FLOAT16 || function == FN_UNPACK_BFLOAT16)
        type = DTYPE_FLOAT32;
    return build(terms, type, function, a, b, NULL);
}

Term *term_with(Terms *terms, Function function, Term *a, int64_t b) {
    return term_apply(terms, function, a, term_convert(terms, term_int(terms, b), a->type));
}

Term *term_select(Terms *terms, Term *condition, Term *then, Term *otherwise) {
    if (term_is_constant(condition) || then == otherwise)
        return term_is(condition, 0) ? otherwise : then;
    return build(terms, then->type, FN_SELECT, condition, then, otherwise);
}

Term *term_convert(Terms *terms, Term *a, DType type) {
    if (a->type == type)
        return a;
    if (term_is_constant(a) && a->type == DTYPE_INT64)
        return term_number(terms, type,
                           type == DTYPE_FLOAT32 ? (double)(float)a->integer : (double)a->integer);
    if (term_is_constant(a) && (type != DTYPE_INT64 || (-0x1p63 <= a->real && a->real < 0x1p63)))
        return term_number(terms, type, a->real);
    return build(terms, type, FN_CONVERT, a, NULL, NULL);
}

Term *term_product(Terms *terms, Term *const *factors, int count) {
    Term *product = term_int(terms, 1);
    for (int i = 0; i < count; i++)
        product = term_apply(terms, FN_MUL, product, factors[i]);
    return product;
}

Term *term_join(Terms *terms, Term *row, Term *width, Term *column) {
    if (term_is(row, 0))
        return column;
    if (term_is(width, 1))
        return row;
    if (row->uniform && column->uniform)
        return term_apply(terms, FN_ADD, term_apply(terms, FN_MUL, row, width), column);
    if (term_applies(row, FN_TRUNC_DIV) && term_applies(column, FN_REM) &&
        row->args[0] == column->args[0] && row->args[1] == column->args[1] &&
        row->args[1] == term_with(terms, FN_MAX, width, 1))
        return row->args[0];
    return build(terms, DTYPE_INT64, FN_JOIN, row, width, column);
}

void term_split(Terms *terms, Term *position, Term *width, Term **row, Term **column) {
    if (term_applies(position, FN_JOIN) && position->args[1] == width) {
        *row = position->args[0];
        *column = position->args[2];
        return;
    }
    Term *divisor = term_with(terms, FN_MAX, width, 1);
    *row = term_apply(terms, FN_TRUNC_DIV, position, divisor);
    *column = term_apply(terms, FN_REM, position, divisor);
}

Term *term_rebuilt(Terms *terms, const Term *term, Term *const args[MAX_TERM_ARGS]) {
    if (term->kind == TERM_LOAD)
        return term_load(terms, (int)term->integer, term->element, args[0]);
    if (term->function == FN_CONVERT)
        return term_convert(terms, args[0], term->type);
    if (!args[1] || !args[2])
        return term_apply(terms, term->function, args[0], args[1]);
    return term->function == FN_SELECT ? term_select(terms, args[0], args[1], args[2])
                                       : term_join(terms, args[0], args[1], args[2]);
}

// A uniform term is computed ahead of the kernel, even if no point gets to it, so a division that
// has become uniform must not trap.
static void disarm_division(Terms *terms, const Term *term, Term **args) {
    bool divides = term_applies(term, FN_TRUNC_DIV) || term_applies(term, FN_FLOOR_DIV) ||
                   term_applies(term, FN_MOD) || term_applies(term, FN_REM);
    if (!divides || !args[1] || term->type != DTYPE_INT64 || !args[0]->uniform || !args[1]->uniform)
        return;
    Term *overflows = term_apply(terms, FN_AND, term_with(terms, FN_EQ, args[0], INT64_MIN),
                                 term_with(terms, FN_EQ, args[1], -1));
    Term *traps = term_apply(terms, FN_OR, term_with(terms, FN_EQ, args[1], 0), overflows);
    args[1] = term_select(terms, traps, term_int(terms, 1), args[1]);
}

Term *term_rewrite(Terms *terms, Term *term, TermRewriter *rewriter, void *context) {
    if (term->uniform)
        return term;
    Term *args[MAX_TERM_ARGS] = {0};
    bool changed = false;
    for (int k = 0; k < MAX_TERM_ARGS && term->args[k]; k++) {
        args[k] = term_rewrite(terms, term->args[k], rewriter, context);
        changed |= args[k] != term->args[k];
    }
    if (!changed)
        return rewriter(context, term);
    disarm_division(terms, term, args);
    Term *rebuilt = term_rebuilt(terms, term, args);
    // What it has folded to is an argument, which has had its turn, or a constant.
    bool folded = rebuilt->kind != term->kind || rebuilt->function != term->function ||
                  rebuilt == args[0] || rebuilt == args[1] || rebuilt == args[2];
    return folded || rebuilt->uniform ? rebuilt : rewriter(context, rebuilt);
}
