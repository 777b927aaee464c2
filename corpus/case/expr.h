// Expression trees. They never change once built, so programs may share them.
#ifndef EDGEWISE_EXPR_H
#define EDGEWISE_EXPR_H

#include <string.h>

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

// The Python type of an expression, which is the same in every run. The parser knows no dtypes, so
// `x.item()`, and what is computed from it, has TYPE_INT even where it gives a float or a bool.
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
        const char *word;
        int variable;
        struct {
            OpId op;
            Spelling spelling;
            bool in_place; // writes to its `input`, and evaluates to that same tensor
            // A call that gives a tuple may stand for one item, which counts from the end if it
            // is negative. `a, b = f()` is a statement for each item, and `unpacked` is then 2.
            bool picks;
            int result, unpacked;
            const struct Schema *schema; // for SPELL_ATEN: the overload that is called, or NULL
        };
    };
};

const Expr *expr_bool(Arena *arena, bool value);
const Expr *expr_int(Arena *arena, int64_t value);
const Expr *expr_float(Arena *arena, double value);
const Expr *expr_dtype(Arena *arena, DType dtype);
const Expr *expr_word(Arena *arena, const char *word);
const Expr *expr_none(Arena *arena);
const Expr *expr_ellipsis(Arena *arena);
const Expr *expr_variable(Arena *arena, int variable, Type type);
// These copy the arrays that they are given.
const Expr *expr_list(Arena *arena, const Expr *const *items, int count);
const Expr *expr_slice(Arena *arena, const Expr *start, const Expr *stop, const Expr *step);
// `arguments` has an entry for each parameter. Of a tuple of tensors, it picks the first.
const Expr *expr_call(Arena *arena, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments);
// The same list, slice or call over other children.
const Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children);
// The same call, standing for one item of its tuple or for all of it.
const Expr *expr_picking(Arena *arena, const Expr *call, int result, int unpacked);
const Expr *expr_whole(Arena *arena, const Expr *call);
const Expr *expr_of_schema(Arena *arena, const Expr *call, const struct Schema *schema);

// The arguments of expr_call, the omitted ones filled in.
#define ARGUMENTS(...) ((const Expr *[MAX_PARAMS]){__VA_ARGS__})

bool expr_equal(const Expr *a, const Expr *b);

// Whether the value is the same in every run, given which variables are.
typedef bool VariableTest(const void *context, int variable);
bool expr_is_constant(const Expr *expr, VariableTest *is_constant, const void *context);
// Whether it is a call of that composite.
bool expr_calls(const Expr *expr, const char *name);
// Whether a call that writes is anywhere inside.
bool expr_writes(const Expr *expr);
// Whether `later` takes the next item in the same unpacking, so that the call is not made again.
bool expr_unpacks_after(const Expr *earlier, const Expr *later);
// The length of the tuple that a call gives, if its text tells; or else 0.
int expr_result_count(const Expr *call);
bool expr_gives_tuple(const Expr *call);
// The type of `a SYMBOL b` on Python numbers. The last argument matters only to a power.
Type python_result_type(OpId op, Type left, Type right, bool right_is_negative);
// The type of a call on Python numbers, once those of its operands are known.
Type expr_type_in_run(const Expr *call, Type left, Type right);
// Whether the call only passes on items of tuples, as `a + b` and `a[1:]` do.
bool expr_is_tuple_syntax(const Expr *call);

// A memory format is a word, such as "torch.channels_last", that is written without quotes.
bool word_is_memory_format(const char *word);

static inline bool word_is(const char *word, const char *text) {
    return strcmp(word, text) == 0;
}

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
