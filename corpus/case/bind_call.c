// Matches a written call to a row of the operator table, as PyTorch's argument parser would.
#include <string.h>

#include "corpus/case/parser_state.h"

static const char *const WANTED[] = {
    [PARAM_TENSOR] = "a tensor",
    [PARAM_TENSORS] = "a list of tensors",
    [PARAM_OPERAND] = "a tensor or a number",
    [PARAM_SCALAR] = "a number",
    [PARAM_INT] = "an integer",
    [PARAM_SIZES] = "a list of integers",
    [PARAM_CONSTANT] = "a constant integer",
    [PARAM_DIMS] = "a list of constant integers",
    [PARAM_FLAG] = "True or False",
    [PARAM_FALSE] = "False",
    [PARAM_DTYPE] = "a dtype",
    [PARAM_WORD] = "a string",
    [PARAM_SCALARS] = "a list of numbers",
    [PARAM_SWITCH] = "True or False",
    [PARAM_INPLACE] = "True or False",
    [PARAM_INDICES] = "a list of tensors and None",
    [PARAM_PAD_MODE] = "'constant'",
    [PARAM_DATA] = "a number, or nested lists of numbers",
    [PARAM_INDEX] = "an index",
};

// Other keywords that PyTorch takes for a parameter.
static const struct {
    const char *alias, *name;
} KEYWORD_ALIASES[] = {
    {"axis", "dim"}, {"keepdims", "keepdim"}, {"value", "src"}, {"src", "other"}};

const Expr *look_through_name(const Parser *parser, const Expr *expr) {
    bool named = expr->kind == EXPR_VARIABLE && expr->type != TYPE_TENSOR;
    return named ? parser->bindings[expr->variable].value : expr;
}

bool is_constant(const Parser *parser, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        return parser->bindings[expr->variable].constant;
    for (int i = 0; i < expr->count; i++)
        if (expr->children[i] && !is_constant(parser, expr->children[i]))
            return false;
    return expr->type != TYPE_TENSOR;
}

const Expr *make_call(Parser *parser, const char *place, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments) {
    const Expr *call = expr_call(parser->arena, op, spelling, in_place, arguments);
    if (call->depth > MAX_NESTING)
        return lexer_fail(&parser->lexer, place, "nesting is deeper than the limit of %d",
                          MAX_NESTING);
    return call->picks ? expr_whole(parser->arena, call) : call;
}

static bool is_data(const Expr *expr) {
    for (int i = 0; expr->kind == EXPR_LIST && i < expr->count; i++)
        if (!is_data(expr->children[i]))
            return false;
    return type_is_scalar(expr->type) || expr->type == TYPE_LIST;
}

static const Expr *normalize(Parser *parser, ParamKind kind, const Expr *value);

static const Expr *normalize_list(Parser *parser, ParamKind item_kind, const Expr *value) {
    const Expr *list = look_through_name(parser, value);
    if (list->type != TYPE_LIST)
        return NULL;
    if (list->kind == EXPR_CALL && list_item_type(parser, list) == TYPE_TENSOR)
        return item_kind == PARAM_TENSOR || item_kind == PARAM_INDICES ? value : NULL;
    if (list->kind == EXPR_CALL)
        return item_kind == PARAM_INT || item_kind == PARAM_SCALAR ? value : NULL;
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, list->count);
    for (int i = 0; i < list->count; i++) {
        const Expr *item = list->children[i];
        items[i] = item_kind != PARAM_INDICES ? normalize(parser, item_kind, item)
                   : item->type == TYPE_NONE  ? item
                                              : normalize(parser, PARAM_TENSOR, item);
        // A named list has been evaluated already, so its items cannot be rewritten.
        if (!items[i] || (list != value && items[i] != list->children[i]))
            return NULL;
    }
    return list == value ? expr_list(parser->arena, items, list->count) : value;
}

// NULL if the value does not fit.
static const Expr *normalize(Parser *parser, ParamKind kind, const Expr *value) {
    const Expr *meant = look_through_name(parser, value);
    Type type = value->type;
    bool fits = false;
    switch (kind) {
    case PARAM_TENSORS:
        return normalize_list(parser, PARAM_TENSOR, value);
    case PARAM_INDICES:
        return normalize_list(parser, PARAM_INDICES, value);
    case PARAM_SCALARS:
        return normalize_list(parser, PARAM_SCALAR, value);
    case PARAM_SIZES:
        return normalize_list(parser, PARAM_INT, value);
    case PARAM_DIMS:
        return normalize_list(parser, PARAM_CONSTANT, value);
    case PARAM_INT:
    case PARAM_SCALAR:
        if (type == TYPE_TENSOR)
            return expr_call(parser->arena, OP_ITEM, SPELL_SYMBOL, false, ARGUMENTS(value));
        fits = kind == PARAM_INT ? type == TYPE_INT : type_is_scalar(type);
        break;
    case PARAM_TENSOR:
        fits = type == TYPE_TENSOR;
        break;
    case PARAM_OPERAND:
        fits = type == TYPE_TENSOR || type_is_scalar(type);
        break;
    case PARAM_CONSTANT:
    case PARAM_FLAG:
        fits = type == (kind == PARAM_FLAG ? TYPE_BOOL : TYPE_INT) && is_constant(parser, value);
        break;
    case PARAM_SWITCH:
    case PARAM_INPLACE:
        return type == TYPE_BOOL && meant->kind == EXPR_LITERAL ? meant : NULL;
    case PARAM_FALSE:
        fits = type == TYPE_BOOL && meant->kind == EXPR_LITERAL && !meant->integer;
        break;
    case PARAM_DTYPE:
        fits = type == TYPE_DTYPE;
        break;
    case PARAM_WORD:
    case PARAM_PAD_MODE:
        fits = type == TYPE_WORD && (kind == PARAM_WORD || word_is(meant->word, "constant"));
        break;
    case PARAM_DATA:
        fits = is_data(meant);
        break;
    case PARAM_INDEX:
        break;
    }
    return fits ? value : NULL;
}

const Expr *bind_argument(Parser *parser, const char *place, const char *role, ParamKind kind,
                          const Expr *value) {
    const Expr *normal = normalize(parser, kind, value);
    return normal ? normal : lexer_fail(&parser->lexer, place, "%s must be %s", role, WANTED[kind]);
}

static void fail_unknown_operator(Parser *parser, Token name) {
    const char *known[2 * MAX_OPS];
    int count = 0;
    for (int op = OP_SETITEM + 1; op < op_count(); op++) {
        known[count++] = OPS[op].name;
        if (OPS[op].forms & FORM_IN_PLACE)
            known[count++] = arena_printf(parser->arena, "%s_", OPS[op].name);
    }
    lexer_fail_unknown(&parser->lexer, name, "operator", known, count);
}

// How a call of that name may be written, or NULL.
static const char *other_form(Parser *parser, Token name) {
    bool in_place;
    int first = op_called(name.start, name.length, &in_place);
    const char *text = token_text(parser->arena, name);
    FOR_EACH_OVERLOAD (op, first) {
        if (op_takes_spelling((OpId)op, SPELL_METHOD, in_place))
            return arena_printf(parser->arena, "x.%s(...)", text);
        if (op_takes_spelling((OpId)op, SPELL_ATTRIBUTE, in_place))
            return arena_printf(parser->arena, "x.%s", text);
        for (int spelling = 0; spelling < SPELLING_COUNT; spelling++)
            if (SPELLINGS[spelling].prefix &&
                op_takes_spelling((OpId)op, (Spelling)spelling, in_place))
                return arena_printf(parser->arena, "%s%s(...)", SPELLINGS[spelling].prefix, text);
    }
    return NULL;
}

bool check_call_name(Parser *parser, const WrittenCall *call) {
    bool in_place;
    FOR_EACH_OVERLOAD (op, op_called(call->name.start, call->name.length, &in_place))
        if (op_takes_spelling((OpId)op, call->spelling, in_place))
            return true;
    const char *form = other_form(parser, call->name);
    if (form)
        lexer_fail(&parser->lexer, call->name.start,
                   "PyTorch has no such form of this operator; write %s", form);
    else
        fail_unknown_operator(parser, call->name);
    return false;
}

static int param_named(const OpInfo *info, Token keyword) {
    for (int i = 0; i < info->param_count; i++) {
        if (token_is(keyword, info->params[i].name))
            return i;
    }
    for (int i = 0; i < info->param_count; i++) {
        for (int k = 0; k < COUNT_OF(KEYWORD_ALIASES); k++)
            if (token_is(keyword, KEYWORD_ALIASES[k].alias) && info->group != GROUP_ARITHMETIC &&
                strcmp(KEYWORD_ALIASES[k].name, info->params[i].name) == 0)
                return i;
    }
    return -1;
}

static int count_positional(const WrittenCall *call) {
    int count = 0;
    while (count < call->count && call->arguments[count].keyword.kind == TOKEN_END)
        count++;
    return count;
}

static Argument spread_list(Parser *parser, const Argument *arguments, int count) {
    Type first = arguments[0].value->type;
    if (count == 1 && (first == TYPE_LIST || first == TYPE_NONE))
        return arguments[0];
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, count);
    for (int i = 0; i < count; i++)
        items[i] = arguments[i].value;
    return (Argument){expr_list(parser->arena, items, count), arguments[0].place};
}

static bool place_positional(Parser *parser, const WrittenCall *call, OpId op, Argument *slots) {
    const OpInfo *info = &OPS[op];
    int count = count_positional(call);
    if (count && info->forms & FORM_SPREADS &&
        (call->self || info->params[0].kind == PARAM_SIZES)) {
        slots[call->self ? 1 : 0] = spread_list(parser, call->arguments, count);
        return true;
    }
    for (int i = 0, slot = 0; i < count; i++, slot++) {
        slot += call->self && slot == op_self(op);
        if (slot >= info->param_count || info->params[slot].keyword_only) {
            lexer_fail(&parser->lexer, call->arguments[i].place,
                       "too many positional arguments for %s", info->name);
            return false;
        }
        if (info->params[slot].variadic) {
            slots[slot] = spread_list(parser, call->arguments + i, count - i);
            break;
        }
        slots[slot] = call->arguments[i];
    }
    return true;
}

static bool place_keywords(Parser *parser, const WrittenCall *call, OpId op, Argument *slots) {
    const OpInfo *info = &OPS[op];
    for (int i = count_positional(call); i < call->count && !parser->lexer.failed; i++) {
        const Argument *argument = &call->arguments[i];
        int slot = param_named(info, argument->keyword);
        if (slot < 0) {
            const char *known[MAX_PARAMS];
            for (int k = 0; k < info->param_count; k++)
                known[k] = info->params[k].name;
            lexer_fail_unknown(&parser->lexer, argument->keyword, "argument", known,
                               info->param_count);
        } else if (slots[slot].value) {
            lexer_fail(&parser->lexer, argument->place, "argument '%s' is given twice",
                       info->params[slot].name);
        } else {
            slots[slot] = *argument;
        }
    }
    return !parser->lexer.failed;
}

// Arguments are evaluated in the table's order, which only a write among them could reveal.
static bool check_order(Parser *parser, const Argument *slots, int count) {
    for (int i = 0; i < count; i++)
        for (int k = i + 1; k < count; k++)
            if (slots[i].value && slots[k].value && slots[k].place < slots[i].place &&
                (expr_writes(slots[i].value) || expr_writes(slots[k].value)))
                lexer_fail(&parser->lexer, slots[i].place,
                           "an in-place call stands among reordered arguments; "
                           "give it a statement of its own");
    return !parser->lexer.failed;
}

static const char *wanted_for(Arena *arena, const Param *param) {
    Text text = {arena};
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        text_printf(&text, "%s'%s'", !text.length ? "" : choice[1] ? ", " : " or ", *choice);
    return param->choices ? text_string(&text) : WANTED[param->kind];
}

static const Expr *bind_slot(Parser *parser, const WrittenCall *call, OpId op, int slot,
                             Argument argument) {
    const Param *param = &OPS[op].params[slot];
    const Expr *value = argument.value;
    if (!value && !param->optional)
        return lexer_fail(&parser->lexer, call->name.start, "%s needs the argument '%s'",
                          OPS[op].name, param->name);
    if (!value || ((param->optional || param->takes_none) && value->type == TYPE_NONE))
        return NULL;
    if (param->takes_bare && value->type != TYPE_LIST)
        value = expr_list(parser->arena, &value, 1);
    const Expr *normal = normalize(parser, param->kind, value);
    if (!normal ||
        (param->choices && !param_takes_word(param, look_through_name(parser, normal)->word)))
        return lexer_fail(&parser->lexer, argument.place, "argument '%s' of %s must be %s",
                          param->name, OPS[op].name, wanted_for(parser->arena, param));
    return param->kind == PARAM_FALSE || param->kind == PARAM_PAD_MODE ? NULL : normal;
}

// `stable` selects an overload that takes only keywords, and only sort's takes None for it.
static bool check_sort(Parser *parser, const WrittenCall *call, OpId op, const Argument *slots) {
    if (slots[SORT_STABLE].value && count_positional(call) > !call->self)
        lexer_fail(&parser->lexer, slots[SORT_DIM].place,
                   "with 'stable', PyTorch takes 'dim' and 'descending' only by keyword");
    for (int slot = SORT_DIM; slot <= (op == OP_ARGSORT ? SORT_STABLE : SORT_DESCENDING); slot++)
        if (slots[slot].value && slots[slot].value->type == TYPE_NONE)
            lexer_fail(&parser->lexer, slots[slot].place, "argument '%s' of %s cannot be None",
                       OPS[op].params[slot].name, OPS[op].name);
    return !parser->lexer.failed;
}

static const Expr *bind_row(Parser *parser, const WrittenCall *call, OpId op, bool in_place) {
    Argument slots[MAX_PARAMS] = {0};
    if (call->self)
        slots[op_self(op)] = (Argument){call->self, call->name.start};
    if (!place_positional(parser, call, op, slots) || !place_keywords(parser, call, op, slots) ||
        !check_order(parser, slots, OPS[op].param_count) ||
        (op_sorts(op) && !check_sort(parser, call, op, slots)))
        return NULL;
    if (op == OP_ARANGE && !slots[1].value && count_positional(call) == 1) {
        slots[1] = slots[0];
        slots[0].value = NULL;
    }
    const Expr *arguments[MAX_PARAMS] = {0};
    for (int slot = 0; slot < OPS[op].param_count; slot++)
        arguments[slot] = bind_slot(parser, call, op, slot, slots[slot]);
    if (parser->lexer.failed)
        return NULL;
    bool has_dim = op == OP_PROD ? arguments[1] : slots[1].value;
    if (op_keepdim_needs_dim(op) && arguments[2] && !has_dim)
        return lexer_fail(&parser->lexer, slots[2].place, "keepdim needs the argument 'dim'");
    if (op == OP_ARANGE && arguments[2] && !arguments[0])
        arguments[0] = expr_int(parser->arena, 0);
    for (int slot = 0; slot < OPS[op].param_count; slot++) {
        if (arguments[slot] && OPS[op].params[slot].kind == PARAM_INPLACE) {
            in_place |= arguments[slot]->integer;
            arguments[slot] = NULL;
        }
    }
    return make_call(parser, call->name.start, op, call->spelling, in_place, arguments);
}

// If no overload fits, the complaint is the first one's. If one does, there is none.
const Expr *bind_call(Parser *parser, const WrittenCall *call) {
    Lexer before = parser->lexer;
    Diagnostic complaints[2];
    int tried = 0;
    bool in_place;
    FOR_EACH_OVERLOAD (op, op_called(call->name.start, call->name.length, &in_place)) {
        if (!op_takes_spelling((OpId)op, call->spelling, in_place))
            continue;
        parser->lexer = before;
        parser->lexer.diagnostic = &complaints[tried++ > 0];
        const Expr *bound = bind_row(parser, call, (OpId)op, in_place);
        parser->lexer.diagnostic = before.diagnostic;
        if (bound)
            return bound;
    }
    if (tried && !before.failed)
        *before.diagnostic = complaints[0];
    return NULL;
}
