// Automatic differentiation for any host: docs/gradients.md. The host tells the tape of every call
// that it makes. The tape keeps what autograd would, and later walks back through it, computing
// with the derivatives of corpus/operators/ on that same host.
#ifndef EDGEWISE_LIBRARY_TAPE_H
#define EDGEWISE_LIBRARY_TAPE_H

#include "corpus/library/datum.h"

typedef struct Tape Tape;
typedef struct TapedCall TapedCall;

typedef enum { HOLDS_FINITE, HOLDS_INFINITY, HOLDS_NAN } Holds;

// What only a host that decides whether a program is valid has to provide.
typedef struct {
    // The same for all tensors of which a write to one may reach another.
    const void *(*storage_of)(Datum tensor);
    // Whether reshape or contiguous may have given a view of `source`, although `result` is a copy.
    bool (*may_be_view)(Datum source);
    Holds (*worst_element)(Host *host, Datum tensor);
    void (*will_change)(Host *host, void *place, size_t size);
    // For a call that is valid, but is not to be generated.
    void (*tolerate)(Host *host);
} TapeJudge;

typedef struct {
    Host *host; // lives as long as the tape
    bool (*shares_storage)(Datum a, Datum b);
    void (*give_up)(Host *host, const char *message); // does not return
    const TapeJudge *judge;                           // or NULL
} TapeOwner;

Tape *tape_new(TapeOwner owner);
Host *tape_host(const Tape *tape);
// Forgets the calls that were under way when the last statement was stopped.
void tape_begin_statement(Tape *tape);

// Call these around each call of an operator, also in a body. `result` is the whole of a tuple.
TapedCall *tape_before(Tape *tape, const Expr *call, const Datum *arguments);
void tape_after(TapedCall *taped, Datum result);

// For what a host does without an operator: it makes another handle for the same object, makes a
// tensor of its own with the same values, or stores to a tensor what that holds already.
void tape_note_alias(Tape *tape, Datum original, Datum alias);
void tape_note_copy(Tape *tape, Datum original, Datum copy);
void tape_note_write(Tape *tape, Datum target);

bool tape_needs_gradient(Tape *tape, Datum tensor);
// Of a new object. One that `counts_writes` shares its source's version counter.
void tape_detach(Tape *tape, Datum tensor, bool counts_writes);
void tape_detach_in_place(Tape *tape, Datum tensor);
void tape_set_requires_grad(Tape *tape, Datum tensor, bool requires);

typedef struct {
    Datum outputs, seeds, inputs; // lists of tensors
    bool create_graph, allow_unused;
} Backward;

// From the arguments of the hosted function `walk_back`.
Backward backward_of(Host *host, const Datum *arguments);
// A judge calls this once before each gradient. It gives up after an earlier one whose seeds
// required a gradient, since PyTorch may have given such a seed as a result.
void tape_check_seeds(Tape *tape, const Backward *request);
// A list with the gradient of each input, or None where the outputs do not depend on it.
Datum tape_backward(Tape *tape, const Backward *request);
// Frees what the last backward pass went through, as PyTorch does without `retain_graph`.
void tape_free_graph(Tape *tape);
// PyTorch may share the elements of this tensor with a gradient, so a write to it gives up.
void tape_freeze(Tape *tape, Datum tensor);

#endif
