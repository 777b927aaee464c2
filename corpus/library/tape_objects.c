// Follows tensor objects: which are views of which, and what a write does to their histories.
#include "corpus/library/calls.h"
#include "corpus/library/expand.h"
#include "corpus/library/tape_state.h"

// A map from pointers, as a tree over the bits of their hashes. An insertion changes one pointer,
// so it is cheap to take back.
struct Entry {
    const void *key;
    void *value;
    Entry *children[2];
};

static Entry *entry_for(Tape *tape, Entry **place, const void *key) {
    uint64_t hash = (uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15U;
    for (; *place && (*place)->key != key; hash <<= 1)
        place = &(*place)->children[hash >> 63];
    if (!*place) {
        tape_will_change(tape, place, sizeof(Entry *));
        *place = ARENA_NEW(tape->owner.host->arena, Entry);
        (*place)->key = key;
    }
    return *place;
}

Tape *tape_new(TapeOwner owner) {
    Tape *tape = ARENA_NEW(owner.host->arena, Tape);
    tape->owner = owner;
    return tape;
}

Host *tape_host(const Tape *tape) {
    return tape->owner.host;
}

void tape_begin_statement(Tape *tape) {
    tape->composites = tape->kernels = tape->pauses = 0;
    tape->deriving = false;
}

void tape_will_change(Tape *tape, void *place, size_t size) {
    if (tape->owner.judge)
        tape->owner.judge->will_change(tape->owner.host, place, size);
}

void tape_give_up(Tape *tape, const char *message) {
    tape->owner.give_up(tape->owner.host, message);
    bug("a host goes on after giving up");
}

void tape_refuse(Tape *tape, bool is_sure, const char *message) {
    Host *host = tape->owner.host;
    if (is_sure && tape->owner.judge)
        host_reject(host, "%s", message);
    tape_give_up(tape, arena_printf(host->arena, "PyTorch may object that %s", message));
}

Datum tape_shape(Tape *tape, Datum tensor) {
    return host_apply(tape->owner.host, OP_SHAPE, SPELL_SYMBOL, false, DATA(tensor));
}

// Looking a name up among all functions is slow, and the tape calls a few of them very often.
static Routine *function_named(const char *name) {
    static Routine *known[32];
    int i = 0;
    while (known[i] && !word_is(known[i]->name, name))
        i++;
    if (i == COUNT_OF(known) - 1 || (!known[i] && !(known[i] = library_function(name, NULL))))
        bug("the tape cannot call %s", name);
    return known[i];
}

Datum tape_call(Tape *tape, const char *name, const Datum *arguments) {
    return expand_routine(tape->owner.host, function_named(name), arguments);
}

Stored *tape_stored(Tape *tape, Datum tensor) {
    if (!tape->owner.judge)
        return NULL;
    Entry *entry = entry_for(tape, &tape->storages, tape->owner.judge->storage_of(tensor));
    if (!entry->value) {
        Stored *stored = entry->value = ARENA_NEW(tape->owner.host->arena, Stored);
        stored->family = ARENA_NEW(tape->owner.host->arena, Family);
    }
    return entry->value;
}

static int version_of(Tape *tape, Datum tensor) {
    const Stored *stored = tape_stored(tape, tensor);
    return stored ? stored->version : 0;
}

static void bind(Tape *tape, Datum tensor, Tracked *tracked) {
    Entry *entry = entry_for(tape, &tape->objects, tensor.handle);
    TAPE_WILL_CHANGE(tape, entry->value);
    entry->value = tracked;
}

static Tracked *track(Tape *tape, Datum tensor) {
    Tracked *tracked = ARENA_NEW(tape->owner.host->arena, Tracked);
    tracked->number = tape->tracked_count++;
    bind(tape, tensor, tracked);
    return tracked;
}

Tracked *tape_track_base(Tape *tape, Datum tensor, Family *family) {
    Tracked *tracked = track(tape, tensor);
    tracked->base = tracked;
    tracked->shape = datum_none();
    tracked->family = family ? family : ARENA_NEW(tape->owner.host->arena, Family);
    tracked->changes_seen = tracked->family->changes;
    return tracked;
}

Tracked *tape_tracked(Tape *tape, Datum tensor) {
    Tracked *tracked = entry_for(tape, &tape->objects, tensor.handle)->value;
    if (tracked)
        return tracked;
    const Stored *stored = tape_stored(tape, tensor);
    tracked = tape_track_base(tape, tensor, stored ? stored->family : NULL);
    tracked->changes_seen = 0;
    return tracked;
}

Tracked *tape_parent(Tape *tape, Datum tensor) {
    Tracked *parent = tape_tracked(tape, tensor);
    if (parent->base->shape.type == TYPE_NONE) {
        TAPE_WILL_CHANGE(tape, parent->shape);
        parent->shape = tape_shape(tape, tensor);
    }
    return parent;
}

Tracked *tape_track_view(Tape *tape, Datum view, const Tracked *parent, const Expr *step,
                         const Datum *arguments) {
    Tracked *tracked = track(tape, view);
    tracked->base = parent->base;
    tracked->generation = parent->base->generation;
    tracked->parent = parent;
    tracked->step = *step;
    tracked->step_arguments = arguments;
    tracked->version = version_of(tape, view);
    tracked->is_one_of_several = parent->is_one_of_several;
    return tracked;
}

History *tape_add_history(Tape *tape, const char *name, DType dtype, int edge_count) {
    Arena *arena = tape->owner.host->arena;
    History *history = ARENA_NEW(arena, History);
    *history = (History){tape->newest, tape->newest ? tape->newest->number + 1 : 0, dtype, name,
                         edge_count,   ARENA_ARRAY(arena, Edge, edge_count)};
    tape_will_change(tape, &tape->newest, sizeof(History *));
    return tape->newest = history;
}

Edge tape_edge(Tape *tape, History *source, const char *derivative, Datum argument) {
    Datum *arguments = ARENA_ARRAY(tape->owner.host->arena, Datum, 3);
    arguments[1] = argument;
    return (Edge){source, function_named(derivative), arguments, datum_none()};
}

// Where each element of a view lies in its base, counted in row-major order.
static Datum positions_in_base(Tape *tape, const Tracked *view) {
    if (!view->parent)
        return tape_call(tape, "flat_positions", &view->shape);
    OpId op = view->step.op == OP_VIEW ? OP_RESHAPE : view->step.op;
    if (word_is(OPS[op].name, "as_strided"))
        tape_give_up(tape, "a gradient meets both as_strided and a write");
    Datum arguments[MAX_PARAMS];
    memcpy(arguments, view->step_arguments, sizeof(Datum) * (size_t)OPS[op].param_count);
    arguments[0] = positions_in_base(tape, view->parent);
    tape->pauses++;
    Datum positions = host_apply(tape->owner.host, op, view->step.spelling, false, arguments);
    tape->pauses--;
    return positions;
}

// The view's elements have been written since its history was made.
static void renew_history(Tape *tape, Tracked *view, DType dtype) {
    Edge edge = tape_edge(tape, view->base->history, "added_at", positions_in_base(tape, view));
    edge.arguments[2] = view->base->shape;
    TAPE_WILL_CHANGE(tape, *view);
    view->generation = view->base->generation;
    view->history = tape_add_history(tape, "a view", dtype, 1);
    view->history->edges[0] = edge;
}

History *tape_history(Tape *tape, Datum tensor) {
    if (!datum_is_float_tensor(tensor))
        return NULL;
    Tracked *tracked = tape_tracked(tape, tensor), *base = tracked->base;
    if (base->changes_seen != base->family->changes)
        tape_give_up(tape, "whether a tensor needs a gradient depends on whether it is a view of "
                           "another, whose history has changed");
    if (tracked->is_one_of_several && base->history && tracked->version != version_of(tape, tensor))
        tape_refuse(tape, false, "one of several views is used after a write to their base");
    if (tracked->generation != base->generation)
        renew_history(tape, tracked, tensor.dtype);
    return tracked->history;
}

bool tape_needs_gradient(Tape *tape, Datum tensor) {
    return tape_history(tape, tensor) != NULL;
}

void tape_check_write(Tape *tape, Datum target, bool is_sure) {
    const Tracked *tracked = tape_tracked(tape, target);
    if (tracked->base->family->has_leaf)
        tape_refuse(tape, is_sure && tracked->base->is_leaf,
                    "a leaf that requires a gradient, or a view of one, is written in place");
    if (tracked->is_one_of_several)
        tape_refuse(tape, false, "one of several views is written in place");
}

static void count_change(Tape *tape, Tracked *base) {
    TAPE_WILL_CHANGE(tape, *base->family);
    TAPE_WILL_CHANGE(tape, *base);
    base->changes_seen = ++base->family->changes;
}

void tape_rewrite_history(Tape *tape, Datum target, History *history) {
    Tracked *tracked = tape_tracked(tape, target), *base = tracked->base;
    if (tracked != base) {
        Datum positions = positions_in_base(tape, tracked);
        History *whole = tape_add_history(tape, "a write", target.dtype, base->history ? 2 : 1);
        whole->edges[0] = tape_edge(tape, history, "taken_at", positions);
        if (base->history)
            whole->edges[1] = tape_edge(tape, base->history, "zeroed_at", positions);
        history = whole;
    }
    count_change(tape, base);
    base->history = history;
    base->generation++;
}

void tape_note_alias(Tape *tape, Datum original, Datum alias) {
    bind(tape, alias, tape_tracked(tape, original));
}

void tape_note_copy(Tape *tape, Datum original, Datum copy) {
    History *source = tape->pauses ? NULL : tape_history(tape, original);
    if (!source)
        return;
    History *history = tape_add_history(tape, "a copy", copy.dtype, 1);
    history->edges[0] = tape_edge(tape, source, "backward_clone", datum_none());
    tape_track_base(tape, copy, NULL)->history = history;
}

void tape_note_write(Tape *tape, Datum target) {
    Stored *stored = tape_stored(tape, target);
    if (!stored)
        return;
    if (stored->is_frozen)
        tape_give_up(tape, "a write goes to a gradient or to grad_outputs, whose elements PyTorch "
                           "may share");
    TAPE_WILL_CHANGE(tape, stored->version);
    stored->version++;
    TAPE_WILL_CHANGE(tape, tape->writes);
    tape->writes += !tape->kernels && !tape->deriving;
}

void tape_freeze(Tape *tape, Datum tensor) {
    Stored *stored = tape_stored(tape, tensor);
    if (!stored)
        return;
    TAPE_WILL_CHANGE(tape, stored->is_frozen);
    stored->is_frozen = true;
}

void tape_detach(Tape *tape, Datum tensor, bool counts_writes) {
    tape_track_base(tape, tensor, NULL)->is_surely_base = true;
    Stored *stored = counts_writes ? NULL : tape_stored(tape, tensor);
    if (!stored)
        return;
    TAPE_WILL_CHANGE(tape, stored->is_unsure);
    stored->is_unsure = true;
}

// The views that the object has already do not follow it.
static Tracked *start_anew(Tape *tape, Datum tensor) {
    const Tracked *old = tape_tracked(tape, tensor);
    Tracked *tracked = tape_track_base(tape, tensor, old->base->family);
    tracked->is_surely_base = old->is_surely_base;
    count_change(tape, tracked);
    return tracked;
}

void tape_detach_in_place(Tape *tape, Datum tensor) {
    const Tracked *tracked = tape_tracked(tape, tensor);
    if (tape->owner.judge && !tracked->is_surely_base)
        tape_refuse(tape, false, "a view is detached in place");
    if (tape_history(tape, tensor))
        start_anew(tape, tensor);
}

void tape_set_requires_grad(Tape *tape, Datum tensor, bool requires) {
    bool required = tape_needs_gradient(tape, tensor);
    if (required == requires)
        return;
    if (required && !tape_tracked(tape, tensor)->is_leaf)
        tape_refuse(tape, !tape_tracked(tape, tensor)->base->family->has_leaf,
                    "only a leaf can stop requiring a gradient");
    Tracked *tracked = start_anew(tape, tensor);
    if (!requires)
        return;
    tracked->is_leaf = tracked->family->has_leaf = true;
    tracked->history = tape_add_history(tape, "a leaf", tensor.dtype, 0);
}
