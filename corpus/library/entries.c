#include "corpus/library/entries.h"

#include "corpus/case/limits.h"

static const char *const KINDS[PARAM_KIND_COUNT] = {
    [PARAM_TENSOR] = "Tensor",     [PARAM_TENSORS] = "Tensors",
    [PARAM_OPERAND] = "Operand",   [PARAM_SCALAR] = "Scalar",
    [PARAM_SCALARS] = "Scalars",   [PARAM_INT] = "Int",
    [PARAM_SIZES] = "Sizes",       [PARAM_CONSTANT] = "Constant",
    [PARAM_DIMS] = "Dims",         [PARAM_FLAG] = "Flag",
    [PARAM_SWITCH] = "Switch",     [PARAM_FALSE] = "False",
    [PARAM_INPLACE] = "Inplace",   [PARAM_DTYPE] = "DType",
    [PARAM_WORD] = "Word",         [PARAM_DATA] = "Data",
    [PARAM_INDICES] = "Indices",   [PARAM_OPEN_SIZES] = "SizesOrNone",
    [PARAM_OPERANDS] = "Operands",
};

static const char *const RETURNS[] = {
    [RETURNS_TENSOR] = "Tensor", [RETURNS_PAIR] = "Pair", [RETURNS_TENSORS] = "Tensors",
    [RETURNS_SIZES] = "Sizes",   [RETURNS_INT] = "Int",   [RETURNS_FLOAT] = "Float",
    [RETURNS_NUMBER] = "Number", [RETURNS_BOOL] = "Bool", [RETURNS_DTYPE] = "DType",
};

static const char *const TAKES[] = {
    [TAKES_ALL] = "all",           [TAKES_NUMBERS] = "numbers", [TAKES_FLOATS] = "floats",
    [TAKES_INTEGERS] = "integers", [TAKES_BITS] = "bits",
};

static const struct {
    const char *name;
    unsigned forms;
} FORMS[] = {
    {"in_place", FORM_IN_PLACE},
    {"torch_", FORM_IN_PLACE_FUNCTION},
    {"F_", FORM_IN_PLACE_FUNCTIONAL},
    {"always_writes", FORM_ALWAYS_WRITES},
    {"spreads", FORM_SPREADS},
    {"views", FORM_VIEWS},
    {"loose_layout", FORM_LOOSE_LAYOUT},
    {"mutates", FORM_MUTATES},
    {"data_sized", FORM_DATA_SIZED},
    {"constant", FORM_CONSTANT},
    {"listed", FORM_LISTED},
    {"checks", FORM_CHECKS},
};

static int take_one_of(Lexer *lexer, const char *const *names, int count, const char *what) {
    for (int i = 0; i < count; i++)
        if (names[i] && lexer_accept(lexer, names[i]))
            return i;
    lexer_fail_expected(lexer, what);
    return 0;
}

static int take_number(Lexer *lexer) {
    if (lexer->token.kind != TOKEN_INT)
        lexer_fail_expected(lexer, "a number");
    return (int)lexer_take(lexer).magnitude;
}

static bool take_form(Lexer *lexer, OpInfo *row) {
    unsigned forms = 0;
    for (int spelling = 0; !forms && spelling < SPELLING_COUNT; spelling++)
        forms = (unsigned)lexer_accept(lexer, SPELLINGS[spelling].name) << spelling;
    for (int i = 0; !forms && i < COUNT_OF(FORMS); i++)
        forms = lexer_accept(lexer, FORMS[i].name) ? FORMS[i].forms : 0;
    row->forms |= forms;
    return forms;
}

static void take_ranks(Lexer *lexer, Recipe *recipe) {
    bool range = lexer_accept(lexer, "(");
    recipe->least_rank = recipe->most_rank = take_number(lexer);
    if (range && lexer_expect(lexer, ",")) {
        recipe->most_rank = take_number(lexer);
        lexer_expect(lexer, ")");
    }
}

static void take_setting(Lexer *lexer, const Routine *routine, Recipe *recipe) {
    Token key = lexer_take(lexer);
    lexer_expect(lexer, "=");
    if (token_is(key, "weight"))
        recipe->weight = take_number(lexer);
    else if (token_is(key, "takes"))
        recipe->takes = (Takes)take_one_of(lexer, TAKES, COUNT_OF(TAKES), "a class of dtypes");
    else if (token_is(key, "rank"))
        take_ranks(lexer, recipe);
    else if (token_is(key, "draw"))
        recipe->routine =
            library_function(token_text(lexer->arena, lexer_take(lexer)), routine->file);
    else
        lexer_fail(lexer, key.start, "unknown form or setting");
    if (token_is(key, "draw") && !recipe->routine)
        lexer_fail(lexer, key.start, "no function has that name");
}

static void read_decorator(const Routine *routine, OpInfo *row) {
    LibraryLine line;
    library_read_line(routine->decorator, &line);
    Lexer *lexer = &line.lexer;
    lexer_expect(lexer, "@");
    row->group = (OpGroup)take_one_of(lexer, GROUP_NAMES, GROUP_COUNT, "a group");
    row->recipe = (Recipe){row->group == GROUP_SCALAR ? 0 : 2, .most_rank = MAX_RANK};
    lexer_expect(lexer, "(");
    do
        if (!take_form(lexer, row))
            take_setting(lexer, routine, &row->recipe);
    while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ")");
    library_check_line(routine, &line);
}

static void take_choices(Lexer *lexer, Param *param) {
    const char **choices = NULL;
    int count = 0;
    do {
        Token word = lexer_take(lexer);
        ARENA_PUSH(lexer->arena, choices, count,
                   arena_string(lexer->arena, word.start + 1, word.length - 2));
    } while (lexer_accept(lexer, ",") && lexer->token.kind == TOKEN_STRING);
    ARENA_PUSH(lexer->arena, choices, count, NULL);
    lexer_expect(lexer, ")");
    param->kind = PARAM_WORD;
    param->choices = choices;
}

static void take_kind(Lexer *lexer, Param *param) {
    param->takes_bare = lexer_accept(lexer, "OneOrMore") && lexer_expect(lexer, "[");
    if (lexer_accept(lexer, "(") && lexer->token.kind == TOKEN_STRING)
        take_choices(lexer, param);
    else
        param->kind = (ParamKind)take_one_of(lexer, KINDS, PARAM_KIND_COUNT, "a kind of parameter");
    if (param->takes_bare)
        lexer_expect(lexer, "]");
    param->takes_none = lexer_accept(lexer, "|") && lexer_expect(lexer, "None");
}

// The body's parser reads the default.
static void skip_default(Lexer *lexer) {
    for (int depth = 0; lexer->token.kind != TOKEN_END; lexer_take(lexer)) {
        depth += token_is(lexer->token, "(") - token_is(lexer->token, ")");
        if (depth < 0 || (depth == 0 && token_is(lexer->token, ",")))
            return;
    }
}

static void take_params(Lexer *lexer, OpInfo *row) {
    bool keyword_only = false;
    do {
        Param param = {.keyword_only = keyword_only, .variadic = lexer_accept(lexer, "*")};
        keyword_only |= param.variadic;
        if (token_is(lexer->token, ","))
            continue;
        if (row->param_count == MAX_PARAMS)
            bug("%s has more than %d parameters", row->name, MAX_PARAMS);
        param.name = token_text(lexer->arena, lexer_take(lexer));
        lexer_expect(lexer, ":");
        take_kind(lexer, &param);
        param.optional = lexer_accept(lexer, "=");
        skip_default(lexer);
        row->forms |= param.kind == PARAM_INPLACE ? FORM_IN_PLACE_ARGUMENT : 0;
        row->params[row->param_count++] = param;
    } while (lexer_accept(lexer, ","));
}

static void take_returns(Lexer *lexer, OpInfo *row) {
    lexer_expect(lexer, ">");
    row->returns = (Returns)take_one_of(lexer, RETURNS, COUNT_OF(RETURNS), "a kind of result");
    row->result_count = row->returns == RETURNS_PAIR ? 2 : 0;
    if (lexer_accept(lexer, "[")) {
        row->result_count = take_number(lexer);
        lexer_expect(lexer, "]");
    }
}

static void read_signature(const Routine *routine, OpInfo *row) {
    LibraryLine line;
    library_read_line(routine->text + strlen("def ") + strlen(routine->name), &line);
    Lexer *lexer = &line.lexer;
    lexer_expect(lexer, "(");
    take_params(lexer, row);
    lexer_expect(lexer, ")");
    if (lexer_accept(lexer, "-"))
        take_returns(lexer, row);
    lexer_expect(lexer, ":");
    library_check_line(routine, &line);
}

int entries_read(OpInfo *rows, int room) {
    int routine_count, filled = 0;
    Routine *routines = library_routines(&routine_count);
    for (Routine *routine = routines; routine < routines + routine_count; routine++) {
        if (!routine->decorator)
            continue;
        if (filled == room)
            bug("there are more operators than MAX_OPS");
        OpInfo *row = &rows[filled++];
        *row = (OpInfo){routine->name, .body = routine};
        read_decorator(routine, row);
        read_signature(routine, row);
    }
    return filled;
}
