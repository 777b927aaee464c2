// Inputs that share their memory in a run.
#ifndef EDGEWISE_ALIASES_H
#define EDGEWISE_ALIASES_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"

// What follows a name in an alias that is a view.
#define ALIAS_VIEW_SUFFIX "[...]"

static inline Alias run_alias(const Run *run, int input) {
    return run->aliases ? run->aliases[input] : (Alias){ALIAS_NONE};
}

bool run_has_aliases(const Program *program, const Run *run);
bool case_has_aliases(const Case *subject);
bool runs_alias_alike(const Program *program, const Run *a, const Run *b);
// By input: whether a chain of aliases, of any runs, links it to `input`, as it does that itself.
bool *aliases_linked(Arena *arena, const Case *subject, int input);

// NULL if the two may be one tensor in this run once their data agree; or else why not.
const char *alias_obstacle(const Program *program, const Run *run, int input, int other);

// "x" or "x[...]", and the same as an expression.
const char *alias_text(Arena *arena, const Program *program, Alias alias);
const Expr *alias_expr(Arena *arena, const Program *program, Alias alias);
// For people: a line such as "# in run 2, y is x" for each alias.
const char *aliases_comments(Arena *arena, const Case *subject);

// Runs in a row that alias alike, as a case without aliases: an input that is an alias has become
// a variable, bound by a first statement such as `y = x`. Any backend can be given that.
Case aliases_inlined(Arena *arena, const Case *subject, int first_run);

// Where the result of that case has the final state of an input.
typedef struct {
    bool in_input; // or else among the outputs
    int position;
} InlinedPlace;

// One for each input of the run.
InlinedPlace *aliases_inlined_places(Arena *arena, const Program *program, const Run *run);
// The result of the run, from that of the same run in that case.
RunResult aliases_restored(Arena *arena, const Program *program, const Run *run,
                           const RunResult *inlined);

#endif
