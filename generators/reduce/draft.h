// Walking and editing a case that is under reduction.
#ifndef EDGEWISE_DRAFT_H
#define EDGEWISE_DRAFT_H

#include "corpus/case/case.h"

// A copy whose arrays may be changed; expressions and data are shared.
Case draft_of(Arena *arena, const Case *subject);

// A place in a program.
typedef struct {
    const Expr *expr;
    const Expr *parent; // NULL at the top of a statement or of an output
    ParamKind kind;     // of the nearest argument that holds it; PARAM_TENSOR at the top
    int statement;      // `statement_count` for the return
} Site;

typedef struct {
    int count;
    Site *all; // from the return back to the first statement; a call comes before its arguments
} Sites;

Sites program_sites(Arena *arena, const Program *program);

// The site is the whole of a statement.
bool site_is_statement(const Program *program, const Site *site);
// The variable that the site's value is bound to, or NO_VARIABLE.
int site_variable(const Program *program, const Site *site);

// The variable at the bottom of a chain of calls, such as x in x[1:].add_(y); NULL if there is
// none.
const Expr *expr_base(const Expr *expr);

// The position of the argument that a call works on, and in place writes to.
int call_target(const Expr *call);

const Expr *expr_clone(Arena *arena, const Expr *tensor);
const Expr *expr_with_child(Arena *arena, const Expr *expr, int slot, const Expr *child);
const Expr *list_without(Arena *arena, const Expr *list, int first, int count);

// Gives what should stand at a site, whose `expr` is as it was; `mapped` has the new children.
typedef const Expr *ExprMap(Arena *arena, void *context, const Site *site, const Expr *mapped);

// Maps every expression from statement `first` on, the outputs included.
void draft_map(Arena *arena, Case *draft, int first, ExprMap *map, void *context);
void draft_replace(Arena *arena, Case *draft, const Expr *old, const Expr *replacement);
// `values` has an entry for each variable: what to put for it, or NULL.
const Expr *expr_substitute(Arena *arena, const Expr *expr, const Expr **values);
void draft_substitute(Arena *arena, Case *draft, int first, int variable, const Expr *value);

// These two return the new variable. `values` has a tensor for each run.
const Expr *draft_add_input(Arena *arena, Case *draft, Input input, const Tensor *values);
const Expr *draft_add_variable(Arena *arena, Case *draft);

void draft_insert_statement(Arena *arena, Case *draft, int position, Statement statement);
void draft_remove_input(Case *draft, int input);

// How often each variable is read.
int *program_count_uses(Arena *arena, const Program *program);

// Removes the statements and inputs that nothing needs. Writes always stay.
void draft_prune(Arena *arena, Case *draft);

// Converts the data of one input; or of every input of dtype `from`, and each argument that names
// it.
void draft_retype_input(Arena *arena, Case *draft, int input, DType to);
void draft_retype(Arena *arena, Case *draft, DType from, DType to);

// Fills the inputs with 1, 2, 3 and so on, but for bool ones, and int64 ones other than the
// variable `written`: those may be indices.
void draft_recount(Arena *arena, Case *draft, int written);

double element_value(const Tensor *tensor, int64_t at);
// Stores the nearest value that the dtype has; for bool, whether it is not 0.
void element_set(Tensor *tensor, int64_t at, double value);

// Removes `count` items from an array, and shortens `length`.
void array_remove(void *items, size_t item_size, int *length, int first, int count);

#endif
