// Expression trees. They never change once built, so programs may share them.
#ifndef EDGEWISE_EXPR_H
#define EDGEWISE_EXPR_H

#include "corpus/case/arena.h"
#include "corpus/case/dtype.h"
#include "corpus/case/ops.h"

typedef enum {
    EXPR_LITERAL,
    EXPR_VARIABLE,
    EXPR_LIST,  // a list or a tuple
    EXPR_SLICE, // children: start, stop, step
    EXPR_CALL,  // children: one per parameter of the operator
} ExprKind;

// The Python type of an expression, which is the same in every run.
typedef enum {
    TYPE_TENSOR,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_LIST,
    TYPE_SLICE,
    TYPE_NONE,
    TYPE_ELLIPSIS,
    TYPE_DTYPE,
    TYPE_WORD,
} Type;

typedef enum { WORD_FLOOR, WORD_TRUNC, WORD_CONSTANT } Word;
enum { WORD_COUNT = WORD_CONSTANT + 1 };
extern const char *const WORDS[WORD_COUNT];

// How a call is written. SPELL_SYMBOL is `a + b`, `a[i]`, `a.shape[0]` and, in place, `a += b`.
typedef enum { SPELL_FUNCTION, SPELL_METHOD, SPELL_FUNCTIONAL, SPELL_SYMBOL } Spelling;

typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    Type type;
    int depth; // of nested calls
    int count;
    const Expr **children; // NULL stands for an omitted argument or bound
    union {
        int64_t integer; // TYPE_INT and TYPE_BOOL
        double real;
        DType dtype;
        Word word;
        int variable;
        struct {
            OpId op;
            Spelling spelling;
            bool in_place; // writes to its `input`, and evaluates to that same tensor
        };
    };
};

const Expr *expr_bool(Arena *arena, bool value);
const Expr *expr_int(Arena *arena, int64_t value);
const Expr *expr_float(Arena *arena, double value);
const Expr *expr_dtype(Arena *arena, DType dtype);
const Expr *expr_word(Arena *arena, Word word);
const Expr *expr_none(Arena *arena);
const Expr *expr_ellipsis(Arena *arena);
const Expr *expr_variable(Arena *arena, int variable, Type type);
// These copy the arrays that they are given.
const Expr *expr_list(Arena *arena, const Expr *const *items, int count);
const Expr *expr_slice(Arena *arena, const Expr *start, const Expr *stop, const Expr *step);
// `arguments` has an entry for each parameter.
const Expr *expr_call(Arena *arena, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments);
// The same list, slice or call over other children.
const Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children);
// The `.indices` of the sort whose `.values` this is.
const Expr *expr_sort_indices(Arena *arena, const Expr *values);

// The arguments of expr_call, the omitted ones filled in.
#define ARGUMENTS(...) ((const Expr *[MAX_PARAMS]){__VA_ARGS__})

bool expr_equal(const Expr *a, const Expr *b);
// Whether an in-place call is anywhere inside.
bool expr_writes(const Expr *expr);
// Whether these are the values and the indices of what may be written as one sort.
bool expr_are_sort_halves(const Expr *values, const Expr *indices);

static inline bool type_is_scalar(Type type) {
    return type == TYPE_BOOL || type == TYPE_INT || type == TYPE_FLOAT;
}

static inline bool expr_is_call(const Expr *expr, OpId op) {
    return expr->kind == EXPR_CALL && expr->op == op;
}

// `t[i] += v`. Python evaluates t and i once, reads t[i], evaluates v, updates what it read in
// place, and stores that back to t[i].
static inline bool expr_updates_index(const Expr *expr) {
    return expr->kind == EXPR_CALL && expr->in_place && expr->spelling == SPELL_SYMBOL &&
           expr->op != OP_SETITEM && expr_is_call(expr->children[0], OP_GETITEM);
}

#endif
