#include "corpus/library/tape_kept.h"

#include "corpus/library/calls.h"
#include "corpus/library/expand.h"

static Datum copy_of(Tape *tape, Datum tensor) {
    return host_apply(tape->owner.host, OP_CLONE, SPELL_METHOD, false, DATA(tensor, datum_none()));
}

// Applies `function` to a tensor, or to those in a list.
static Datum mapped(Tape *tape, Datum (*function)(Tape *, Datum), Datum datum) {
    if (datum.type != TYPE_LIST)
        return datum.type == TYPE_TENSOR ? function(tape, datum) : datum;
    Datum *items = host_items(tape->owner.host, datum.count);
    for (int i = 0; i < datum.count; i++)
        items[i] = mapped(tape, function, datum.items[i]);
    return datum_list(items, datum.count);
}

Datum kept_copy(Tape *tape, Datum datum) {
    return mapped(tape, copy_of, datum);
}

void kept_watch(TapedCall *taped, Datum datum, bool is_sure) {
    for (int i = 0; datum.type == TYPE_LIST && i < datum.count; i++)
        kept_watch(taped, datum.items[i], false);
    const Stored *stored = datum.type == TYPE_TENSOR ? tape_stored(taped->tape, datum) : NULL;
    if (stored)
        ARENA_PUSH(host_of(taped)->arena, taped->kept->watches, taped->kept->watch_count,
                   (Watch){stored, stored->version, is_sure});
}

// PyTorch turns these into other calls, which keep copies or results of their own.
static bool keeps_as_written(const TapedCall *taped) {
    OpId op = taped->call.op;
    if (op == OP_MATMUL && (taped->values[0].count > 2 || taped->values[1].count > 2))
        return false;
    return !taped->tape->composites && !taped->tape->deriving && !op_is_composite(op) &&
           taped->values[0].type == TYPE_TENSOR;
}

static void note_kept(TapedCall *taped, int slot, Asks asks) {
    Datum value = taped->values[slot];
    Kept *kept = taped->kept;
    bool is_operand = slot == RESULT_SLOT || OPS[taped->call.op].params[slot].kind == PARAM_OPERAND;
    for (int i = 0; i < item_count(value); i++)
        kept->may_keep |= item_of(value, i).type == TYPE_TENSOR;
    kept->may_keep |= is_operand && value.type != TYPE_NONE;
    if (asks != ASKS_SAVED)
        return;
    kept->keeps |= value.type == TYPE_TENSOR && keeps_as_written(taped);
    // An operator in place keeps a copy of what it overwrites.
    if (slot != taped->target && !taped->tape->kernels)
        kept_watch(taped, value, keeps_as_written(taped));
}

// The derivatives read copies, so that a later write changes nothing but what PyTorch rejects.
static void take_copy(TapedCall *taped, int slot) {
    const TapeJudge *judge = taped->tape->owner.judge;
    Datum value = taped->values[slot];
    if (taped->copied >> slot & 1)
        return;
    taped->copied |= 1U << slot;
    taped->copies[slot] = kept_copy(taped->tape, value);
    if (judge && datum_is_float_tensor(value) &&
        judge->worst_element(host_of(taped), value) == HOLDS_NAN)
        taped->kept->trouble = "a derivative is taken at a NaN";
}

static void take_shape(TapedCall *taped, int slot) {
    if (!(taped->measured >> slot & 1))
        taped->shapes[slot] = mapped(taped->tape, tape_shape, taped->values[slot]);
    taped->measured |= 1U << slot;
}

// PyTorch keeps a result that any tensor's derivative reads, even if that needs no gradient.
static void note_kept_result(TapedCall *taped) {
    const Derivatives *all = derivatives_of(taped->call.op);
    for (int slot = 0; slot < OPS[taped->call.op].param_count; slot++) {
        const Derivative *derivative = &all->by_slot[slot];
        for (int k = 0; taped->values[slot].type == TYPE_TENSOR && k < derivative->count; k++)
            if (derivative->params[k].asks == ASKS_SAVED &&
                derivative->params[k].slot == RESULT_SLOT)
                note_kept(taped, RESULT_SLOT, ASKS_SAVED);
    }
}

void kept_take(TapedCall *taped, bool of_result) {
    if (of_result)
        note_kept_result(taped);
    const Derivatives *all = derivatives_of(taped->call.op);
    for (int i = 0; i < taped->source_count; i++) {
        const Derivative *derivative = &all->by_slot[taped->sources[i].slot];
        for (int k = 0; k < derivative->count; k++) {
            Asks asks = derivative->params[k].asks;
            int slot = derivative->params[k].slot;
            if ((slot == RESULT_SLOT) != of_result)
                continue;
            if (asks == ASKS_SHAPE)
                take_shape(taped, slot);
            if (asks == ASKS_SAVED || asks == ASKS_UNSAVED) {
                note_kept(taped, slot, asks);
                take_copy(taped, slot);
            }
        }
    }
}

static Datum argument_for(const TapedCall *taped, Asks asks, int slot, int item, int which) {
    switch (asks) {
    case ASKS_ITEM:
        return datum_int(item);
    case ASKS_WHICH:
        return datum_int(which);
    case ASKS_IN_PLACE:
        return datum_bool(taped->call.in_place);
    case ASKS_SAVED:
    case ASKS_UNSAVED:
        return taped->copies[slot];
    case ASKS_SHAPE:
        return taped->shapes[slot];
    case ASKS_DTYPE:
        return datum_dtype(taped->values[slot].dtype);
    default:
        return datum_none();
    }
}

void kept_fill_edges(const TapedCall *taped, History *history, int which) {
    const Derivatives *all = derivatives_of(taped->call.op);
    for (int i = 0; i < taped->source_count; i++) {
        const Source *source = &taped->sources[i];
        const Derivative *derivative = &all->by_slot[source->slot];
        Datum *arguments = ARENA_ARRAY(host_of(taped)->arena, Datum, derivative->count);
        for (int k = 0; k < derivative->count; k++)
            arguments[k] = argument_for(taped, derivative->params[k].asks,
                                        derivative->params[k].slot, source->item, which);
        history->edges[i] = (Edge){source->history, derivative->routine, arguments, source->shape};
    }
}

void kept_run_check(const TapedCall *taped) {
    const Derivative *check = &derivatives_of(taped->call.op)->check;
    Datum arguments[MAX_PARAMS];
    if (!check->routine || !taped->tape->owner.judge || taped->tape->kernels)
        return;
    for (int k = 0; k < check->count; k++)
        arguments[k] = check->params[k].asks != ASKS_SAVED
                           ? argument_for(taped, check->params[k].asks, check->params[k].slot, 0, 0)
                           : taped->values[check->params[k].slot];
    expand_routine(host_of(taped), check->routine, arguments);
}
