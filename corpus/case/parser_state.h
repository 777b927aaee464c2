// What the parser's files share: parser.c reads declarations and statements, parse_assign.c
// assignments, parse_expr.c expressions, parse_module.c dotted names, and parse_tuple.c tuples;
// bind_call.c and bind_aten.c match arguments to the table.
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
    bool is_tuple; // a written list has round brackets
} Binding;

typedef struct {
    Arena *arena;
    Lexer lexer;
    Program *program;
    NameTable scope; // name to its latest variable
    int binding_count;
    Binding *bindings;      // by variable
    int open_prefixes;      // unary operators and powers that wait for their operand
    bool takes_no_item;     // a tensor does not stand for its number
    int progress;           // how many arguments the overload under way has taken
    const Expr *last_tuple; // `x[(0, 1)]` is not `x[[0, 1]]`
    int stored_outputs;     // see Source
} Parser;

typedef struct {
    const Expr *value;
    const char *place;
    Token keyword; // TOKEN_END if positional
    bool starred;  // a list, whose items are the arguments
} Argument;

// A call as written. A method's object is `self`, and not among the arguments.
typedef struct {
    Token name;
    Spelling spelling;
    const Expr *self;
    int count;
    Argument *arguments;
    const char *place; // where the name is not one that the line has
} WrittenCall;

bool check_new_name(Parser *parser, Token name);
// `name` is NULL for a statement that binds nothing.
bool add_statement(Parser *parser, const char *name, const Expr *value);

bool is_assignment(const Parser *parser);
bool parse_assignment(Parser *parser);
// An expression, or several with commas between them.
const Expr *parse_value(Parser *parser);
// Gives the value a statement of its own, under a free name like that one.
const Expr *evaluated_once(Parser *parser, const char *name, const Expr *value);
// A call that writes is made once, under a name, before its items are taken.
const Expr *made_once(Parser *parser, const Expr *list);

const Expr *parse_expression(Parser *parser);
const Expr *parse_name(Parser *parser, Token name);
bool parse_dtype(Parser *parser, Token name, DType *dtype);
// `a SYMBOL b`, with `right` NULL for a unary operator.
const Expr *apply_symbol(Parser *parser, const char *place, OpId op, bool in_place,
                         const Expr *left, const Expr *right);

// Of the first item, for a list that is written out.
Type list_item_type(const Parser *parser, const Expr *list);
// Whether it holds only tensors, or only integers.
bool list_is_alike(const Parser *parser, const Expr *list);
// Its items then mean the same wherever they are printed, whatever names are bound again.
bool list_is_literal(const Expr *list);
// A tuple as it is, or the slices that Python gets by iterating over a tensor.
const Expr *as_tuple(Parser *parser, const char *place, const Expr *value);
// -1 if only a run tells.
int list_length(const Parser *parser, const Expr *list);
const Expr *pick_item(Parser *parser, const char *place, const Expr *list, const Expr *position);
const Expr *pick_field(Parser *parser, Token name, const Expr *list);
// An expression for each name of `a, b = list`.
const Expr **unpack_items(Parser *parser, const char *place, const Expr *list, int count);

// `a + b` of two lists, `list * times` and `list[slice]`.
const Expr *join_lists(Parser *parser, const char *place, const Expr *a, const Expr *b);
const Expr *repeat_list(Parser *parser, const char *place, const Expr *list, const Expr *times);
const Expr *part_of_list(Parser *parser, const char *place, const Expr *list, const Expr *slice);
// The list of these, of which some may be starred.
const Expr *list_of_arguments(Parser *parser, const Argument *arguments, int count);

// parse_module.c: what follows `torch`, `F` or `math`, or the name of one of Python's functions.
const Expr *parse_module(Parser *parser, Token module);
// What stands before a module's usual short name, such as "torch.ops." for `aten`; or NULL.
const char *module_of_alias(Token name);
const Expr *parse_builtin(Parser *parser, Token name);
bool take_attribute(Lexer *lexer, Token *name);
// From the opening bracket.
bool parse_arguments(Parser *parser, WrittenCall *call);
const Expr *parse_call(Parser *parser, Token name, Spelling spelling, const Expr *self);
// Fails, and says so, if the token is one of Python's words for what the language leaves out.
bool refuse_keyword(Parser *parser, Token token);

// Overloads are tried in turn. If none fits, the complaint is that of the one that got furthest.
typedef struct {
    Lexer before;
    int count, best_progress;
    Diagnostic latest, best;
} Attempts;

void attempt_begin(Parser *parser, Attempts *attempts);
// Whether it has succeeded.
bool attempt_end(Parser *parser, Attempts *attempts);
void *attempts_fail(Parser *parser, const Attempts *attempts);

// `overload` is TOKEN_END if none is named.
const Expr *bind_aten(Parser *parser, const WrittenCall *call, Token overload);
// `slots` has what is written for each parameter of the row.
const Expr *bind_slots(Parser *parser, const WrittenCall *call, OpId op, bool in_place,
                       const Argument *slots);
// Whether the argument only says where a tensor lies, as `device='cpu'` does. A backend decides
// that.
bool is_placement(Parser *parser, const char *keyword, const Argument *argument);
void *fail_unknown_operator(Parser *parser, Token name);
// The composite of that name whose first parameter takes `arguments[0]`, written as a symbol.
const Expr *symbol_call(Parser *parser, const char *place, const char *name,
                        const Expr *const *arguments);

WrittenCall call_named(const char *name, const char *place, Spelling spelling, const Expr *self);
// Reports an unknown name, so that this is said before anything about the arguments.
bool check_call_name(Parser *parser, const WrittenCall *call);
const Expr *bind_call(Parser *parser, const WrittenCall *written);
// Checks an argument against a kind of parameter, and puts it in its normal form.
const Expr *bind_argument(Parser *parser, const char *place, const char *role, ParamKind kind,
                          const Expr *value);
// expr_call, within the limit on nesting.
const Expr *make_call(Parser *parser, const char *place, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments);
bool is_constant(const Parser *parser, const Expr *expr);
const Expr *look_through_name(const Parser *parser, const Expr *expr);

#endif
