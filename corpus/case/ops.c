#include "corpus/case/ops.h"

// clang-format off
#define ARG(kind, name) {name, PARAM_##kind}
#define OPT(kind, name) {name, PARAM_##kind, .optional = true}
#define KEY(kind, name) {name, PARAM_##kind, .optional = true, .keyword_only = true}
#define ONE_OR_MORE(kind, name, is_optional) {name, PARAM_##kind, is_optional, .takes_bare = true}
// clang-format on

#define INPUT ARG(TENSOR, "input")
#define OTHER ARG(OPERAND, "other")
#define OPERANDS ARG(OPERAND, "input"), OTHER
#define DIM ARG(CONSTANT, "dim")
#define DIMS ONE_OR_MORE(DIMS, "dim", true)
#define KEEPDIM OPT(FLAG, "keepdim")
#define DTYPE KEY(DTYPE, "dtype")
#define ORDER OPT(CONSTANT, "dim"), OPT(FLAG, "descending"), KEY(FLAG, "stable")

enum {
    FUNCTION = FORM_FUNCTION,
    METHOD = FORM_METHOD,
    BOTH = FORM_FUNCTION | FORM_METHOD,
    FUNCTIONAL = FORM_FUNCTIONAL,
    IN_PLACE = FORM_IN_PLACE,
    IN_PLACE_BOTH = FORM_IN_PLACE | FORM_IN_PLACE_FUNCTION,
    ALWAYS_WRITES = FORM_ALWAYS_WRITES,
    SPREADS = FORM_SPREADS,
    SECOND_IS_SELF = FORM_SECOND_IS_SELF,
};

const OpInfo OPS[OP_COUNT] = {
#define OP(id, name, group, forms, ...)                                                            \
    {name, GROUP_##group, forms, sizeof((Param[]){__VA_ARGS__}) / sizeof(Param), {__VA_ARGS__}},
#include "corpus/case/ops.def"
#undef OP
};

const OpSymbol OP_SYMBOLS[OP_COUNT] = {
    [OP_EQ] = {"==", LEVEL_COMPARISON},    [OP_NE] = {"!=", LEVEL_COMPARISON},
    [OP_LT] = {"<", LEVEL_COMPARISON},     [OP_LE] = {"<=", LEVEL_COMPARISON},
    [OP_GT] = {">", LEVEL_COMPARISON},     [OP_GE] = {">=", LEVEL_COMPARISON},
    [OP_BITWISE_OR] = {"|", LEVEL_OR},     [OP_BITWISE_XOR] = {"^", LEVEL_XOR},
    [OP_BITWISE_AND] = {"&", LEVEL_AND},   [OP_ADD] = {"+", LEVEL_SUM},
    [OP_SUB] = {"-", LEVEL_SUM},           [OP_MUL] = {"*", LEVEL_PRODUCT},
    [OP_DIV] = {"/", LEVEL_PRODUCT},       [OP_FLOOR_DIVIDE] = {"//", LEVEL_PRODUCT},
    [OP_REMAINDER] = {"%", LEVEL_PRODUCT}, [OP_MATMUL] = {"@", LEVEL_PRODUCT},
    [OP_NEG] = {"-", LEVEL_UNARY},         [OP_BITWISE_NOT] = {"~", LEVEL_UNARY},
    [OP_POW] = {"**", LEVEL_POWER},
};

bool op_has_update_symbol(OpId op) {
    const OpSymbol *symbol = &OP_SYMBOLS[op];
    return symbol->symbol && symbol->level != LEVEL_COMPARISON && symbol->level != LEVEL_UNARY &&
           OPS[op].forms & FORM_IN_PLACE;
}
