// What the language knows of an operator: its name, forms and parameters, from ops.def.
// What an operator computes is for each layer to say on its own.
#ifndef EDGEWISE_OPS_H
#define EDGEWISE_OPS_H

#include <stdbool.h>

typedef enum {
#define OP(id, ...) OP_##id,
#include "corpus/case/ops.def"
#undef OP
} OpId;

enum {
#define OP(id, ...) OP_ROW_##id,
#include "corpus/case/ops.def"
#undef OP
    OP_COUNT
};

typedef enum {
    GROUP_SCALAR,
    GROUP_CREATE,
    GROUP_INDEX,
    GROUP_MASK,
    GROUP_ARRANGE,
    GROUP_CAST,
    GROUP_ARITHMETIC,
    GROUP_LOGIC,
    GROUP_REDUCE,
    GROUP_WRITE,
} OpGroup;

typedef enum {
    FORM_FUNCTION = 1 << 0,          // torch.f(x)
    FORM_METHOD = 1 << 1,            // x.f()
    FORM_FUNCTIONAL = 1 << 2,        // F.f(x)
    FORM_IN_PLACE = 1 << 3,          // x.f_() exists too
    FORM_ALWAYS_WRITES = 1 << 4,     // there is only the in-place form
    FORM_SPREADS = 1 << 5,           // a sole list may be spread: x.reshape(2, 3)
    FORM_SECOND_IS_SELF = 1 << 6,    // x.where(c, y) is torch.where(c, x, y)
    FORM_IN_PLACE_FUNCTION = 1 << 7, // torch.f_(x) exists, and is read as x.f_()
} OpForm;

// What an argument evaluates to. The parser has checked it, so no layer needs to.
// "Constant" means the same in every run: literals, arithmetic on them, and names for those.
typedef enum {
    PARAM_TENSOR,
    PARAM_TENSORS,  // a list of tensors
    PARAM_OPERAND,  // a tensor or a scalar
    PARAM_SCALAR,   // a bool, an integer or a float, perhaps known only at run time
    PARAM_INT,      // an integer, perhaps known only at run time
    PARAM_SIZES,    // a list of those
    PARAM_CONSTANT, // a constant integer
    PARAM_DIMS,     // a list of those
    PARAM_FLAG,     // a constant bool
    PARAM_FALSE,    // False; never stored in a call
    PARAM_DTYPE,
    PARAM_ROUNDING, // 'floor' or 'trunc'
    PARAM_PAD_MODE, // 'constant'; never stored in a call
    PARAM_DATA,     // a scalar, or lists of them nested to any depth
    PARAM_INDEX,    // a list of integers, slices, None, ... and tensors
} ParamKind;

typedef struct {
    const char *name;
    ParamKind kind;
    bool optional;
    bool keyword_only;
    bool takes_bare; // a list that may be written as its single item
} Param;

enum { MAX_PARAMS = 6 };

typedef struct {
    const char *name;
    OpGroup group;
    unsigned forms; // OpForm bits
    int param_count;
    Param params[MAX_PARAMS];
} OpInfo;

extern const OpInfo OPS[OP_COUNT];

// Python's levels of binding, loosest first.
typedef enum {
    LEVEL_COMPARISON,
    LEVEL_OR,
    LEVEL_XOR,
    LEVEL_AND,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POWER,
    LEVEL_ATOM,
} Level;

typedef struct {
    const char *symbol; // NULL where an operator has none
    Level level;
} OpSymbol;

extern const OpSymbol OP_SYMBOLS[OP_COUNT];

// Whether `x SYMBOL= y` is a statement.
bool op_has_update_symbol(OpId op);

// PyTorch refuses `x.sum(keepdim=True)`, but takes `x.sum(dim=None, keepdim=True)`.
static inline bool op_keepdim_needs_dim(OpId op) {
    return op == OP_SUM || op == OP_MEAN || op == OP_PROD;
}

// The parameters of the operators that sort.
enum { SORT_DIM = 1, SORT_DESCENDING, SORT_STABLE };

static inline bool op_sorts(OpId op) {
    return op == OP_SORT || op == OP_SORT_INDICES || op == OP_ARGSORT;
}

// The position of the parameter that a method is called on.
static inline int op_self(OpId op) {
    return OPS[op].forms & FORM_SECOND_IS_SELF ? 1 : 0;
}

#endif
