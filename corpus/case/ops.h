// What the language knows of an operator: its name, forms and parameters. A primitive is a row of
// ops.def, and each layer says on its own what it computes. A composite is an entry in
// corpus/operators/, whose body computes it from other operators.
#ifndef EDGEWISE_OPS_H
#define EDGEWISE_OPS_H

#include <stdbool.h>
#include <stddef.h>

// The composites are numbered after these, up to op_count().
typedef enum {
#define ROW(returns, id, ...) OP_##id,
#include "corpus/case/ops.def"
#undef ROW
} OpId;

enum {
#define ROW(returns, id, ...) OP_ROW_##id,
#include "corpus/case/ops.def"
#undef ROW
    PRIMITIVE_COUNT
};

enum { MAX_OPS = 1280, MAX_PARAMS = 12, NO_OP = -1 };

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
    GROUP_SORT,
    GROUP_LINEAR,
    GROUP_ACTIVATION,
    GROUP_NORM,
    GROUP_LOSS,
    GROUP_CONVOLUTION,
    GROUP_POOLING,
    GROUP_RESAMPLING,
    GROUP_FOREACH,
    GROUP_GRADIENT,
} OpGroup;

enum { GROUP_COUNT = GROUP_GRADIENT + 1 };
extern const char *const GROUP_NAMES[GROUP_COUNT];

// How a call is written.
typedef enum {
    SPELL_FUNCTION,   // torch.f(x)
    SPELL_METHOD,     // x.f()
    SPELL_FUNCTIONAL, // F.f(x)
    SPELL_SYMBOL,    // `a + b`, `a[i]`, `a.shape[0]`, in place `a += b`; or nothing but the operand
    SPELL_ATTRIBUTE, // x.T
    SPELL_BUILTIN,   // len(x)
    SPELL_MATH,
    SPELL_LINALG,
    SPELL_SPECIAL,
    SPELL_AUTOGRAD,
    SPELL_ATEN,
    SPELL_PRIMS,
} Spelling;

enum { SPELLING_COUNT = SPELL_PRIMS + 1 };

typedef struct {
    const char *name;   // in a composite's entry
    const char *prefix; // what stands before the operator's name; NULL where that is an object
} SpellingInfo;

extern const SpellingInfo SPELLINGS[SPELLING_COUNT];

// The low bits are the spellings that an operator has.
typedef enum {
    FORM_FUNCTION = 1 << SPELL_FUNCTION,
    FORM_METHOD = 1 << SPELL_METHOD,
    FORM_FUNCTIONAL = 1 << SPELL_FUNCTIONAL,
    FORM_IN_PLACE = 1 << 16,            // x.f_() exists too
    FORM_ALWAYS_WRITES = 1 << 17,       // there is only the in-place form
    FORM_SPREADS = 1 << 18,             // a sole list may be spread: x.reshape(2, 3)
    FORM_SECOND_IS_SELF = 1 << 19,      // x.where(c, y) is torch.where(c, x, y)
    FORM_IN_PLACE_FUNCTION = 1 << 20,   // torch.f_(x) exists
    FORM_IN_PLACE_FUNCTIONAL = 1 << 21, // F.f_(x) exists
    FORM_IN_PLACE_ARGUMENT = 1 << 22,   // F.f(x, inplace=True) exists
    // The rest are for composites.
    FORM_VIEWS = 1 << 23, // the result is the body's own, which may share an operand's storage
    FORM_LOOSE_LAYOUT = 1 << 24, // even from row-major operands, PyTorch's result may not be so
    FORM_MUTATES = 1 << 25,      // the body writes to operands
    FORM_DATA_SIZED = 1 << 26,   // a result's size depends on data
    FORM_CONSTANT = 1 << 27,     // the result is the same in every run, whatever the operands are
    FORM_LISTED = 1 << 28,       // its data is a written list, and never a tensor's shape
    FORM_CHECKS = 1 << 29,       // it only asserts something, and so may be a statement
} OpForm;

// What an argument evaluates to. The parser has checked it, so no layer needs to.
// "Constant" means the same in every run: literals, arithmetic on them, and names for those.
typedef enum {
    PARAM_TENSOR,
    PARAM_TENSORS,  // a list of tensors
    PARAM_OPERAND,  // a tensor or a scalar
    PARAM_SCALAR,   // a bool, an integer or a float, perhaps known only at run time
    PARAM_SCALARS,  // a list of those
    PARAM_INT,      // an integer, perhaps known only at run time
    PARAM_SIZES,    // a list of those
    PARAM_CONSTANT, // a constant integer
    PARAM_DIMS,     // a list of those
    PARAM_FLAG,     // a constant bool
    PARAM_SWITCH,   // a literal bool; each that is True adds a tensor to the result
    PARAM_FALSE,    // False; never stored in a call
    PARAM_INPLACE,  // a literal bool that makes the call in place; never stored
    PARAM_DTYPE,
    PARAM_WORD,       // a string: one of the parameter's choices, if it has any
    PARAM_PAD_MODE,   // 'constant'; never stored in a call
    PARAM_DATA,       // a scalar, or lists of them nested to any depth
    PARAM_INDEX,      // a list of integers, slices, None, ... and tensors
    PARAM_OPERANDS,   // a list of tensors and scalars
    PARAM_OPEN_SIZES, // a list of integers and None
    PARAM_INDICES,    // a list of tensors and None
} ParamKind;

enum { PARAM_KIND_COUNT = PARAM_INDICES + 1 };

typedef struct {
    const char *name;
    ParamKind kind;
    bool optional;
    bool keyword_only;
    bool takes_bare;            // a list that may be written as its single item
    bool takes_none;            // although it is required
    bool variadic;              // a list that takes all the positional arguments from here on
    const char *const *choices; // of a word; ends with NULL
} Param;

typedef enum {
    RETURNS_TENSOR,
    RETURNS_PAIR,    // two tensors, `.values` and `.indices`
    RETURNS_TENSORS, // a tuple of them
    RETURNS_SIZES,
    RETURNS_INT,
    RETURNS_FLOAT,
    RETURNS_NUMBER, // a float if any argument is one, or else an integer
    RETURNS_BOOL,
    RETURNS_DTYPE,
} Returns;

typedef struct Routine Routine;

typedef enum { TAKES_ALL, TAKES_NUMBERS, TAKES_FLOATS, TAKES_INTEGERS, TAKES_BITS } Takes;

// How the generator draws a call of a composite.
typedef struct {
    int weight;
    Takes takes; // the dtypes of the first tensor, and its ranks
    int least_rank, most_rank;
    Routine *routine; // draws arguments, or NULL
} Recipe;

typedef struct {
    const char *name;
    OpGroup group;
    unsigned forms; // OpForm bits
    Returns returns;
    int param_count;
    Param params[MAX_PARAMS];
    int result_count;  // of a tuple whose length is fixed, or else 0
    int next_overload; // the next row of this name, or NO_OP
    Routine *body;     // NULL for a primitive
    Recipe recipe;
} OpInfo;

// op_table.c fills these before `main` starts.
extern const OpInfo *const OPS;
int op_count(void);
// The first row of that name, or NO_OP.
int op_named(const char *name, size_t length);

#define FOR_EACH_OVERLOAD(op, first)                                                               \
    for (int(op) = (first); (op) != NO_OP; (op) = OPS[op].next_overload)

static inline bool op_is_composite(OpId op) {
    return (int)op >= PRIMITIVE_COUNT;
}

// The rows that a call of this name may mean: `name`, or without its underscore, in place.
int op_called(const char *name, size_t length, bool *in_place);
bool op_takes_spelling(OpId op, Spelling spelling, bool in_place);
// The spelling that begins so, such as "torch.linalg."; or -1.
int spelling_with_prefix(const char *prefix);
// The position of the parameter, or -1.
int op_param_named(OpId op, const char *name);
bool param_takes_word(const Param *param, const char *word);

// Python's levels of binding, loosest first.
typedef enum {
    LEVEL_COMPARISON,
    LEVEL_OR,
    LEVEL_XOR,
    LEVEL_AND,
    LEVEL_SHIFT,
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

extern const OpSymbol OP_SYMBOLS[MAX_OPS];

static inline bool op_works_on_bits(OpId op) {
    return op == OP_BITWISE_NOT ||
           (OP_SYMBOLS[op].level >= LEVEL_OR && OP_SYMBOLS[op].level <= LEVEL_SHIFT);
}

// Whether `x SYMBOL= y` is a statement.
bool op_has_update_symbol(OpId op);

// PyTorch refuses `x.sum(keepdim=True)`, but takes `x.sum(dim=None, keepdim=True)`.
static inline bool op_keepdim_needs_dim(OpId op) {
    return op == OP_SUM || op == OP_MEAN || op == OP_PROD;
}

// The parameters of the operators that sort.
enum { SORT_DIM = 1, SORT_DESCENDING, SORT_STABLE };

static inline bool op_sorts(OpId op) {
    return op == OP_SORT || op == OP_ARGSORT;
}

// Whether its in-place form changes the tensor's shape, not its elements.
static inline bool op_reshapes_in_place(OpId op) {
    return OPS[op].group == GROUP_ARRANGE && (!op_is_composite(op) || OPS[op].forms & FORM_VIEWS);
}

// The position of the parameter that a method is called on.
static inline int op_self(OpId op) {
    return OPS[op].forms & FORM_SECOND_IS_SELF ? 1 : 0;
}

#endif
