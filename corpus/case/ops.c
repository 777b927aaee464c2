#include "corpus/case/ops.h"

#include <string.h>

const char *const GROUP_NAMES[GROUP_COUNT] = {
    "scalar", "create",      "index",   "mask",       "arrange", "cast",       "arithmetic",
    "logic",  "reduce",      "write",   "sort",       "linear",  "activation", "norm",
    "loss",   "convolution", "pooling", "resampling", "foreach", "gradient",
};

const SpellingInfo SPELLINGS[SPELLING_COUNT] = {
    [SPELL_FUNCTION] = {"torch", "torch."},
    [SPELL_METHOD] = {"method"},
    [SPELL_FUNCTIONAL] = {"F", "F."},
    [SPELL_SYMBOL] = {"symbol"},
    [SPELL_ATTRIBUTE] = {"attribute"},
    [SPELL_BUILTIN] = {"builtin", ""},
    [SPELL_MATH] = {"math", "math."},
    [SPELL_LINALG] = {"linalg", "torch.linalg."},
    [SPELL_SPECIAL] = {"special", "torch.special."},
    [SPELL_AUTOGRAD] = {"autograd", "torch.autograd."},
    [SPELL_ATEN] = {"aten", "torch.ops.aten."},
    [SPELL_PRIMS] = {"prims", "torch.ops.prims."},
};

const OpSymbol OP_SYMBOLS[MAX_OPS] = {
    [OP_EQ] = {"==", LEVEL_COMPARISON},
    [OP_NE] = {"!=", LEVEL_COMPARISON},
    [OP_LT] = {"<", LEVEL_COMPARISON},
    [OP_LE] = {"<=", LEVEL_COMPARISON},
    [OP_GT] = {">", LEVEL_COMPARISON},
    [OP_GE] = {">=", LEVEL_COMPARISON},
    [OP_BITWISE_OR] = {"|", LEVEL_OR},
    [OP_BITWISE_XOR] = {"^", LEVEL_XOR},
    [OP_BITWISE_AND] = {"&", LEVEL_AND},
    [OP_ADD] = {"+", LEVEL_SUM},
    [OP_SUB] = {"-", LEVEL_SUM},
    [OP_MUL] = {"*", LEVEL_PRODUCT},
    [OP_DIV] = {"/", LEVEL_PRODUCT},
    [OP_FLOOR_DIVIDE] = {"//", LEVEL_PRODUCT},
    [OP_REMAINDER] = {"%", LEVEL_PRODUCT},
    [OP_MATMUL] = {"@", LEVEL_PRODUCT},
    [OP_NEG] = {"-", LEVEL_UNARY},
    [OP_BITWISE_NOT] = {"~", LEVEL_UNARY},
    [OP_POW] = {"**", LEVEL_POWER},
    [OP_BITWISE_LEFT_SHIFT] = {"<<", LEVEL_SHIFT},
    [OP_BITWISE_RIGHT_SHIFT] = {">>", LEVEL_SHIFT},
};

bool op_has_update_symbol(OpId op) {
    const OpSymbol *symbol = &OP_SYMBOLS[op];
    return symbol->symbol && symbol->level != LEVEL_COMPARISON && symbol->level != LEVEL_UNARY &&
           OPS[op].forms & FORM_IN_PLACE;
}

int op_called(const char *name, size_t length, bool *in_place) {
    int first = op_named(name, length);
    *in_place = first == NO_OP && length > 1 && name[length - 1] == '_';
    if (*in_place)
        return op_named(name, length - 1);
    return first == OP_GETITEM || first == OP_SETITEM ? NO_OP : first;
}

bool op_takes_spelling(OpId op, Spelling spelling, bool in_place) {
    unsigned forms = OPS[op].forms;
    if (!in_place && !(forms & FORM_ALWAYS_WRITES))
        return forms >> spelling & 1;
    if (spelling == SPELL_FUNCTION)
        return forms & FORM_IN_PLACE_FUNCTION;
    if (spelling == SPELL_FUNCTIONAL)
        return forms & FORM_IN_PLACE_FUNCTIONAL;
    return (spelling == SPELL_METHOD || spelling == SPELL_ATEN) && forms >> spelling & 1 &&
           forms & (FORM_IN_PLACE | FORM_ALWAYS_WRITES);
}

int spelling_with_prefix(const char *prefix) {
    if (strcmp(prefix, "torch.nn.functional.") == 0 || strcmp(prefix, "torch._C._nn.") == 0)
        return SPELL_FUNCTIONAL;
    for (int spelling = 0; spelling < SPELLING_COUNT; spelling++)
        if (SPELLINGS[spelling].prefix && strcmp(SPELLINGS[spelling].prefix, prefix) == 0)
            return spelling;
    return -1;
}

int op_param_named(OpId op, const char *name) {
    for (int slot = 0; slot < OPS[op].param_count; slot++)
        if (*OPS[op].params[slot].name == *name && strcmp(OPS[op].params[slot].name, name) == 0)
            return slot;
    return -1;
}

bool param_takes_word(const Param *param, const char *word) {
    const char *const *choice = param->choices;
    while (choice && *choice && strcmp(*choice, word) != 0)
        choice++;
    return !choice || *choice;
}
