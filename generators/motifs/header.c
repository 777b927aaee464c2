#include "generators/motifs/header.h"

#include "generators/generate/builder.h"

enum { MOST_WEIGHT = 1000, LARGEST_NUMBER = 1 << 16, MOST_TERMS = 16 };

static const struct {
    const char *name;
    DTypeSet dtypes;
} CLASSES[] = {{"float", FLOATS}, {"int", INTEGERS}, {"number", NUMBERS}, {"any", ALL_DTYPES}};

static int64_t parse_number(Lexer *lexer, const char *what, int least, int most) {
    Token token = lexer->token;
    if (token.kind != TOKEN_INT)
        lexer_fail_expected(lexer, what);
    else if (token.magnitude < (uint64_t)least || token.magnitude > (uint64_t)most)
        lexer_fail(lexer, token.start, "%s must be from %d to %d", what, least, most);
    return lexer->failed ? least : (int64_t)lexer_take(lexer).magnitude;
}

bool header_parse_weight(Lexer *lexer, int *weight) {
    if (lexer_expect(lexer, "@") && lexer_expect(lexer, "weight") && lexer_expect(lexer, "("))
        *weight = (int)parse_number(lexer, "a weight", 1, MOST_WEIGHT);
    return lexer_expect(lexer, ")") && lexer_expect_end(lexer);
}

// Takes the comma after an item, and says whether another item follows.
static bool goes_on(Lexer *lexer, const char *closing) {
    return lexer_accept(lexer, ",") && !token_is(lexer->token, closing);
}

typedef struct {
    Lexer *lexer;
    Motif *motif;
    int terms; // in the size under way
} SizeParser;

static const Term *keep(SizeParser *parser, Term term) {
    if (++parser->terms > MOST_TERMS)
        lexer_fail(parser->lexer, parser->lexer->token.start, "this size is too long");
    return arena_copy(parser->lexer->arena, &term, sizeof term);
}

static int parse_size_choices(SizeParser *parser) {
    Lexer *lexer = parser->lexer;
    SizeName size = {0};
    Text name = {lexer->arena};
    lexer_expect(lexer, "(");
    do {
        int64_t choice = parse_number(lexer, "a size", 0, LARGEST_NUMBER);
        ARENA_PUSH(lexer->arena, size.choices, size.choice_count, choice);
        text_printf(&name, "%lld,", (long long)choice);
    } while (goes_on(lexer, ")"));
    lexer_expect(lexer, ")");
    size.name = text_string(&name);
    int position = motif_size_named(lexer->arena, parser->motif, size.name);
    parser->motif->sizes[position] = size;
    return position;
}

static const Term *parse_sum(SizeParser *parser);

static const Term *parse_factor(SizeParser *parser) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "(")) {
        const Term *inner = parse_sum(parser);
        lexer_expect(lexer, ")");
        return inner;
    }
    if (lexer_accept(lexer, "one_of"))
        return keep(parser, (Term){TERM_NAME, parse_size_choices(parser)});
    if (lexer->token.kind != TOKEN_NAME)
        return keep(parser, (Term){TERM_NUMBER, parse_number(lexer, "a size", 0, LARGEST_NUMBER)});
    const char *name = token_text(lexer->arena, lexer_take(lexer));
    return keep(parser, (Term){TERM_NAME, motif_size_named(lexer->arena, parser->motif, name)});
}

static const Term *parse_product(SizeParser *parser) {
    const Term *term = parse_factor(parser);
    while (lexer_accept(parser->lexer, "*"))
        term = keep(parser, (Term){TERM_PRODUCT, .left = term, parse_factor(parser)});
    return term;
}

static const Term *parse_sum(SizeParser *parser) {
    Lexer *lexer = parser->lexer;
    const Term *term = parse_product(parser);
    while (token_is(lexer->token, "+") || token_is(lexer->token, "-")) {
        TermKind kind = token_is(lexer_take(lexer), "+") ? TERM_SUM : TERM_DIFFERENCE;
        term = keep(parser, (Term){kind, .left = term, parse_product(parser)});
    }
    return term;
}

static const Term *parse_size(Lexer *lexer, Motif *motif) {
    return parse_sum(&(SizeParser){lexer, motif});
}

static void parse_shape(Lexer *lexer, Motif *motif, MotifParam *param) {
    lexer_expect(lexer, "[");
    param->has_leading = lexer_accept(lexer, "...");
    bool more = param->has_leading ? goes_on(lexer, "]") : !token_is(lexer->token, "]");
    for (; more && !lexer->failed; more = goes_on(lexer, "]")) {
        if (param->rank == MAX_RANK)
            lexer_fail(lexer, lexer->token.start, "the rank is above the limit of %d", MAX_RANK);
        else if (token_is(lexer->token, "..."))
            lexer_fail(lexer, lexer->token.start, "'...' can stand only at the front");
        else
            param->sizes[param->rank++] = parse_size(lexer, motif);
    }
    lexer_expect(lexer, "]");
}

static DTypeSet parse_dtype_name(Lexer *lexer) {
    if (lexer_accept(lexer, "torch"))
        lexer_expect(lexer, ".");
    if (lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "a dtype, such as float or int64");
    Token token = lexer_take(lexer);
    const char *known[COUNT_OF(CLASSES) + DTYPE_COUNT];
    for (int i = 0; i < COUNT_OF(CLASSES); i++) {
        if (token_is(token, CLASSES[i].name))
            return CLASSES[i].dtypes;
        known[i] = CLASSES[i].name;
    }
    DType dtype;
    if (dtype_parse(token.start, token.length, &dtype))
        return dtype_bit(dtype);
    for (int i = 0; i < DTYPE_COUNT; i++)
        known[COUNT_OF(CLASSES) + i] = DTYPES[i].name;
    lexer_fail_unknown(lexer, token, "dtype", known, COUNT_OF(known));
    return 0;
}

static DTypeSet parse_dtypes(Lexer *lexer) {
    if (!lexer_accept(lexer, "one_of"))
        return parse_dtype_name(lexer);
    DTypeSet dtypes = 0;
    lexer_expect(lexer, "(");
    do
        dtypes |= parse_dtype_name(lexer);
    while (goes_on(lexer, ")"));
    lexer_expect(lexer, ")");
    return dtypes;
}

static bool parse_qualifier(Lexer *lexer, Motif *motif, MotifParam *param) {
    if (lexer_accept(lexer, "const"))
        return param->constant = true;
    if (lexer_accept(lexer, "positive"))
        return param->positive = true;
    if (lexer_accept(lexer, "distinct"))
        return param->distinct = true;
    if (!lexer_accept(lexer, "below") || !lexer_expect(lexer, "("))
        return false;
    param->below = parse_size(lexer, motif);
    return lexer_expect(lexer, ")");
}

static void parse_param(Lexer *lexer, Motif *motif) {
    if (lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "a parameter such as 'x: float[n, 2]'");
    Token name = lexer_take(lexer);
    MotifParam param = {token_text(lexer->arena, name)};
    lexer_expect(lexer, ":");
    while (parse_qualifier(lexer, motif, &param))
        continue;
    param.dtypes = parse_dtypes(lexer);
    parse_shape(lexer, motif, &param);
    if (param.distinct && !param.below)
        lexer_fail(lexer, name.start, "'distinct' is for positions, so it needs 'below(n)'");
    if (param.below && param.dtypes & ~(DTypeSet)INTEGERS)
        lexer_fail(lexer, name.start, "'below' is for positions, so it needs an integer dtype");
    ARENA_PUSH(lexer->arena, motif->params, motif->param_count, param);
}

bool header_parse(Lexer *lexer, Motif *motif) {
    if (!lexer_accept(lexer, "def"))
        lexer_fail_expected(lexer, "a motif such as 'def name(x: float[n]):'");
    if (lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "the motif's name");
    motif->name = token_text(lexer->arena, lexer_take(lexer));
    lexer_expect(lexer, "(");
    for (bool more = !token_is(lexer->token, ")"); more; more = goes_on(lexer, ")"))
        parse_param(lexer, motif);
    return lexer_expect(lexer, ")") && lexer_expect(lexer, ":") && lexer_expect_end(lexer);
}
