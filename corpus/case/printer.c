#include "corpus/case/printer.h"

#include <math.h>

#include "corpus/case/pytorch_names.h"

typedef struct {
    Text text;
    const Program *program;
} Printer;

static void print_expr(Printer *printer, const Expr *expr, Level loosest);

static void put(Printer *printer, const char *string) {
    text_add(&printer->text, string);
}

static void print_any(Printer *printer, const Expr *expr) {
    print_expr(printer, expr, LEVEL_COMPARISON);
}

static void print_literal(Printer *printer, const Expr *literal) {
    switch (literal->type) {
    case TYPE_BOOL:
        put(printer, literal->integer ? "True" : "False");
        break;
    case TYPE_INT:
        text_add_int(&printer->text, literal->integer);
        break;
    case TYPE_FLOAT:
        if (isfinite(literal->real))
            text_add_double(&printer->text, literal->real);
        else
            put(printer, isnan(literal->real) ? "float('nan')"
                         : literal->real < 0  ? "float('-inf')"
                                              : "float('inf')");
        break;
    case TYPE_DTYPE:
        put(printer, "torch.");
        put(printer, dtype_name(literal->dtype));
        break;
    case TYPE_WORD:
        text_printf(&printer->text, word_is_memory_format(literal->word) ? "%s" : "'%s'",
                    literal->word);
        break;
    default:
        put(printer, literal->type == TYPE_NONE ? "None" : "...");
    }
}

static void print_items(Printer *printer, const Expr *const *items, int count) {
    for (int i = 0; i < count; i++) {
        put(printer, i ? ", " : "");
        print_any(printer, items[i]);
    }
}

static void print_tuple(Printer *printer, const Expr *list) {
    put(printer, "(");
    print_items(printer, list->children, list->count);
    put(printer, list->count == 1 ? ",)" : ")");
}

static void print_data(Printer *printer, const Expr *data) {
    if (data->kind != EXPR_LIST) {
        print_any(printer, data);
        return;
    }
    put(printer, "[");
    for (int i = 0; i < data->count; i++) {
        put(printer, i ? ", " : "");
        print_data(printer, data->children[i]);
    }
    put(printer, "]");
}

static void print_slice(Printer *printer, const Expr *slice) {
    for (int i = 0; i < 3; i++) {
        const Expr *bound = slice->children[i];
        put(printer, i == 1 || (i == 2 && bound) ? ":" : "");
        if (bound)
            print_any(printer, bound);
    }
}

static void print_slice_object(Printer *printer, const Expr *slice) {
    for (int i = 0; i < 3; i++) {
        put(printer, i ? ", " : "slice(");
        print_any(printer, slice->children[i] ? slice->children[i] : &(Expr){.type = TYPE_NONE});
    }
    put(printer, ")");
}

static void print_subscript(Printer *printer, const Expr *object, const Expr *index) {
    print_expr(printer, object, LEVEL_ATOM);
    put(printer, index->count || index->kind != EXPR_LIST ? "[" : "[()");
    if (index->kind != EXPR_LIST)
        print_any(printer, index);
    for (int i = 0; index->kind == EXPR_LIST && i < index->count; i++) {
        put(printer, i ? ", " : "");
        (index->children[i]->kind == EXPR_SLICE ? print_slice : print_any)(printer,
                                                                           index->children[i]);
    }
    put(printer, "]");
}

static void print_operator(Printer *printer, const Expr *call) {
    const OpSymbol *symbol = &OP_SYMBOLS[call->op];
    Level level = symbol->level;
    if (level == LEVEL_UNARY) {
        put(printer, symbol->symbol);
        print_expr(printer, call->children[0], LEVEL_UNARY);
        return;
    }
    bool groups_left = level != LEVEL_POWER && level != LEVEL_COMPARISON;
    print_expr(printer, call->children[0], groups_left ? level : level + 1);
    put(printer, " ");
    put(printer, symbol->symbol);
    put(printer, call->in_place ? "= " : " ");
    print_expr(printer, call->children[1],
               call->in_place         ? LEVEL_COMPARISON
               : level == LEVEL_POWER ? LEVEL_UNARY
                                      : level + 1);
}

// The items of a list, among other items.
static void print_spliced(Printer *printer, const Expr *list) {
    if (expr_calls(list, "_joined")) {
        const Expr *head = list->children[0], *tail = list->children[1];
        print_spliced(printer, head);
        put(printer,
            (head->kind == EXPR_LIST && !head->count) || (tail->kind == EXPR_LIST && !tail->count)
                ? ""
                : ", ");
        print_spliced(printer, tail);
    } else if (list->kind == EXPR_LIST) {
        print_items(printer, list->children, list->count);
    } else {
        put(printer, "*");
        print_expr(printer, list, LEVEL_ATOM);
    }
}

// The entries of python.ops that stand for Python's syntax.
static void print_syntax(Printer *printer, const Expr *call) {
    const Expr *const *arguments = call->children;
    if (expr_calls(call, "_joined")) {
        put(printer, "(");
        print_spliced(printer, call);
        put(printer, ",)");
    } else if (expr_calls(call, "_repeated")) {
        put(printer, "(");
        print_expr(printer, arguments[0], LEVEL_ATOM);
        put(printer, " * ");
        print_expr(printer, arguments[1], LEVEL_ATOM);
        put(printer, ")");
    } else if (expr_calls(call, "_part")) {
        print_expr(printer, arguments[0], LEVEL_ATOM);
        put(printer, "[");
        print_slice(printer, &(Expr){EXPR_SLICE, .children = call->children + 1});
        put(printer, "]");
    } else if (expr_calls(call, "_holds")) {
        put(printer, "assert ");
        print_any(printer, arguments[0]);
    } else if (expr_calls(call, "_same")) {
        put(printer, "(");
        print_any(printer, arguments[0]);
        put(printer, " == ");
        print_any(printer, arguments[1]);
        put(printer, ")");
    } else if (expr_calls(call, "_finfo") || expr_calls(call, "_iinfo")) {
        text_printf(&printer->text, "torch.%s(", OPS[call->op].name + 1);
        print_any(printer, arguments[0]);
        text_printf(&printer->text, ").%s", arguments[1]->word);
    } else {
        print_expr(printer, arguments[0], LEVEL_ATOM);
    }
}

static void print_symbol_call(Printer *printer, const Expr *call) {
    const Expr *const *arguments = call->children;
    if (call->op == OP_GETITEM) {
        print_subscript(printer, arguments[0], arguments[1]);
    } else if (call->op == OP_SETITEM) {
        print_subscript(printer, arguments[1], arguments[2]);
        put(printer, " = ");
        print_any(printer, arguments[0]);
    } else if (call->op == OP_SIZE) {
        print_expr(printer, arguments[0], LEVEL_ATOM);
        put(printer, ".shape[");
        print_any(printer, arguments[1]);
        put(printer, "]");
    } else if (call->op == OP_SHAPE) {
        print_expr(printer, arguments[0], LEVEL_ATOM);
        put(printer, ".shape");
    } else if (!OP_SYMBOLS[call->op].symbol) {
        print_syntax(printer, call);
    } else {
        print_operator(printer, call);
    }
}

static void print_argument(Printer *printer, const Expr *call, int slot, bool by_keyword) {
    const Param *param = &OPS[call->op].params[slot];
    const Expr *value = call->children[slot];
    if (by_keyword) {
        put(printer, param->name);
        put(printer, "=");
    }
    bool filled_list = value->kind == EXPR_LIST && value->count > 0;
    bool spreads =
        param->variadic || (OPS[call->op].forms & FORM_SPREADS && call->spelling == SPELL_METHOD);
    bool bare = param->takes_bare && value->count == 1 && call->spelling != SPELL_ATEN;

    if ((filled_list && (spreads || bare)) || (param->variadic && value->kind != EXPR_LIST))
        print_spliced(printer, value);
    else if (param->kind == PARAM_DATA)
        print_data(printer, value);
    else
        print_any(printer, value);
}

static void print_arguments(Printer *printer, const Expr *call) {
    bool by_keyword = false, first = true;
    bool keywords_only = op_sorts(call->op) && call->children[SORT_STABLE];
    for (int slot = 0; slot < call->count; slot++) {
        const Param *param = &OPS[call->op].params[slot];
        if (call->spelling == SPELL_METHOD && slot == op_self(call->op))
            continue;
        if (!call->children[slot] && !param->optional) {
            text_printf(&printer->text, "%s%s%sNone", first ? "" : ", ",
                        by_keyword ? param->name : "", by_keyword ? "=" : "");
            first = false;
            continue;
        }
        if (!call->children[slot]) {
            if (slot == 1 && op_keepdim_needs_dim(call->op) && call->children[2]) {
                put(printer, first ? "dim=None" : ", dim=None");
                first = false;
            }
            by_keyword |= call->op != OP_ARANGE;
            continue;
        }
        by_keyword |=
            param->keyword_only || (keywords_only && slot > 0) ||
            (param->optional && (param->kind == PARAM_FLAG || param->kind == PARAM_SWITCH ||
                                 param->kind == PARAM_DTYPE));
        put(printer, first ? "" : ", ");
        print_argument(printer, call, slot, by_keyword);
        first = false;
    }
}

static void print_schema_argument(Printer *printer, const SchemaArgument *wanted,
                                  const Expr *value) {
    if (!value)
        put(printer, word_is(wanted->name, "device") && !wanted->takes_none ? "'cpu'" : "None");
    else if (value->kind == EXPR_LIST && value->count == 1 &&
             (word_is(wanted->kind, "int") || word_is(wanted->kind, "number")))
        print_any(printer, value->children[0]);
    else
        print_data(printer, value);
}

static void print_schema_call(Printer *printer, const Expr *call) {
    const Schema *schema = call->schema;
    text_printf(&printer->text, "torch.ops.aten.%s.%s(", schema->name, schema->overload);
    bool by_keyword = false, first = true;
    for (int at = 0; at < schema->count; at++) {
        const SchemaArgument *wanted = &schema->arguments[at];
        int slot = schema_slot(schema, at, call->op);
        const Expr *value = slot < 0 ? NULL : call->children[slot];
        by_keyword |= wanted->keyword_only || (!value && wanted->fallback);
        if (!value && wanted->fallback)
            continue;
        text_printf(&printer->text, "%s%s%s", first ? "" : ", ", by_keyword ? wanted->name : "",
                    by_keyword ? "=" : "");
        print_schema_argument(printer, wanted, value);
        first = false;
    }
    put(printer, ")");
}

static void print_named_call(Printer *printer, const Expr *call) {
    const OpInfo *info = &OPS[call->op];
    const char *prefix = SPELLINGS[call->spelling].prefix;
    if (!prefix)
        print_expr(printer, call->children[op_self(call->op)], LEVEL_ATOM);
    put(printer, prefix ? prefix : ".");
    put(printer, info->name);
    if (call->spelling == SPELL_ATTRIBUTE)
        return;
    bool by_argument = call->spelling == SPELL_FUNCTIONAL && info->forms & FORM_IN_PLACE_ARGUMENT;
    put(printer,
        call->in_place && !by_argument && !(info->forms & FORM_ALWAYS_WRITES) ? "_(" : "(");
    print_arguments(printer, call);
    put(printer, call->in_place && by_argument ? ", inplace=True)" : ")");
}

// PyTorch takes no range or iterator where it takes a tuple.
static void print_range(Printer *printer, const Expr *call) {
    put(printer, "tuple(");
    print_named_call(printer, call);
    put(printer, ")");
}

static void print_whole_call(Printer *printer, const Expr *call) {
    if (call->spelling == SPELL_SYMBOL)
        print_symbol_call(printer, call);
    else if (call->spelling == SPELL_ATEN && call->schema)
        print_schema_call(printer, call);
    else if (expr_calls(call, "range") || expr_calls(call, "reversed"))
        print_range(printer, call);
    else
        print_named_call(printer, call);
}

static void print_call(Printer *printer, const Expr *call) {
    print_whole_call(printer, call);
    if (call->picks && OPS[call->op].returns == RETURNS_PAIR && call->spelling != SPELL_ATEN)
        put(printer, call->result ? ".indices" : ".values");
    else if (call->picks)
        text_printf(&printer->text, "[%d]", call->result);
}

// How many of these, from the first, are all the items of one unpacking; or else 0.
static int count_unpacked(const Expr *const *values, int count) {
    const Expr *first = values[0];
    if (first->kind != EXPR_CALL || first->result != 0 || first->unpacked > count)
        return 0;
    for (int i = 1; i < first->unpacked; i++)
        if (!expr_unpacks_after(values[i - 1], values[i]))
            return 0;
    return first->unpacked;
}

static Level level_of(const Expr *expr) {
    if (expr->kind == EXPR_CALL && expr->spelling == SPELL_SYMBOL && OP_SYMBOLS[expr->op].symbol)
        return OP_SYMBOLS[expr->op].level;
    bool negative = expr->kind == EXPR_LITERAL &&
                    ((expr->type == TYPE_INT && expr->integer < 0) ||
                     (expr->type == TYPE_FLOAT && isfinite(expr->real) && signbit(expr->real)));
    return negative ? LEVEL_UNARY : LEVEL_ATOM;
}

static void print_expr(Printer *printer, const Expr *expr, Level loosest) {
    bool parenthesized = level_of(expr) < loosest;
    put(printer, parenthesized ? "(" : "");
    switch (expr->kind) {
    case EXPR_LITERAL:
        print_literal(printer, expr);
        break;
    case EXPR_VARIABLE:
        put(printer, printer->program->names[expr->variable]);
        break;
    case EXPR_LIST:
        print_tuple(printer, expr);
        break;
    case EXPR_SLICE:
        print_slice_object(printer, expr);
        break;
    case EXPR_CALL:
        print_call(printer, expr);
    }
    put(printer, parenthesized ? ")" : "");
}

const char *program_print_statement(Arena *arena, const Program *program, int statement) {
    Printer printer = {{arena}, program};
    if (statement == program->statement_count) {
        put(&printer, "return ");
        print_items(&printer, program->outputs, program->output_count);
        return text_string(&printer.text);
    }
    const Statement *printed = &program->statements[statement];
    if (printed->variable != NO_VARIABLE) {
        put(&printer, program->names[printed->variable]);
        put(&printer, " = ");
    }
    print_any(&printer, printed->value);
    return text_string(&printer.text);
}

// `v, i = x.sort()`, so that a backend meets one call with two results. `values` has those of all
// the statements. Returns how many of them it has printed.
static int print_unpacking(Printer *printer, const Expr *const *values, int first) {
    const Program *program = printer->program;
    int count = count_unpacked(values + first, program->statement_count - first);
    for (int i = 0; i < count; i++)
        if (program->statements[first + i].variable == NO_VARIABLE)
            return 0;
    for (int i = 0; i < count; i++) {
        put(printer, program->names[program->statements[first + i].variable]);
        put(printer, i + 1 < count ? ", " : count == 1 ? ", = " : " = ");
    }
    if (count)
        print_whole_call(printer, values[first]);
    return count;
}

static const char *print_declaration(Arena *arena, const Program *program, const Input *input) {
    Printer printer = {{arena}, program};
    put(&printer, program->names[input->variable]);
    put(&printer, ": ");
    put(&printer, dtype_name(input->dtype));
    put(&printer, "[");
    for (int axis = 0; axis < input->rank; axis++) {
        put(&printer, axis ? ", " : "");
        if (input->dims[axis].name)
            put(&printer, input->dims[axis].name);
        else
            text_add_int(&printer.text, input->dims[axis].size);
    }
    put(&printer, "]");
    return text_string(&printer.text);
}

Source program_print(Arena *arena, const Program *program) {
    Source source = {{program->input_count, ARENA_ARRAY(arena, const char *, program->input_count)},
                     {0, ARENA_ARRAY(arena, const char *, program->statement_count + 1)}};
    for (int i = 0; i < program->input_count; i++)
        source.inputs.lines[i] = print_declaration(arena, program, &program->inputs[i]);
    const Expr **values = ARENA_ARRAY(arena, const Expr *, program->statement_count);
    for (int i = 0; i < program->statement_count; i++)
        values[i] = program->statements[i].value;
    for (int i = 0; i <= program->statement_count;) {
        Printer printer = {{arena}, program};
        int joined = i < program->statement_count ? print_unpacking(&printer, values, i) : 0;
        source.program.lines[source.program.count++] =
            joined ? text_string(&printer.text) : program_print_statement(arena, program, i);
        i += joined ? joined : 1;
    }
    return source;
}
