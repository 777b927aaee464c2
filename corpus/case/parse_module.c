// Names that are not the program's own: those of `torch`, `F` and `math`, and Python's functions.
#include <math.h>
#include <strings.h>

#include "corpus/case/parser_state.h"
#include "corpus/case/pytorch_names.h"

enum { LONGEST_MODULE = 40 };

bool take_attribute(Lexer *lexer, Token *name) {
    if (lexer_expect(lexer, ".") && lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "a name");
    *name = lexer_take(lexer);
    return !lexer->failed;
}

bool parse_dtype(Parser *parser, Token name, DType *dtype) {
    if (dtype_parse(name.start, name.length, dtype))
        return true;
    const char *known[DTYPE_COUNT], *text = token_text(parser->arena, name);
    for (int i = 0; i < DTYPE_COUNT; i++)
        known[i] = DTYPES[i].name;
    if (pytorch_why_left_out(parser->arena, text))
        lexer_fail(&parser->lexer, name.start,
                   "torch.%s is left out: the dtypes are bool, uint8, int8, int16, int32, int64, "
                   "float16, bfloat16, float32 and float64",
                   text);
    else
        lexer_fail_unknown(&parser->lexer, name, "dtype", known, DTYPE_COUNT);
    return false;
}

bool refuse_keyword(Parser *parser, Token token) {
    static const char *const CONTROL[] = {"if",   "else", "elif",   "for", "while",
                                          "with", "def",  "lambda", "try"};
    for (int i = 0; token.kind == TOKEN_NAME && i < COUNT_OF(CONTROL); i++)
        if (token_is(token, CONTROL[i]))
            lexer_fail(&parser->lexer, token.start,
                       "'%s' is left out: the language has no control flow", CONTROL[i]);
    if (token_is(token, "and") || token_is(token, "or") || token_is(token, "not"))
        lexer_fail(&parser->lexer, token.start,
                   "the language has no control flow: for 'and', 'or' and 'not', write &, | and ~");
    return parser->lexer.failed;
}

// As in `x.type(torch.LongTensor)`.
static bool parse_tensor_type(Token name, DType *dtype) {
    static const char *const TYPES[DTYPE_COUNT] = {
        "BoolTensor", "ByteTensor", "CharTensor",     "ShortTensor", "IntTensor",
        "LongTensor", "HalfTensor", "BFloat16Tensor", "FloatTensor", "DoubleTensor"};
    for (*dtype = 0; *dtype < (DType)DTYPE_COUNT; ++*dtype)
        if (token_is(name, TYPES[*dtype]))
            return true;
    return false;
}

static bool is_like_dtype(const char *name) {
    static const char *const PARTS[] = {"int", "float", "double", "half", "complex", "bit"};
    bool found = false;
    for (int i = 0; i < COUNT_OF(PARTS); i++)
        found |= strstr(name, PARTS[i]) != NULL;
    return found;
}

static const Expr *parse_constant(Parser *parser, Token name, Spelling spelling) {
    static const struct {
        const char *name;
        double value;
    } NUMBERS[] = {{"inf", INFINITY}, {"nan", NAN}, {"pi", M_PI}, {"e", M_E}};
    for (int i = 0; i < COUNT_OF(NUMBERS); i++)
        if (token_is(name, NUMBERS[i].name))
            return expr_float(parser->arena, NUMBERS[i].value);
    if (spelling == SPELL_MATH && token_is(name, "tau"))
        return expr_float(parser->arena, 2 * M_PI);
    if (spelling == SPELL_FUNCTION && token_is(name, "newaxis"))
        return expr_none(parser->arena);
    const char *whole = arena_printf(parser->arena, "torch.%s", token_text(parser->arena, name));
    if (spelling == SPELL_FUNCTION && (word_is_memory_format(whole) || token_is(name, "strided")))
        return expr_word(parser->arena, whole);
    bool in_place;
    DType dtype;
    if (spelling == SPELL_FUNCTION && parse_tensor_type(name, &dtype) &&
        token_is(parser->lexer.token, ")"))
        return expr_dtype(parser->arena, dtype);
    if (spelling == SPELL_FUNCTION && dtype_parse(name.start, name.length, &dtype))
        return expr_dtype(parser->arena, dtype);
    if (spelling != SPELL_FUNCTION || op_called(name.start, name.length, &in_place) != NO_OP)
        return parse_call(parser, name, spelling, NULL);
    if (!is_like_dtype(whole) &&
        pytorch_why_left_out(parser->arena, token_text(parser->arena, name)))
        return fail_unknown_operator(parser, name);
    parse_dtype(parser, name, &dtype);
    return NULL;
}

// The one argument of a call that changes nothing here, such as `tuple(x.shape)`.
static const Expr *parse_sole_argument(Parser *parser, Token name, Type type, const char *wanted) {
    WrittenCall call = {name};
    if (!parse_arguments(parser, &call))
        return NULL;
    if (call.count != 1 || call.arguments->starred || call.arguments->value->type != type)
        return lexer_fail(&parser->lexer, name.start, "%s() takes %s",
                          token_text(parser->arena, name), wanted);
    return call.arguments->value;
}

static const Expr *parse_default_dtype(Parser *parser) {
    return lexer_expect(&parser->lexer, "(") && lexer_expect(&parser->lexer, ")")
               ? expr_dtype(parser->arena, DTYPE_FLOAT32)
               : NULL;
}

// `torch.finfo(dtype).max` and its kin.
static const Expr *parse_limit(Parser *parser, Token name) {
    Lexer *lexer = &parser->lexer;
    bool is_default = token_is(name, "finfo") && token_is(lexer_peek(lexer), ")");
    const Expr *dtype = is_default ? parse_default_dtype(parser)
                                   : parse_sole_argument(parser, name, TYPE_DTYPE, "a dtype");
    Token field;
    if (!dtype || !take_attribute(&parser->lexer, &field))
        return NULL;
    const Expr *word = expr_word(parser->arena, token_text(parser->arena, field));
    return symbol_call(parser, field.start, token_is(name, "finfo") ? "_finfo" : "_iinfo",
                       ARGUMENTS(dtype, word));
}

static const Expr *parse_operator_of(Parser *parser, Token name, Spelling spelling) {
    Token overload = {TOKEN_END, ""};
    if (token_is(parser->lexer.token, ".") && !take_attribute(&parser->lexer, &overload))
        return NULL;
    if (spelling == SPELL_PRIMS && overload.kind != TOKEN_END && !token_is(overload, "default"))
        return lexer_fail(&parser->lexer, overload.start,
                          "an operator of prims has only the overload 'default'");
    if (spelling == SPELL_PRIMS)
        return parse_call(parser, name, spelling, NULL);
    WrittenCall call = {name, spelling};
    return parse_arguments(parser, &call) ? bind_aten(parser, &call, overload) : NULL;
}

static const Expr *fail_module(Parser *parser, Token module, const char *prefix) {
    const char *reason = strstr(prefix, ".fft.")             ? ": it has no complex numbers"
                         : strstr(prefix, ".distributions.") ? ": it has no random numbers"
                         : strstr(prefix, "quant")           ? ": it has no quantization"
                         : word_is(prefix, "torch.nn.")
                             ? ": write a module's function from F, with its weights as inputs"
                             : "";
    return lexer_fail(&parser->lexer, module.start, "the language has nothing from %.*s%s",
                      (int)strlen(prefix) - 1, prefix, reason);
}

const char *module_of_alias(Token name) {
    if (token_is(name, "aten") || token_is(name, "prims"))
        return "torch.ops.";
    return token_is(name, "nn") ? "torch." : token_is(name, "math") ? "" : NULL;
}

// `torch.Tensor.add(x, y)` is `x.add(y)`.
static const Expr *parse_unbound_method(Parser *parser, Token name) {
    WrittenCall call = {name, SPELL_METHOD};
    if (!check_call_name(parser, &call) || !parse_arguments(parser, &call))
        return NULL;
    if (!call.count || call.arguments->keyword.kind != TOKEN_END || call.arguments->starred)
        return lexer_fail(&parser->lexer, name.start, "a method needs its tensor first");
    call.self = call.arguments++->value;
    call.count--;
    return bind_call(parser, &call);
}

const Expr *parse_module(Parser *parser, Token module) {
    Lexer *lexer = &parser->lexer;
    const char *prefix = module_of_alias(module) ? module_of_alias(module) : "";
    Token name = module;
    int spelling;
    do {
        prefix = arena_printf(parser->arena, "%s%s.", prefix, token_text(parser->arena, name));
        if (!take_attribute(lexer, &name))
            return NULL;
        spelling = spelling_with_prefix(prefix);
        if (spelling == SPELL_ATEN || spelling == SPELL_PRIMS)
            return parse_operator_of(parser, name, (Spelling)spelling);
    } while (token_is(lexer->token, ".") && strlen(prefix) < LONGEST_MODULE);
    if (word_is(prefix, "torch.Tensor."))
        return parse_unbound_method(parser, name);
    if (spelling < 0)
        return fail_module(parser, module, prefix);
    if (!token_is(lexer->token, "(") && (spelling == SPELL_FUNCTION || spelling == SPELL_MATH))
        return parse_constant(parser, name, (Spelling)spelling);
    if (spelling == SPELL_FUNCTION && (token_is(name, "finfo") || token_is(name, "iinfo")))
        return parse_limit(parser, name);
    if (spelling == SPELL_FUNCTION && token_is(name, "device"))
        return parse_sole_argument(parser, name, TYPE_WORD, "a string");
    if (spelling == SPELL_FUNCTION && token_is(name, "get_default_dtype"))
        return parse_default_dtype(parser);
    return parse_call(parser, name, (Spelling)spelling, NULL);
}

static const Expr *parse_special_float(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    lexer_take(lexer);
    Token string = lexer_take(lexer);
    const char *word = arena_string(parser->arena, string.start + 1, string.length - 2);
    bool negative = *word == '-';
    word += negative || *word == '+';
    bool infinite = strcasecmp(word, "inf") == 0 || strcasecmp(word, "infinity") == 0;
    if (!infinite && strcasecmp(word, "nan") != 0)
        return lexer_fail(lexer, string.start, "float() takes a number, 'nan', 'inf' or '-inf'");
    double value = !infinite ? NAN : negative ? -INFINITY : INFINITY;
    return lexer_expect(lexer, ")") ? expr_float(parser->arena, value) : NULL;
}

// `tuple(x.shape)` is no torch.Size any more.
static const Expr *parse_conversion(Parser *parser, Token name) {
    WrittenCall call = {name};
    if (parse_arguments(parser, &call) && (call.count != 1 || call.arguments->starred))
        lexer_fail(&parser->lexer, name.start, "this takes one tuple or tensor");
    const Expr *list =
        parser->lexer.failed ? NULL : as_tuple(parser, name.start, call.arguments->value);
    if (!list || list->kind == EXPR_LIST || expr_calls(list, "range") ||
        expr_calls(list, "reversed"))
        return list;
    return join_lists(parser, name.start, list, expr_list(parser->arena, ARGUMENTS(NULL), 0));
}

static const Expr *parse_slice(Parser *parser, Token name) {
    WrittenCall call = {name};
    if (parse_arguments(parser, &call) && (call.count < 1 || call.count > 3))
        lexer_fail(&parser->lexer, name.start, "slice() takes one to three bounds");
    const Expr *bounds[3] = {0};
    for (int i = 0; i < call.count && !parser->lexer.failed; i++)
        if (call.arguments[i].value->type != TYPE_NONE)
            bounds[call.count == 1 ? 1 : i] =
                bind_argument(parser, call.arguments[i].place, "a slice bound", PARAM_INT,
                              call.arguments[i].value);
    return parser->lexer.failed ? NULL : expr_slice(parser->arena, bounds[0], bounds[1], bounds[2]);
}

static const Expr *parse_power(Parser *parser, Token name) {
    WrittenCall call = {name};
    if (parse_arguments(parser, &call) && call.count != 2)
        lexer_fail(&parser->lexer, name.start, "pow() takes a base and an exponent");
    return parser->lexer.failed ? NULL
                                : apply_symbol(parser, name.start, OP_POW, false,
                                               call.arguments[0].value, call.arguments[1].value);
}

static bool is_builtin(Token name) {
    FOR_EACH_OVERLOAD (op, op_named(name.start, name.length))
        if (op_takes_spelling((OpId)op, SPELL_BUILTIN, false))
            return true;
    return false;
}

const Expr *parse_builtin(Parser *parser, Token name) {
    Lexer *lexer = &parser->lexer;
    if (refuse_keyword(parser, name))
        return NULL;
    if (!token_is(lexer->token, "(")) {
        // PyTorch takes Python's types for dtypes.
        if (token_is(name, "float") || token_is(name, "int") || token_is(name, "bool"))
            return expr_dtype(parser->arena, token_is(name, "float") ? DTYPE_FLOAT64
                                             : token_is(name, "int") ? DTYPE_INT64
                                                                     : DTYPE_BOOL);
        return lexer_fail_unknown(lexer, name, "name", parser->program->names,
                                  parser->program->variable_count);
    }
    if (token_is(name, "float") && lexer_peek(lexer).kind == TOKEN_STRING)
        return parse_special_float(parser);
    if (token_is(name, "tuple") || token_is(name, "list"))
        return parse_conversion(parser, name);
    if (token_is(name, "slice"))
        return parse_slice(parser, name);
    if (token_is(name, "pow"))
        return parse_power(parser, name);
    return is_builtin(name) ? parse_call(parser, name, SPELL_BUILTIN, NULL)
                            : lexer_fail(lexer, name.start, "the language has no function '%.40s'",
                                         token_text(parser->arena, name));
}
