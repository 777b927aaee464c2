// The rules that every write in place keeps.
#ifndef EDGEWISE_WRITE_H
#define EDGEWISE_WRITE_H

#include "oracles/interpreter/call.h"

// Refuses a constant, and gives up on a view that is expanded or overlaps itself.
void write_check_target(Machine *machine, const View *target);
// Gives up if `source` shares elements with `target`; with `same_allowed`, unless it is the very
// same view.
void write_check_source(Machine *machine, const View *target, const View *source,
                        bool same_allowed);
// target.copy_(source): checks both, broadcasts and casts.
void write_copy(Machine *machine, View *target, const View *source);

// The in-place form of an operator, from the evaluator of its plain form.
View *write_in_place(Call *call, Evaluator *evaluate);

// Collects the writes of one scatter or indexed store, by position in the target's storage.
typedef struct ScatterEntry ScatterEntry;
typedef struct {
    View *target;
    bool accumulate;
    int64_t count;
    ScatterEntry *entries;
    OpId combination; // how it accumulates: by add, unless this is set to mul, minimum or maximum
} Scatter;

Scatter scatter_start(Machine *machine, View *target, bool accumulate, int64_t count);
void scatter_add(Scatter *scatter, int64_t at, Element element);
// Gives up on two different writes to one element, unless they accumulate.
void scatter_finish(Machine *machine, Scatter *scatter);

#endif
