// The tree of a function of the library. Unlike a program's, it has no types: those come with the
// arguments of each call.
#ifndef EDGEWISE_LIBRARY_SYNTAX_H
#define EDGEWISE_LIBRARY_SYNTAX_H

#include "corpus/library/builtins.h"
#include "corpus/library/routines.h"

// The comments give the children.
typedef enum {
    SYNTAX_LITERAL,
    SYNTAX_LOCAL,
    SYNTAX_LIST,          // items
    SYNTAX_STAR,          // a list, whose items stand in its place
    SYNTAX_COMPREHENSION, // item, target, list, and a condition or NULL
    SYNTAX_SLICE,         // start, stop, step
    SYNTAX_SUBSCRIPT,     // object, the list of what is in the brackets
    SYNTAX_SYMBOL,        // one operand or two
    SYNTAX_OPERATOR,      // arguments
    SYNTAX_MATH,          // arguments
    SYNTAX_FUNCTION,      // arguments
    SYNTAX_BUILTIN,       // arguments
    SYNTAX_KEYWORD,       // value
    SYNTAX_CONDITIONAL,   // condition, then, else
    SYNTAX_AND,
    SYNTAX_OR,
    SYNTAX_NOT,

    SYNTAX_BLOCK,  // statements
    SYNTAX_ASSIGN, // target, value
    SYNTAX_IF,     // condition, block, and a statement or NULL
    SYNTAX_FOR,    // target, list, block
    SYNTAX_RETURN, // value
    SYNTAX_ASSERT, // condition, message
} SyntaxKind;

typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    int count;
    const Syntax **children;
    union {
        Datum literal;
        int local;
        const char *keyword;
        Routine *routine;
        const Builtin *builtin;
        struct {
            OpId op; // the first row of its name
            Spelling spelling;
            bool in_place;
        };
    };
};

enum { MOST_LOCALS = 64 };

struct Parsed {
    int param_count, local_count; // the parameters are the first locals
    const char *names[MOST_LOCALS];
    const Syntax *defaults[MAX_PARAMS]; // NULL where there is none
    const Syntax *body;
};

// For parse_body.c: the parser of expressions.
typedef struct {
    Routine *routine;
    Parsed *parsed;
    LibraryLine line;
} BodyParser;

const Syntax *syntax_expression(BodyParser *parser);
// An expression, or a list of several with commas between them.
const Syntax *syntax_expressions(BodyParser *parser);
// The names before `in`.
const Syntax *syntax_loop_target(BodyParser *parser);
const Syntax *syntax_local(BodyParser *parser, Token name);
// Copies the children.
Syntax *syntax_node(SyntaxKind kind, const Syntax *const *children, int count);

#define SYNTAX_NODE(kind, ...)                                                                     \
    syntax_node(SYNTAX_##kind, (const Syntax *[]){__VA_ARGS__},                                    \
                COUNT_OF(((const Syntax *[]){__VA_ARGS__})))

#endif
