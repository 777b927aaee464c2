// A call that the tape is recording, between tape_before and tape_after.
#ifndef EDGEWISE_LIBRARY_TAPED_CALL_H
#define EDGEWISE_LIBRARY_TAPED_CALL_H

#include "corpus/library/derivatives.h"
#include "corpus/library/tape_state.h"

// An operand that needs a gradient.
typedef struct {
    int slot, item;
    Datum tensor, shape;
    History *history;
} Source;

typedef enum {
    WAY_DERIVATIVES,
    WAY_KERNEL, // by its body, although PyTorch may compute it in another way
    WAY_BODY,   // by its body, which is what PyTorch does
} Way;

struct TapedCall {
    Tape *tape;
    Expr call;
    Way way;
    Datum values[RESULT_SLOT + 1], copies[RESULT_SLOT + 1], shapes[RESULT_SLOT + 1];
    unsigned copied, measured; // a bit for each slot
    int source_count;
    Source *sources;
    Kept *kept;
    int target; // the slot of the tensor whose elements the call writes, or -1
    const Tracked *parent;
    int first_number; // of the objects that the call makes
    Datum computed;   // of a composite in place: the result of its plain form
    Datum traits;     // of a kernel
};

static inline Host *host_of(const TapedCall *taped) {
    return taped->tape->owner.host;
}

static inline int item_count(Datum datum) {
    return datum.type == TYPE_LIST ? datum.count : 1;
}

static inline Datum item_of(Datum datum, int item) {
    return datum.type == TYPE_LIST ? datum.items[item] : datum;
}

static inline void give_history(const TapedCall *taped, Datum result, History *history) {
    history->kept = taped->kept;
    if (taped->target >= 0)
        tape_rewrite_history(taped->tape, result, history);
    else
        tape_tracked(taped->tape, result)->history = history;
}

#endif
