// Carries the statements of an existing case into a builder, one at a time. An input comes along
// when it is first used. A statement that no longer holds is drawn anew, or left out.
#ifndef EDGEWISE_MUTATE_GRAFT_H
#define EDGEWISE_MUTATE_GRAFT_H

#include "generators/generate/builder.h"

// Statements that use a variable beyond these are left out.
enum { MOST_GRAFTED_VARIABLES = 192 };

typedef struct {
    Builder *builder;
    Program program; // flat
    Tensor **data;   // by input, a tensor for each run of the builder
    // By variable of `program`: the builder's variable that stands for it, or NULL.
    const Expr *bound[MOST_GRAFTED_VARIABLES];
    int borrowing; // how often, in percent, a tensor of the builder stands in for an input
} Graft;

// The program's inputs and `data` are copies that may be edited; elements are shared.
Graft *graft_start(Builder *builder, const Case *subject);

// Removes the statements that nothing needs. Only before any is carried over.
void graft_drop_unused(Graft *graft);

// These two are for use within an attempt, and may abandon. The first gives the statement's value
// in the builder's variables, or NULL if the statement has come along with an earlier one.
const Expr *graft_value(Graft *graft, int position);
void graft_carry(Graft *graft, int position, const Expr *value);

// Changes a statement that is already in the builder's variables. May abandon.
typedef const Expr *GraftEdit(Builder *builder, const Expr *value);

// Adds the statement, after `edit` if that is not NULL. False if it had to be taken back.
bool graft_statement(Graft *graft, int position, GraftEdit *edit);
// Adds a new call of `op` in the statement's place, if possible on the same operand.
bool graft_redrawn(Graft *graft, int position, OpId op);
// Adds nothing: the statement's readers get its operand.
void graft_bypass(Graft *graft, int position);
// The statements from `first` to before `end`, each by the first of these three that works.
void graft_range(Graft *graft, int first, int end);

// From now on the newest tensor of the builder stands in for one that it was computed from.
void graft_divert(Graft *graft);
// Makes the builder return what the case returned.
void graft_keep_outputs(Graft *graft);
// Keeps it from returning what the case left unused, such as the second item of a pair.
void graft_spare_unused(Graft *graft);

// The most elements that an input has in any run.
int64_t case_largest_input(const Case *subject);

#endif
