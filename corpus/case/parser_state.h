// What the parser's files share: parser.c reads declarations and statements, parse_expr.c reads
// expressions, parse_tuple.c takes tuples apart, and bind_call.c matches arguments to the table.
// A function that returns an Expr returns NULL once it has reported an error.
#ifndef EDGEWISE_PARSER_STATE_H
#define EDGEWISE_PARSER_STATE_H

#include "corpus/case/lexer.h"
#include "corpus/case/name_table.h"
#include "corpus/case/program.h"

// What the parser knows of a variable.
typedef struct {
    Type type;
    const Expr *value; // with other names for it looked through; NULL for an input
    bool constant;
} Binding;

typedef struct {
    Arena *arena;
    Lexer lexer;
    Program *program;
    NameTable scope; // name to its latest variable
    int binding_count;
    Binding *bindings;      // by variable
    int open_prefixes;      // unary operators and powers that wait for their operand
    const Expr *last_tuple; // `x[(0, 1)]` is not `x[[0, 1]]`

} Parser;

typedef struct {
    const Expr *value;
    const char *place;
    Token keyword; // TOKEN_END if positional
} Argument;

// A call as written. A method's object is `self`, and not among the arguments.
typedef struct {
    Token name;
    Spelling spelling;
    const Expr *self;
    int count;
    Argument *arguments;
} WrittenCall;

const Expr *parse_expression(Parser *parser);
bool parse_dtype(Parser *parser, Token name, DType *dtype);
// `a SYMBOL b`, with `right` NULL for a unary operator.
const Expr *apply_symbol(Parser *parser, const char *place, OpId op, bool in_place,
                         const Expr *left, const Expr *right);

// Of the first item, for a list that is written out.
Type list_item_type(const Parser *parser, const Expr *list);
// -1 if only a run tells.
int list_length(const Parser *parser, const Expr *list);
const Expr *pick_item(Parser *parser, const char *place, const Expr *list, const Expr *position);
const Expr *pick_field(Parser *parser, Token name, const Expr *list);
// An expression for each name of `a, b = list`.
const Expr **unpack_items(Parser *parser, const char *place, const Expr *list, int count);

// Reports an unknown name, so that this is said before anything about the arguments.
bool check_call_name(Parser *parser, const WrittenCall *call);
const Expr *bind_call(Parser *parser, const WrittenCall *call);
// Checks an argument against a kind of parameter, and puts it in its normal form.
const Expr *bind_argument(Parser *parser, const char *place, const char *role, ParamKind kind,
                          const Expr *value);
// expr_call, within the limit on nesting.
const Expr *make_call(Parser *parser, const char *place, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments);
bool is_constant(const Parser *parser, const Expr *expr);
const Expr *look_through_name(const Parser *parser, const Expr *expr);

#endif
