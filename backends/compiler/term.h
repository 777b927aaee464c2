// Terms: the expressions of symbolic sizes and of kernels alike. Equal terms are one object, and
// what can be folded is folded as a term is built. A term is an int64, a float32 or a float64;
// narrower dtypes exist only in buffers.
#ifndef EDGEWISE_TERM_H
#define EDGEWISE_TERM_H

#include "backends/compiler/function.h"
#include "corpus/case/arena.h"
#include "corpus/case/dtype.h"

typedef enum {
    TERM_CONSTANT,
    TERM_SYMBOL, // an integer known only at run time: a dynamic size, or an item of a tensor
    TERM_INDEX,  // of a loop
    TERM_LOCAL,  // a kernel's variable
    TERM_LOAD,   // element args[0] of a buffer; a half float comes as its bits
    TERM_APPLY,
} TermKind;

enum { NO_SLOT = -1, MAX_TERM_ARGS = 3 };

typedef struct Term Term;
struct Term {
    TermKind kind;
    DType type;
    Function function;
    DType element; // of a load
    union {
        int64_t integer; // the constant, or the number of the symbol, index, local or buffer
        double real;
    };
    const char *name;          // of a dynamic size
    Term *args[MAX_TERM_ARGS]; // the unused ones are NULL

    bool uniform; // the same throughout a run: it holds no index, local or load
    bool nonnegative, is_bit;
    int size; // of its printed form, in terms; a uniform one counts as 1
    int slot; // where the host keeps a uniform term's value
};

// Start with `Terms terms = {arena}`.
typedef struct {
    Arena *arena;
    Term **table;
    size_t count, capacity;
    int slot_count;
} Terms;

Term *term_int(Terms *terms, int64_t value);
// `value` as the given type.
Term *term_number(Terms *terms, DType type, double value);
// A dynamic size is told by its name, an item by its number.
Term *term_symbol(Terms *terms, const char *name, int number);
Term *term_item(Terms *terms, DType type, int number);
Term *term_variable(Terms *terms, TermKind kind, DType type, int number);
Term *term_load(Terms *terms, int buffer, DType element, Term *index);

// Both arguments have one type; `b` is NULL for a function of one.
Term *term_apply(Terms *terms, Function function, Term *a, Term *b);
// With the number `b`, in the type of `a`.
Term *term_with(Terms *terms, Function function, Term *a, int64_t b);
Term *term_select(Terms *terms, Term *condition, Term *then, Term *otherwise);
// To another of the three types, as C converts.
Term *term_convert(Terms *terms, Term *a, DType type);
Term *term_product(Terms *terms, Term *const *factors, int count);
// A position from its row and its column, and back. Only the elements of a tensor have positions,
// so where the width is 0, any result will do.
Term *term_join(Terms *terms, Term *row, Term *width, Term *column);
void term_split(Terms *terms, Term *position, Term *width, Term **row, Term **column);
// The same load or application over other arguments.
Term *term_rebuilt(Terms *terms, const Term *term, Term *const args[MAX_TERM_ARGS]);

// Gives `rewriter` each part of a term that is not uniform, arguments first, and puts what it
// returns in that part's place.
typedef Term *TermRewriter(void *context, Term *term);
Term *term_rewrite(Terms *terms, Term *term, TermRewriter *rewriter, void *context);

static inline bool term_applies(const Term *term, Function function) {
    return term->kind == TERM_APPLY && term->function == function;
}

static inline bool term_is_constant(const Term *term) {
    return term->kind == TERM_CONSTANT;
}

static inline bool term_is(const Term *term, int64_t value) {
    return term_is_constant(term) && term->type == DTYPE_INT64 && term->integer == value;
}

// The type in which elements of a dtype are computed on.
static inline DType term_type_for(DType dtype) {
    if (!dtype_is_float(dtype))
        return DTYPE_INT64;
    return dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : DTYPE_FLOAT32;
}

// The type in which they are loaded and stored.
static inline DType term_type_stored(DType dtype) {
    return dtype_is_half(dtype) ? DTYPE_INT64 : term_type_for(dtype);
}

#endif
