// Matches a call of torch.ops.aten to one of PyTorch's schemas, and that to a row of the table.
#include <stdlib.h>

#include "corpus/case/parser_state.h"
#include "corpus/case/pytorch_names.h"

static bool is_kind(const SchemaArgument *argument, const char *kind) {
    return word_is(argument->kind, kind);
}

// PyTorch takes a number for a tensor only in arithmetic.
static bool suits(const SchemaArgument *wanted, Type type, bool is_arithmetic) {
    switch (type) {
    case TYPE_NONE:
        return wanted->takes_none;
    case TYPE_TENSOR:
        return is_kind(wanted, "tensor");
    case TYPE_LIST:
        return is_kind(wanted, "tensors") || is_kind(wanted, "list") || is_kind(wanted, "ints");
    case TYPE_DTYPE:
        return is_kind(wanted, "other");
    case TYPE_WORD:
        return is_kind(wanted, "word") || is_kind(wanted, "other");
    default:
        return is_kind(wanted, "number") || (is_kind(wanted, "tensor") && is_arithmetic) ||
               (type == TYPE_BOOL && is_kind(wanted, "bool")) ||
               (type == TYPE_INT && (is_kind(wanted, "int") || is_kind(wanted, "ints")));
    }
}

static bool takes_numbers_as_tensors(const Schema *schema) {
    static const char *const NAMES[] = {"add",          "sub",         "mul",    "div",
                                        "floor_divide", "true_divide", "divide", "multiply",
                                        "subtract",     "copy"};
    bool found = false;
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        size_t length = strlen(NAMES[i]);
        found |= strncmp(schema->name, NAMES[i], length) == 0 &&
                 (!schema->name[length] || word_is(schema->name + length, "_"));
    }
    return found;
}

// Fills `given`, by the schema's arguments.
static bool fits_schema(const WrittenCall *call, const Schema *schema, Argument *given) {
    for (int i = 0; i < call->count; i++) {
        const Argument *argument = &call->arguments[i];
        bool named = argument->keyword.kind != TOKEN_END;
        int at = named ? 0 : i;
        while (named && at < schema->count &&
               !token_is(argument->keyword, schema->arguments[at].name))
            at++;
        if (at >= schema->count || given[at].value || argument->starred ||
            (!named && schema->arguments[at].keyword_only) ||
            !suits(&schema->arguments[at], argument->value->type, takes_numbers_as_tensors(schema)))
            return false;
        given[at] = *argument;
    }
    for (int at = 0; at < schema->count; at++)
        if (!given[at].value && !schema->arguments[at].fallback)
            return false;
    return true;
}

static bool is_default(const SchemaArgument *wanted, const Expr *value) {
    const char *fallback = wanted->fallback;
    if (value->type == TYPE_NONE || !fallback)
        return value->type == TYPE_NONE;
    if (value->kind == EXPR_LIST)
        return value->count == 0 && word_is(fallback, "[]");
    if (value->kind != EXPR_LITERAL)
        return false;
    if (value->type == TYPE_BOOL)
        return word_is(fallback, value->integer ? "True" : "False");
    char *end;
    double number = strtod(fallback, &end);
    return !*end && type_is_scalar(value->type) &&
           number == (value->type == TYPE_FLOAT ? value->real : (double)value->integer);
}

static const Expr *bind_schema(Parser *parser, const WrittenCall *call, const Schema *schema,
                               const Argument *given, OpId op, bool in_place) {
    Argument slots[MAX_PARAMS] = {0};
    for (int at = 0; at < schema->count; at++) {
        const SchemaArgument *wanted = &schema->arguments[at];
        int slot = schema_slot(schema, at, op);
        if (!given[at].value || (is_default(wanted, given[at].value) && wanted->fallback &&
                                 (slot < 0 || given[at].value->kind == EXPR_LIST)))
            continue;
        if (slot >= 0)
            slots[slot] = given[at];
        else if (given[at].value->type != TYPE_NONE &&
                 !is_placement(parser, wanted->name, &given[at]))
            return lexer_fail(&parser->lexer, given[at].place,
                              "the argument '%s' of this overload is left out of the language",
                              wanted->name);
    }
    const Expr *bound = bind_slots(parser, call, op, in_place, slots);
    return bound ? expr_of_schema(parser->arena, bound, schema) : NULL;
}

static const Expr *bind_rows(Parser *parser, const WrittenCall *call, const Schema *schema,
                             const Argument *given, Attempts *attempts) {
    bool in_place;
    unsigned spellings;
    int first = schema_rows(schema, &in_place, &spellings);
    // A row that is written for aten comes before one that has its name in Python.
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH_OVERLOAD (op, first) {
            unsigned forms = OPS[op].forms;
            if (!(forms & spellings) || (forms >> SPELL_ATEN & 1) == (unsigned)pass ||
                (in_place && !(forms & (FORM_IN_PLACE | FORM_IN_PLACE_ARGUMENT))))
                continue;
            attempt_begin(parser, attempts);
            const Expr *bound = bind_schema(parser, call, schema, given, (OpId)op, in_place);
            if (attempt_end(parser, attempts))
                return bound;
        }
    }
    return NULL;
}

const Expr *bind_aten(Parser *parser, const WrittenCall *call, Token overload) {
    const char *name = token_text(parser->arena, call->name);
    Attempts attempts = {parser->lexer};
    bool exists = false, fits = false;
    for (const Schema *schema = schema_first(parser->arena, name); schema;
         schema = schema_next(parser->arena, schema, name)) {
        Argument given[MOST_SCHEMA_ARGUMENTS] = {0};
        if (overload.kind != TOKEN_END && !token_is(overload, schema->overload))
            continue;
        exists = true;
        if (!fits_schema(call, schema, given))
            continue;
        fits = true;
        const Expr *bound = bind_rows(parser, call, schema, given, &attempts);
        if (bound)
            return bound;
    }
    if (attempts.count)
        return attempts_fail(parser, &attempts);
    if (fits || !schema_first(parser->arena, name))
        return fail_unknown_operator(parser, call->name);
    return exists ? lexer_fail(&parser->lexer, call->name.start,
                               "aten.%s does not take these arguments", name)
                  : lexer_fail(&parser->lexer, overload.start,
                               "aten.%s has no such overload, or it takes `out`", name);
}
