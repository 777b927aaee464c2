// What the files of the tape share. tape_objects.c follows tensors and their views, tape_calls.c
// records calls, and tape_backward.c walks back through them.
#ifndef EDGEWISE_LIBRARY_TAPE_STATE_H
#define EDGEWISE_LIBRARY_TAPE_STATE_H

#include "corpus/library/routines.h"
#include "corpus/library/tape.h"

// What a judge's tape knows of a storage.
typedef struct Family Family;
typedef struct {
    int version;    // counts the writes
    bool is_unsure; // PyTorch may not count them all, or not for every tensor
    bool is_frozen;
    Family *family; // of its tensors that are older than the tape
} Stored;

// A tensor that PyTorch keeps, or may keep, for the backward pass.
typedef struct {
    const Stored *stored;
    int version;
    bool is_sure;
} Watch;

// One for each call, whatever the number of its results.
typedef struct {
    int watch_count;
    Watch *watches;
    bool keeps, may_keep; // something that a backward pass frees
    bool is_freed, is_composite, is_write;
    bool is_derived;     // made by a backward pass, so that it may keep anything
    int writes;          // the tape's, at that time
    const char *trouble; // why the derivative has no right answer here, or NULL
} Kept;

typedef struct History History;

typedef struct {
    History *source;
    Routine *derivative; // NULL if there is none
    Datum *arguments;    // the first is for the gradient
    Datum shape;         // of the operand; None if the derivative gives that shape
} Edge;

// How a tensor was computed: PyTorch's `grad_fn`. That of a leaf has no edges.
struct History {
    History *earlier;
    int number;
    DType dtype;
    const char *name;
    int edge_count;
    Edge *edges;
    Kept *kept;         // or NULL
    bool may_be_source; // to PyTorch, which then adds up the terms of both in one sum
};

// Tensors of which some may be views of others, in ways that the tape does not follow. Once the
// history of one has changed, that of the others is unknown.
struct Family {
    int changes;
    bool has_leaf;
};

// A tensor object.
typedef struct Tracked Tracked;
struct Tracked {
    int number;
    History *history; // NULL if it needs no gradient
    Tracked *base;    // itself, unless it is a view
    int generation;   // counts the histories of a base; of a view, the one that it has seen

    // Of a view.
    const Tracked *parent;
    Expr step;
    const Datum *step_arguments;
    int version;            // of the storage, when it was made
    bool is_one_of_several; // as from split, which PyTorch allows no write to

    // Of a base.
    Datum shape; // None until it has a view
    Family *family;
    int changes_seen;
    bool is_leaf;
    bool is_surely_base; // in PyTorch too
    bool may_be_twin;    // PyTorch may have one object for this and another
};

typedef struct Entry Entry;
typedef struct Pass Pass;

struct Tape {
    TapeOwner owner;
    Entry *objects, *storages;
    History *newest;
    const Pass *last_pass;
    int tracked_count;
    int writes;            // by the program itself
    bool has_composite;    // in some history
    bool has_second_order; // a backward pass has been recorded
    // A seed required a gradient. PyTorch may have given it, or a view of it, as a result, so a
    // float without a history here may require a gradient there.
    bool may_miss_history;

    // These are 0 between statements.
    int composites; // whose bodies are under way
    int kernels;    // of those, the ones that PyTorch may not compute as their bodies do
    int pauses;
    bool deriving;

    int kernel_start; // the number of the first object that the outermost kernel has made
};

#define TAPE_WILL_CHANGE(tape, place) tape_will_change(tape, &(place), sizeof(place))
void tape_will_change(Tape *tape, void *place, size_t size);
_Noreturn void tape_give_up(Tape *tape, const char *message);
// Rejects the program if PyTorch is sure to, and otherwise gives up.
_Noreturn void tape_refuse(Tape *tape, bool is_sure, const char *message);

// NULL unless the host is a judge.
Stored *tape_stored(Tape *tape, Datum tensor);
Tracked *tape_tracked(Tape *tape, Datum tensor);
// From now on the handle stands for a base without a history. A NULL family is a new one.
Tracked *tape_track_base(Tape *tape, Datum tensor, Family *family);
// `view` is the result of `step`. Take `parent` first, as the step may be in place.
Tracked *tape_parent(Tape *tape, Datum tensor);
Tracked *tape_track_view(Tape *tape, Datum view, const Tracked *parent, const Expr *step,
                         const Datum *arguments);

// NULL if it needs no gradient.
History *tape_history(Tape *tape, Datum tensor);
History *tape_add_history(Tape *tape, const char *name, DType dtype, int edge_count);
// An edge whose derivative is a function of derivatives.ops, with one argument beside the gradient.
Edge tape_edge(Tape *tape, History *source, const char *derivative, Datum argument);
// Before and after a write whose values have a history.
void tape_check_write(Tape *tape, Datum target, bool is_sure);
void tape_rewrite_history(Tape *tape, Datum target, History *history);

Datum tape_shape(Tape *tape, Datum tensor);
// Calls a function of the library.
Datum tape_call(Tape *tape, const char *name, const Datum *arguments);

static inline bool datum_is_float_tensor(Datum datum) {
    return datum.type == TYPE_TENSOR && dtype_is_float(datum.dtype);
}

#endif
