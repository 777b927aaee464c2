#include "corpus/case/printer.h"

#include <math.h>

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
        text_printf(&printer->text, "'%s'", WORDS[literal->word]);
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

static void print_subscript(Printer *printer, const Expr *object, const Expr *index) {
    print_expr(printer, object, LEVEL_ATOM);
    put(printer, index->count ? "[" : "[()");
    print_items(printer, index->children, index->count);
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
    bool spreads = OPS[call->op].forms & FORM_SPREADS && call->spelling == SPELL_METHOD;
    if (filled_list && (spreads || (param->takes_bare && value->count == 1)))
        print_items(printer, value->children, value->count);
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
        if (!call->children[slot]) {
            if (slot == 1 && op_keepdim_needs_dim(call->op) && call->children[2]) {
                put(printer, first ? "dim=None" : ", dim=None");
                first = false;
            }
            by_keyword |= call->op != OP_ARANGE;
            continue;
        }
        by_keyword |= param->keyword_only || (keywords_only && slot > 0) ||
                      param->kind == PARAM_FLAG || (param->kind == PARAM_DTYPE && param->optional);
        put(printer, first ? "" : ", ");
        print_argument(printer, call, slot, by_keyword);
        first = false;
    }
}

static void print_named_call(Printer *printer, const Expr *call) {
    if (call->spelling == SPELL_METHOD)
        print_expr(printer, call->children[op_self(call->op)], LEVEL_ATOM);
    else
        put(printer, call->spelling == SPELL_FUNCTION ? "torch" : "F");
    put(printer, ".");
    put(printer, OPS[call->op].name);
    put(printer, call->in_place && OPS[call->op].forms & FORM_IN_PLACE ? "_(" : "(");
    print_arguments(printer, call);
    put(printer, ")");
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
        print_slice(printer, expr);
        break;
    case EXPR_CALL:
        (expr->spelling == SPELL_SYMBOL ? print_symbol_call : print_named_call)(printer, expr);
        put(printer, expr->op == OP_SORT           ? ".values"
                     : expr->op == OP_SORT_INDICES ? ".indices"
                                                   : "");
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

// `v, i = x.sort()`, so that a backend meets one call with two results; NULL if this statement and
// the next are not that.
static const char *print_unpacking(Arena *arena, const Program *program, int statement) {
    if (statement + 1 >= program->statement_count)
        return NULL;
    const Statement *values = &program->statements[statement], *indices = values + 1;
    if (!expr_are_sort_halves(values->value, indices->value) || values->variable == NO_VARIABLE ||
        indices->variable == NO_VARIABLE)
        return NULL;
    Printer printer = {{arena}, program};
    text_printf(&printer.text, "%s, %s = ", program->names[values->variable],
                program->names[indices->variable]);
    print_named_call(&printer, values->value);
    return text_string(&printer.text);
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
    for (int i = 0; i <= program->statement_count; i++) {
        const char *unpacking = print_unpacking(arena, program, i);
        source.program.lines[source.program.count++] =
            unpacking ? unpacking : program_print_statement(arena, program, i);
        i += unpacking != NULL;
    }
    return source;
}
