#include "corpus/library/calls.h"

static Type result_type(OpId op, const Datum *slots) {
    static const Type TYPES[] = {
        [RETURNS_PAIR] = TYPE_LIST, [RETURNS_TENSORS] = TYPE_LIST, [RETURNS_SIZES] = TYPE_LIST,
        [RETURNS_INT] = TYPE_INT,   [RETURNS_FLOAT] = TYPE_FLOAT,  [RETURNS_NUMBER] = TYPE_FLOAT,
        [RETURNS_BOOL] = TYPE_BOOL, [RETURNS_DTYPE] = TYPE_DTYPE};
    for (int slot = 0; op_is_composite(op) && slot < OPS[op].param_count; slot++)
        if (OPS[op].params[slot].kind == PARAM_SWITCH && slots[slot].type == TYPE_BOOL &&
            slots[slot].integer)
            return TYPE_LIST;
    return TYPES[OPS[op].returns];
}

Datum host_apply(Host *host, OpId op, Spelling spelling, bool in_place, const Datum *slots) {
    Expr call = {EXPR_CALL,
                 result_type(op, slots),
                 .count = OPS[op].param_count,
                 .op = op,
                 .spelling = spelling,
                 .in_place = in_place || OPS[op].forms & FORM_ALWAYS_WRITES};
    return host->apply(host, &call, slots);
}

static bool normalize(Host *host, ParamKind kind, Datum *datum);

static bool normalize_items(Host *host, ParamKind kind, bool takes_none, Datum *list) {
    if (list->type != TYPE_LIST)
        return false;
    Datum *items = host_items(host, list->count);
    for (int i = 0; i < list->count; i++) {
        items[i] = list->items[i];
        if (!(takes_none && items[i].type == TYPE_NONE) && !normalize(host, kind, &items[i]))
            return false;
    }
    list->items = items;
    return true;
}

static bool normalize_constant(Host *host, Type type, Datum *datum) {
    if (datum->type != type)
        return false;
    *datum = (Datum){type, .integer = host_integer(host, *datum)};
    return true;
}

static bool normalize(Host *host, ParamKind kind, Datum *datum) {
    switch (kind) {
    case PARAM_TENSOR:
        return datum->type == TYPE_TENSOR;
    case PARAM_OPERAND:
        return datum->type == TYPE_TENSOR || type_is_scalar(datum->type);
    case PARAM_SCALAR:
        return type_is_scalar(datum->type);
    case PARAM_INT:
        return datum->type == TYPE_INT;
    case PARAM_CONSTANT:
        return normalize_constant(host, TYPE_INT, datum);
    case PARAM_FLAG:
    case PARAM_SWITCH:
    case PARAM_INPLACE:
        return normalize_constant(host, TYPE_BOOL, datum);
    case PARAM_FALSE:
        return normalize_constant(host, TYPE_BOOL, datum) && !datum->integer;
    case PARAM_DTYPE:
        return datum->type == TYPE_DTYPE;
    case PARAM_WORD:
        return datum->type == TYPE_WORD;
    case PARAM_PAD_MODE:
        return datum->type == TYPE_WORD && word_is(datum->word, "constant");
    case PARAM_TENSORS:
        return normalize_items(host, PARAM_TENSOR, false, datum);
    case PARAM_OPERANDS:
        return normalize_items(host, PARAM_OPERAND, false, datum);
    case PARAM_SCALARS:
        return normalize_items(host, PARAM_SCALAR, false, datum);
    case PARAM_SIZES:
        return normalize_items(host, PARAM_INT, false, datum);
    case PARAM_DIMS:
        return normalize_items(host, PARAM_CONSTANT, false, datum);
    case PARAM_INDICES:
        return normalize_items(host, PARAM_TENSOR, true, datum);
    case PARAM_OPEN_SIZES:
        return normalize_items(host, PARAM_INT, true, datum);
    case PARAM_DATA:
        return type_is_scalar(datum->type) || normalize_items(host, PARAM_DATA, false, datum);
    case PARAM_INDEX:
        return datum->type == TYPE_LIST;
    }
    return false;
}

bool host_fits(Host *host, const Param *param, Datum *datum) {
    if (datum->type == TYPE_NONE && (param->optional || param->takes_none))
        return true;
    if (param->takes_bare && datum->type != TYPE_LIST)
        *datum = datum_list(arena_copy(host->arena, datum, sizeof *datum), 1);
    return normalize(host, param->kind, datum) &&
           (!param->choices || param_takes_word(param, datum->word));
}

bool host_normalize(Host *host, OpId op, Datum *slots) {
    for (int slot = 0; slot < OPS[op].param_count; slot++)
        if (!host_fits(host, &OPS[op].params[slot], &slots[slot]))
            return false;
    return true;
}

static bool place_positional(OpId op, Spelling spelling, const Arguments *arguments, Datum *slots) {
    const OpInfo *info = &OPS[op];
    int count = arguments->positional_count;
    for (int i = 0; i < count; i++) {
        const Datum *value = &arguments->values[i];
        int slot = spelling == SPELL_METHOD && op_self(op) == 1 && i < 2 ? 1 - i : i;
        if (slot >= info->param_count || info->params[slot].keyword_only)
            return false;
        ParamKind kind = info->params[slot].kind;
        bool spreads = info->params[slot].variadic ||
                       (info->forms & FORM_SPREADS && (kind == PARAM_SIZES || kind == PARAM_DIMS));
        slots[slot] = spreads && value->type != TYPE_LIST ? datum_list(value, count - i) : *value;
        if (spreads && value->type != TYPE_LIST)
            break;
    }
    return true;
}

static bool bind(Host *host, OpId op, Spelling spelling, const Arguments *arguments, Datum *slots) {
    for (int slot = 0; slot < OPS[op].param_count; slot++)
        slots[slot] = datum_none();
    if (!place_positional(op, spelling, arguments, slots))
        return false;
    if (op == OP_ARANGE && arguments->positional_count == 1) {
        slots[1] = slots[0];
        slots[0] = datum_none();
    }
    for (int i = arguments->positional_count; i < arguments->count; i++) {
        int slot = op_param_named(op, arguments->keywords[i - arguments->positional_count]);
        if (slot < 0)
            return false;
        slots[slot] = arguments->values[i];
    }
    return host_normalize(host, op, slots);
}

Datum host_call(Host *host, OpId first, Spelling spelling, bool in_place,
                const Arguments *arguments) {
    Datum slots[MAX_PARAMS];
    FOR_EACH_OVERLOAD (op, (int)first)
        if (op_takes_spelling((OpId)op, spelling, in_place) &&
            bind(host, (OpId)op, spelling, arguments, slots))
            return host_apply(host, (OpId)op, spelling, in_place, slots);
    host_reject(host, "%s does not take these arguments", OPS[first].name);
}

static bool compare(OpId op, double a, double b) {
    switch (op) {
    case OP_EQ:
        return a == b;
    case OP_NE:
        return a != b;
    case OP_LT:
        return a < b;
    case OP_LE:
        return a <= b;
    case OP_GT:
        return a > b;
    default:
        return a >= b;
    }
}

// Only what ranks, axes and counts need: small numbers, on which nothing can go wrong.
static bool fold_integers(OpId op, int64_t a, int64_t b, int64_t *result) {
    switch (op) {
    case OP_ADD:
        return *result = a + b, true;
    case OP_SUB:
        return *result = a - b, true;
    case OP_MUL:
        return *result = a * b, true;
    case OP_NEG:
        return *result = -a, true;
    case OP_MINIMUM:
        return *result = a < b ? a : b, true;
    case OP_MAXIMUM:
        return *result = a > b ? a : b, true;
    case OP_BITWISE_AND:
        return *result = a & b, true;
    case OP_BITWISE_OR:
        return *result = a | b, true;
    case OP_REMAINDER:
        return b > 0 && (*result = (a % b + b) % b, true);
    case OP_FLOOR_DIVIDE:
        return b > 0 && (*result = (a - (a % b + b) % b) / b, true);
    default:
        return false;
    }
}

static bool is_small(Datum number) {
    return number.type == TYPE_NONE ||
           (!number.opaque && (number.type == TYPE_FLOAT ||
                               (number.integer > INT32_MIN && number.integer < INT32_MAX)));
}

static double real_of(Datum number) {
    return number.type == TYPE_FLOAT ? number.real : (double)number.integer;
}

Datum host_math(Host *host, OpId op, Type result, Datum a, Datum b) {
    if (!type_is_scalar(a.type) || (b.type != TYPE_NONE && !type_is_scalar(b.type)))
        host_reject(host, "%s needs numbers here", OPS[op].name);
    Datum folded = {result};
    if (is_small(a) && is_small(b)) {
        if (OP_SYMBOLS[op].symbol && OP_SYMBOLS[op].level == LEVEL_COMPARISON)
            return datum_bool(compare(op, real_of(a), real_of(b)));
        if (result != TYPE_FLOAT && fold_integers(op, a.integer, b.integer, &folded.integer))
            return folded;
    }
    Expr call = {EXPR_CALL, result, .count = OPS[op].param_count, .op = op,
                 .spelling = SPELL_SYMBOL};
    return host->apply(host, &call, DATA(a, b, datum_none()));
}

static bool is_known(Datum truth, bool value) {
    return !truth.opaque && truth.integer == value;
}

Datum host_equal(Host *host, Datum a, Datum b) {
    if (type_is_scalar(a.type) && type_is_scalar(b.type))
        return host_math(host, OP_EQ, TYPE_BOOL, a, b);
    if (a.type != b.type || a.count != b.count || a.dtype != b.dtype)
        return datum_bool(false);
    if (a.type == TYPE_WORD)
        return datum_bool(word_is(a.word, b.word));
    Datum all = datum_bool(a.type != TYPE_TENSOR || a.handle == b.handle);
    for (int i = 0; a.type == TYPE_LIST && i < a.count && !is_known(all, false); i++) {
        Datum item = host_equal(host, a.items[i], b.items[i]);
        all = is_known(all, true) ? item : host_math(host, OP_BITWISE_AND, TYPE_BOOL, all, item);
    }
    return all;
}

static Datum list_symbol(Host *host, OpId op, Datum a, Datum b) {
    if (op != OP_MUL && (op != OP_ADD || b.type != TYPE_LIST))
        host_reject(host, "a tuple has no %s", OPS[op].name);
    int64_t times = op == OP_MUL ? host_integer(host, b) : 1;
    times = times < 0 ? 0 : times > INT32_MAX ? INT32_MAX : times;
    int64_t count = op == OP_MUL ? a.count * times : a.count + b.count;
    Datum *items = host_items(host, count);
    for (int i = 0; i < count; i++)
        items[i] = op == OP_MUL  ? a.items[i % a.count]
                   : i < a.count ? a.items[i]
                                 : b.items[i - a.count];
    return datum_list(items, (int)count);
}

Datum host_symbol(Host *host, OpId op, Datum a, Datum b) {
    if (a.type == TYPE_TENSOR || b.type == TYPE_TENSOR) {
        Datum slots[] = {a, b, datum_none()};
        if (!host_normalize(host, op, slots) && !(type_is_scalar(a.type) && op != OP_MATMUL))
            host_reject(host, "%s does not take these operands", OPS[op].name);
        return host_apply(host, op, SPELL_SYMBOL, false, slots);
    }
    if ((op == OP_EQ || op == OP_NE) && !(type_is_scalar(a.type) && type_is_scalar(b.type))) {
        Datum equal = host_equal(host, a, b);
        return op == OP_EQ ? equal : host_math(host, OP_EQ, TYPE_BOOL, equal, datum_int(0));
    }
    if (a.type == TYPE_LIST)
        return list_symbol(host, op, a, b);
    bool negative = b.type == TYPE_INT && !b.opaque && b.integer < 0;
    return host_math(host, op, python_result_type(op, a.type, b.type, negative), a, b);
}
