// Matches a written call to a row of the operator table, as PyTorch's argument parser would.
#include <string.h>

#include "corpus/case/parser_state.h"
#include "corpus/case/pytorch_names.h"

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
    [PARAM_OPERANDS] = "a list of tensors and numbers",
    [PARAM_SWITCH] = "True or False",
    [PARAM_INPLACE] = "True or False",
    [PARAM_OPEN_SIZES] = "a list of integers and None",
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

static const char *place_of(const WrittenCall *call) {
    return call->place ? call->place : call->name.start;
}

const Expr *look_through_name(const Parser *parser, const Expr *expr) {
    bool named = expr->kind == EXPR_VARIABLE && expr->type != TYPE_TENSOR;
    return named ? parser->bindings[expr->variable].value : expr;
}

static bool is_bound_to_constant(const void *parser, int variable) {
    return ((const Parser *)parser)->bindings[variable].constant;
}

bool is_constant(const Parser *parser, const Expr *expr) {
    return expr_is_constant(expr, is_bound_to_constant, parser);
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
    return type_is_scalar(expr->type) || expr->kind == EXPR_LIST ||
           (expr->kind == EXPR_CALL && OPS[expr->op].returns == RETURNS_SIZES);
}

static const Expr *normalize(Parser *parser, ParamKind kind, const Expr *value);

static const Expr *normalize_list(Parser *parser, ParamKind item_kind, bool takes_none,
                                  const Expr *value) {
    const Expr *list = look_through_name(parser, value);
    if (list->type != TYPE_LIST)
        return NULL;
    if (list->kind == EXPR_CALL && list_item_type(parser, list) == TYPE_TENSOR)
        return item_kind == PARAM_TENSOR ? value : NULL;
    if (list->kind == EXPR_CALL)
        return item_kind == PARAM_INT || item_kind == PARAM_SCALAR ||
                       (item_kind == PARAM_CONSTANT && is_constant(parser, value))
                   ? value
                   : NULL;
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, list->count);
    for (int i = 0; i < list->count; i++) {
        const Expr *item = list->children[i];
        items[i] =
            takes_none && item->type == TYPE_NONE ? item : normalize(parser, item_kind, item);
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
        return normalize_list(parser, PARAM_TENSOR, false, value);
    case PARAM_INDICES:
        return normalize_list(parser, PARAM_TENSOR, true, value);
    case PARAM_OPEN_SIZES:
        return normalize_list(parser, PARAM_INT, true, value);
    case PARAM_OPERANDS:
        return normalize_list(parser, PARAM_OPERAND, false, value);
    case PARAM_SCALARS:
        return normalize_list(parser, PARAM_SCALAR, false, value);
    case PARAM_SIZES:
        return normalize_list(parser, PARAM_INT, false, value);
    case PARAM_DIMS:
        return normalize_list(parser, PARAM_CONSTANT, false, value);
    case PARAM_INT:
    case PARAM_SCALAR:
        if (type == TYPE_TENSOR && !parser->takes_no_item)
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

// A name that PyTorch has is no slip of the fingers, so it gets no guess at another.
void *fail_unknown_operator(Parser *parser, Token name) {
    const char *known[2 * MAX_OPS], *text = token_text(parser->arena, name);
    const char *reason = word_is(text, "backward") || word_is(text, "grad")
                             ? "write g, = torch.autograd.grad(loss, (x,))"
                             : pytorch_why_left_out(parser->arena, text);
    if (reason)
        return lexer_fail(&parser->lexer, name.start, "'%s' is left out: %s", text, reason);
    int count = 0;
    // Of PyTorch's private names, too few are known here for a guess.
    for (int op = OP_SETITEM + 1; *text != '_' && op < op_count(); op++) {
        if (*OPS[op].name != '_')
            known[count++] = OPS[op].name;
        if (OPS[op].forms & FORM_IN_PLACE)
            known[count++] = arena_printf(parser->arena, "%s_", OPS[op].name);
    }
    return lexer_fail_unknown(&parser->lexer, name, "operator", known, count);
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
    if (call->spelling == SPELL_MATH)
        lexer_fail(&parser->lexer, place_of(call), "the language has no math.%.40s",
                   token_text(parser->arena, call->name));
    else if (form && !token_is(call->name, "grad"))
        lexer_fail(&parser->lexer, place_of(call),
                   "the language has no such form of this operator; write %s", form);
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
    return (Argument){list_of_arguments(parser, arguments, count), arguments[0].place};
}

bool is_placement(Parser *parser, const char *keyword, const Argument *argument) {
    const Expr *value = look_through_name(parser, argument->value);
    bool is_off = value->type == TYPE_NONE ||
                  (value->kind == EXPR_LITERAL && value->type == TYPE_BOOL && !value->integer);
    if (word_is(keyword, "device") && value->type == TYPE_WORD && !word_is(value->word, "cpu"))
        lexer_fail(
            &parser->lexer, argument->place,
            "a case names no device but 'cpu': choose one with the backend's option device=");
    if (word_is(keyword, "device"))
        return is_off || value->type == TYPE_WORD;
    if (word_is(keyword, "layout"))
        return is_off || (value->type == TYPE_WORD && word_is(value->word, "torch.strided"));
    if (word_is(keyword, "non_blocking"))
        return value->type == TYPE_BOOL;
    return is_off && (word_is(keyword, "pin_memory") || word_is(keyword, "requires_grad"));
}

static bool place_positional(Parser *parser, const WrittenCall *call, OpId op, Argument *slots) {
    const OpInfo *info = &OPS[op];
    int count = count_positional(call);
    if (count && info->forms & FORM_SPREADS &&
        (call->self || info->params[0].kind == PARAM_SIZES)) {
        slots[call->self ? 1 : 0] = spread_list(parser, call->arguments, count);
        return !parser->lexer.failed;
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
        if (call->arguments[i].starred)
            return lexer_fail(&parser->lexer, call->arguments[i].place,
                              "a star stands only where any number of sizes or tensors may");
        slots[slot] = call->arguments[i];
    }
    return true;
}

static bool place_keywords(Parser *parser, const WrittenCall *call, OpId op, Argument *slots) {
    const OpInfo *info = &OPS[op];
    for (int i = count_positional(call); i < call->count && !parser->lexer.failed; i++) {
        const Argument *argument = &call->arguments[i];
        int slot = param_named(info, argument->keyword);
        if (token_is(argument->keyword, "out")) {
            lexer_fail(&parser->lexer, argument->place,
                       "out= is left out: write to the tensor with copy_()");
        } else if (slot < 0) {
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

static bool is_torch_size(const Parser *parser, const Expr *list) {
    list = look_through_name(parser, list);
    return expr_is_call(list, OP_SHAPE) || expr_calls(list, "Size") ||
           (expr_calls(list, "_part") && is_torch_size(parser, list->children[0]));
}

static const Expr *bind_slot(Parser *parser, const WrittenCall *call, OpId op, int slot,
                             Argument argument) {
    const Param *param = &OPS[op].params[slot];
    const Expr *value = argument.value;
    if (!value && !param->optional)
        return lexer_fail(&parser->lexer, place_of(call), "%s needs the argument '%s'",
                          OPS[op].name, param->name);
    if (!value || ((param->optional || param->takes_none) && value->type == TYPE_NONE))
        return NULL;
    if (param->takes_bare && value->type != TYPE_LIST)
        value = expr_list(parser->arena, &value, 1);
    bool is_shape = OPS[op].forms & FORM_LISTED && param->kind == PARAM_DATA &&
                    (value->type != TYPE_LIST || is_torch_size(parser, value));
    const Expr *normal = is_shape ? NULL : normalize(parser, param->kind, value);
    parser->progress += normal || (param->kind == PARAM_WORD && value->type == TYPE_WORD);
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

const Expr *bind_slots(Parser *parser, const WrittenCall *call, OpId op, bool in_place,
                       const Argument *slots) {
    const Expr *arguments[MAX_PARAMS] = {0};
    if (!check_order(parser, slots, OPS[op].param_count))
        return NULL;
    for (int slot = 0; slot < OPS[op].param_count && !parser->lexer.failed; slot++) {
        arguments[slot] = bind_slot(parser, call, op, slot, slots[slot]);
        parser->progress += slots[slot].value && !parser->lexer.failed;
    }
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
    return make_call(parser, place_of(call), op, call->spelling, in_place, arguments);
}

static const Expr *bind_row(Parser *parser, const WrittenCall *call, OpId op, bool in_place) {
    Argument slots[MAX_PARAMS] = {0};
    if (call->self)
        slots[op_self(op)] = (Argument){call->self, place_of(call)};
    if (!place_positional(parser, call, op, slots) || !place_keywords(parser, call, op, slots) ||
        (op_sorts(op) && !check_sort(parser, call, op, slots)))
        return NULL;
    parser->progress++;
    if (op == OP_ARANGE && !slots[1].value && count_positional(call) == 1) {
        slots[1] = slots[0];
        slots[0].value = NULL;
    }
    return bind_slots(parser, call, op, in_place, slots);
}

void attempt_begin(Parser *parser, Attempts *attempts) {
    parser->lexer = attempts->before;
    parser->lexer.diagnostic = &attempts->latest;
    parser->progress = 0;
}

bool attempt_end(Parser *parser, Attempts *attempts) {
    parser->lexer.diagnostic = attempts->before.diagnostic;
    if (!parser->lexer.failed)
        return true;
    if (!attempts->count++ || parser->progress > attempts->best_progress) {
        attempts->best = attempts->latest;
        attempts->best_progress = parser->progress;
    }
    return false;
}

void *attempts_fail(Parser *parser, const Attempts *attempts) {
    if (!attempts->before.failed)
        *parser->lexer.diagnostic = attempts->best;
    return NULL;
}

static const Expr *bind_overloads(Parser *parser, const WrittenCall *call) {
    Attempts attempts;
    attempts.before = parser->lexer;
    attempts.count = attempts.best_progress = 0;
    bool in_place;
    int first = op_called(call->name.start, call->name.length, &in_place);
    // A row that takes a tensor as it is comes before one that reads it as a number.
    for (int pass = first != NO_OP && OPS[first].next_overload == NO_OP; pass < 2; pass++) {
        attempts.count = 0;
        FOR_EACH_OVERLOAD (op, first) {
            if (!op_takes_spelling((OpId)op, call->spelling, in_place))
                continue;
            attempt_begin(parser, &attempts);
            parser->takes_no_item = pass == 0;
            const Expr *bound = bind_row(parser, call, (OpId)op, in_place);
            parser->takes_no_item = false;
            if (attempt_end(parser, &attempts))
                return bound;
        }
    }
    return attempts.count ? attempts_fail(parser, &attempts)
                          : lexer_fail(&parser->lexer, place_of(call), "%s cannot be written so",
                                       token_text(parser->arena, call->name));
}

// Takes out the arguments that only place a tensor, and `requires_grad=True`, which it returns.
static bool drop_placement(Parser *parser, WrittenCall *call) {
    bool requires_grad = false, moves = token_is(call->name, "to");
    int kept = 0;
    for (int i = 0; i < call->count; i++) {
        const Argument *argument = &call->arguments[i];
        const char *keyword = argument->keyword.kind != TOKEN_END
                                  ? token_text(parser->arena, argument->keyword)
                              : moves && i == 0 && argument->value->type == TYPE_WORD ? "device"
                                                                                      : "";
        if (is_placement(parser, keyword, argument))
            continue;
        if (word_is(keyword, "requires_grad") && argument->value->kind == EXPR_LITERAL &&
            argument->value->type == TYPE_BOOL)
            requires_grad = true;
        else
            call->arguments[kept++] = *argument;
    }
    call->count = kept;
    return requires_grad;
}

static bool makes_tensors(Token name) {
    FOR_EACH_OVERLOAD (op, op_named(name.start, name.length))
        if (OPS[op].group == GROUP_CREATE || OPS[op].group == GROUP_CAST || op == OP_COPY)
            return true;
    return false;
}

WrittenCall call_named(const char *name, const char *place, Spelling spelling, const Expr *self) {
    return (WrittenCall){{TOKEN_NAME, name, strlen(name)}, spelling, self, .place = place};
}

const Expr *bind_call(Parser *parser, const WrittenCall *written) {
    WrittenCall call = *written;
    bool has_keywords = call.count > count_positional(&call), moves = token_is(call.name, "to");
    if (!moves && !(has_keywords && makes_tensors(call.name)))
        return bind_overloads(parser, &call);
    bool requires_grad = drop_placement(parser, &call);
    if (parser->lexer.failed)
        return NULL;
    const Expr *bound =
        moves && written->count && !call.count ? call.self : bind_overloads(parser, &call);
    if (!bound || !requires_grad)
        return bound;
    WrittenCall marking = call_named("requires_grad_", place_of(written), SPELL_METHOD, bound);
    return bind_overloads(parser, &marking);
}

const Expr *symbol_call(Parser *parser, const char *place, const char *name,
                        const Expr *const *arguments) {
    WrittenCall call = call_named(name, place, SPELL_SYMBOL, NULL);
    Argument written[MAX_PARAMS];
    call.arguments = written;
    call.count = OPS[op_named(name, strlen(name))].param_count;
    for (int i = 0; i < call.count; i++)
        written[i] = (Argument){arguments[i] ? arguments[i] : expr_none(parser->arena), place};
    return bind_overloads(parser, &call);
}
