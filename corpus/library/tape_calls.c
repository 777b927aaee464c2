// Records calls. A primitive, or a composite that has derivatives, gets one history with an edge to
// each operand. Any other composite is recorded as its body runs.
#include "corpus/library/calls.h"
#include "corpus/library/derivatives.h"
#include "corpus/library/expand.h"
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

enum { KEEPS_RESULT, WORST_OPERAND, ULPS, ONLY_FIRST_RESULT };

static Host *host_of(const TapedCall *taped) {
    return taped->tape->owner.host;
}

static int item_count(Datum datum) {
    return datum.type == TYPE_LIST ? datum.count : 1;
}

static Datum item_of(Datum datum, int item) {
    return datum.type == TYPE_LIST ? datum.items[item] : datum;
}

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

static void find_sources(TapedCall *taped) {
    for (int slot = 0; slot < OPS[taped->call.op].param_count; slot++) {
        for (int item = 0; item < item_count(taped->values[slot]); item++) {
            Datum tensor = item_of(taped->values[slot], item);
            History *history = tape_history(taped->tape, tensor);
            if (!history)
                continue;
            Source source = {slot, item, tensor, tape_shape(taped->tape, tensor), history};
            ARENA_PUSH(host_of(taped)->arena, taped->sources, taped->source_count, source);
        }
    }
}

static void watch(TapedCall *taped, Datum datum, bool is_sure) {
    for (int i = 0; datum.type == TYPE_LIST && i < datum.count; i++)
        watch(taped, datum.items[i], false);
    const Stored *stored = datum.type == TYPE_TENSOR ? tape_stored(taped->tape, datum) : NULL;
    if (stored)
        ARENA_PUSH(host_of(taped)->arena, taped->kept->watches, taped->kept->watch_count,
                   (Watch){stored, stored->version, is_sure});
}

// PyTorch turns these into other calls, which keep copies or results of their own.
static bool keeps_as_written(const TapedCall *taped) {
    OpId op = taped->call.op;
    if (op == OP_MATMUL)
        return taped->values[0].count <= 2 && taped->values[1].count <= 2;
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
        watch(taped, value, keeps_as_written(taped));
}

// The derivatives read copies, so that a later write changes nothing but what PyTorch rejects.
static void take_copy(TapedCall *taped, int slot) {
    const TapeJudge *judge = taped->tape->owner.judge;
    Datum value = taped->values[slot];
    if (taped->copied >> slot & 1)
        return;
    taped->copied |= 1U << slot;
    taped->copies[slot] = mapped(taped->tape, copy_of, value);
    if (judge && datum_is_float_tensor(value) &&
        judge->worst_element(host_of(taped), value) == HOLDS_NAN)
        taped->kept->trouble = "a derivative is taken at a NaN";
}

static void take_shape(TapedCall *taped, int slot) {
    if (!(taped->measured >> slot & 1))
        taped->shapes[slot] = mapped(taped->tape, tape_shape, taped->values[slot]);
    taped->measured |= 1U << slot;
}

// Keeps what the derivatives ask for, either of the operands or of the result.
static void keep_for_derivatives(TapedCall *taped, bool of_result) {
    const Derivatives *all = derivatives_of(taped->call.op);
    for (int i = 0; i < taped->source_count; i++) {
        const Derivative *derivative = &all->by_slot[taped->sources[i].slot];
        for (int k = 0; taped->sources[i].history && k < derivative->count; k++) {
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

static void fill_edges(const TapedCall *taped, History *history, int which) {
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

static void run_check(const TapedCall *taped) {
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

static int trait(const TapedCall *taped, int which) {
    return (int)taped->traits.items[which].integer;
}

static void begin_kernel(TapedCall *taped) {
    Tape *tape = taped->tape;
    const OpInfo *info = &OPS[taped->call.op];
    const TapeJudge *judge = tape->owner.judge;
    taped->traits = tape_call(tape, "kernel_traits",
                              (Datum[]){{TYPE_WORD, .word = info->name},
                                        {TYPE_WORD, .word = GROUP_NAMES[info->group]},
                                        datum_bool(taped->call.in_place)});
    for (int i = 0; judge && i < taped->source_count; i++)
        if (judge->worst_element(host_of(taped), taped->sources[i].tensor) >
            (Holds)trait(taped, WORST_OPERAND))
            taped->kept->trouble = "a derivative is taken at an infinity or a NaN";
    if (tape->kernels == 1)
        tape->kernel_start = taped->first_number;
}

// The body of a composite in place gives a result, which the host then stores on its own.
static void compute_plain_form(TapedCall *taped) {
    Expr plain = taped->call;
    plain.in_place = false;
    taped->computed = host_of(taped)->apply(host_of(taped), &plain, taped->values);
}

static Way way_of(const TapedCall *taped) {
    OpId op = taped->call.op;
    if (!op_is_composite(op) || (taped->source_count && derivatives_of(op)->has_any))
        return WAY_DERIVATIVES;
    bool is_plain = OPS[op].forms & FORM_ALWAYS_WRITES || OPS[op].group == GROUP_GRADIENT ||

                    (OPS[op].forms & FORM_VIEWS && taped->target < 0);
    return is_plain || !taped->source_count ? WAY_BODY : WAY_KERNEL;
}

static int written_slot(const Expr *call) {
    if (!call->in_place || op_reshapes_in_place(call->op) ||
        (op_is_composite(call->op) && OPS[call->op].forms & FORM_ALWAYS_WRITES))
        return -1;
    return call->op == OP_SETITEM;
}

// An operator on lists has one history for all its results, and few of them work in place.
static bool is_modelled(const Expr *call) {
    OpGroup group = OPS[call->op].group;
    return group != GROUP_FOREACH && call->spelling != SPELL_PRIMS &&
           !(call->in_place && group == GROUP_LOGIC);
}

static void begin_recording(TapedCall *taped) {
    Tape *tape = taped->tape;
    OpId op = taped->call.op;
    taped->kept = ARENA_NEW(host_of(taped)->arena, Kept);
    *taped->kept = (Kept){.may_keep = taped->target >= 0,
                          .is_composite = op_is_composite(op),
                          .is_write = taped->target >= 0,
                          .is_derived = tape->deriving,
                          .writes = tape->writes};
    if (!is_modelled(&taped->call))
        tape_give_up(tape, arena_printf(host_of(taped)->arena,
                                        "what autograd makes of this form of %s is not known",
                                        OPS[op].name));
    if (taped->target >= 0 || (taped->call.in_place && op_reshapes_in_place(op)))
        tape_check_write(tape, taped->values[op == OP_SETITEM],
                         !tape->composites && !op_is_composite(op));
    run_check(taped);
    if (taped->way == WAY_DERIVATIVES)
        keep_for_derivatives(taped, false);
}

// Whether the call itself runs without being recorded.
static bool pauses(const TapedCall *taped) {
    return op_is_composite(taped->call.op) &&
           (taped->way == WAY_DERIVATIVES || taped->target >= 0 || taped->parent);
}

static bool passes_gradients(const TapedCall *taped) {
    Tape *tape = taped->tape;
    OpId op = taped->call.op;
    // Autograd does not see what a kernel writes to its operands, such as running statistics.
    if (taped->target >= 0 && tape->kernels)
        return tape_tracked(tape, taped->values[taped->target])->base->number >= tape->kernel_start;
    return (OPS[op].group != GROUP_CREATE || op_is_composite(op)) && op != OP_VIEW_DTYPE;
}

TapedCall *tape_before(Tape *tape, const Expr *call, const Datum *arguments) {
    const OpInfo *info = &OPS[call->op];
    if (tape->pauses || type_is_scalar(call->type) || info->group == GROUP_SCALAR)
        return NULL;
    TapedCall *taped = ARENA_NEW(tape->owner.host->arena, TapedCall);
    taped->tape = tape;
    taped->call = *call;
    taped->target = written_slot(call);
    memcpy(taped->values, arguments, sizeof(Datum) * (size_t)info->param_count);
    if (passes_gradients(taped))
        find_sources(taped);
    taped->first_number = tape->tracked_count;
    taped->way = way_of(taped);
    if (taped->source_count)
        begin_recording(taped);
    if (call->in_place && op_reshapes_in_place(call->op))
        taped->parent = tape_parent(tape, arguments[0]);
    tape->composites += op_is_composite(call->op);
    tape->kernels += taped->way == WAY_KERNEL;
    if (taped->way == WAY_KERNEL)
        begin_kernel(taped);
    if (taped->way == WAY_KERNEL ? taped->target >= 0 : taped->way == WAY_BODY && taped->parent)
        compute_plain_form(taped);
    tape->pauses += pauses(taped);
    return taped;
}

static bool may_copy(OpId op) {
    return op == OP_RESHAPE || op == OP_FLATTEN || op == OP_CONTIGUOUS;
}

static void track_perhaps_copy(TapedCall *taped, Datum result) {
    Tape *tape = taped->tape;
    Datum source = taped->values[0];
    bool shares = tape->owner.shares_storage(source, result);
    bool related = shares || (tape->owner.judge && tape->owner.judge->may_be_view(source));
    Tracked *tracked =
        tape_track_base(tape, result, related ? tape_tracked(tape, source)->base->family : NULL);
    tracked->may_be_twin = related && taped->call.op != OP_RESHAPE && result.count == source.count;
    tracked->is_one_of_several = related && tape_tracked(tape, source)->is_one_of_several;
    Stored *stored = tape_stored(tape, result);
    if (stored) {
        TAPE_WILL_CHANGE(tape, stored->is_unsure);
        stored->is_unsure |= !shares || tape->owner.judge->may_be_view(source);
        tracked->version = stored->version;
    }
}

static void track_view(TapedCall *taped, Datum result) {
    Tape *tape = taped->tape;
    int count = OPS[taped->call.op].param_count;
    Datum *arguments = ARENA_ARRAY(host_of(taped)->arena, Datum, count);
    for (int slot = 1; slot < count; slot++)
        arguments[slot] = mapped(tape, copy_of, taped->values[slot]);
    const Tracked *parent = taped->parent ? taped->parent : tape_parent(tape, taped->values[0]);
    tape_track_view(tape, result, parent, &taped->call, arguments);
}

// Returns false if the result is its operand, which has its history already.
static bool track_result(TapedCall *taped, Datum result) {
    Tape *tape = taped->tape;
    OpId op = taped->call.op;
    Datum first = taped->values[0];
    bool shares = first.type == TYPE_TENSOR && tape->owner.shares_storage(first, result);
    if (op == OP_VIEW_DTYPE) {
        // PyTorch takes it for a view when it checks a write, but passes no gradient through it.
        tape_track_base(tape, result, tape_tracked(tape, first)->base->family);
    } else if (shares && OPS[op].group == GROUP_CAST) {
        tape_note_alias(tape, first, result);
        return false;
    } else if (may_copy(op)) {
        track_perhaps_copy(taped, result);
    } else if (shares && !op_is_composite(op)) {
        track_view(taped, result);
    } else {
        tape_track_base(tape, result, NULL)->is_surely_base =
            !tape->composites && !op_is_composite(op) && OPS[op].group == GROUP_ARITHMETIC;
    }
    return true;
}

static void give_history(const TapedCall *taped, Datum result, History *history) {
    history->kept = taped->kept;
    if (taped->target >= 0)
        tape_rewrite_history(taped->tape, result, history);
    else
        tape_tracked(taped->tape, result)->history = history;
}

static void end_by_derivatives(TapedCall *taped, Datum result) {
    int count = item_count(result);
    History **histories = ARENA_ARRAY(host_of(taped)->arena, History *, count);
    bool has_any = false;
    for (int i = 0; i < count; i++) {
        Datum tensor = item_of(result, i);
        if (tensor.type != TYPE_TENSOR || (taped->target < 0 && !track_result(taped, tensor)) ||
            !taped->source_count || !dtype_is_float(tensor.dtype))
            continue;
        histories[i] = tape_add_history(taped->tape, OPS[taped->call.op].name, tensor.dtype,
                                        taped->source_count);
        give_history(taped, tensor, histories[i]);
        has_any = true;
    }
    if (has_any)
        keep_for_derivatives(taped, true);
    for (int i = 0; i < count; i++)
        if (histories[i])
            fill_edges(taped, histories[i], i);
}

// If the body's result has no history, PyTorch's may have one all the same.
static void end_kernel_result(TapedCall *taped, Datum result, bool follows_body) {
    Tape *tape = taped->tape;
    History *inner =
        follows_body ? tape_history(tape, taped->target >= 0 ? taped->computed : result) : NULL;
    History *history = tape_add_history(tape, OPS[taped->call.op].name, result.dtype,
                                        inner ? 1 : taped->source_count);
    for (int i = 0; i < history->edge_count; i++)
        history->edges[i] = inner ? tape_edge(tape, inner, "into_kernel", taped->traits.items[ULPS])
                                  : (Edge){taped->sources[i].history};
    if (taped->target < 0)
        tape_track_base(tape, result, NULL);
    give_history(taped, result, history);
}

static void end_kernel(TapedCall *taped, Datum result) {
    bool creates = OPS[taped->call.op].group == GROUP_CREATE;
    for (int i = 0; i < item_count(result); i++)
        if (datum_is_float_tensor(item_of(result, i)) &&
            (!creates || tape_history(taped->tape, item_of(result, i))))
            end_kernel_result(taped, item_of(result, i),
                              i == 0 || !trait(taped, ONLY_FIRST_RESULT));
}

// What PyTorch's kernel keeps is not known exactly, so all that it may keep is watched.
static void watch_kernel(TapedCall *taped, Datum result) {
    taped->kept->may_keep = true;
    for (int slot = 0; slot < OPS[taped->call.op].param_count; slot++)
        if (slot != taped->target)
            watch(taped, taped->values[slot], false);
    for (int i = 0; i < item_count(result); i++)
        if (trait(taped, KEEPS_RESULT) || !datum_is_float_tensor(item_of(result, i)))
            watch(taped, item_of(result, i), false);
}

static void end_body(TapedCall *taped, Datum result) {
    Tape *tape = taped->tape;
    if (taped->parent)
        tape_note_alias(tape, taped->computed, result);
    for (int i = 0; result.type == TYPE_LIST && i < result.count; i++) {
        Tracked *tracked =
            result.items[i].type == TYPE_TENSOR ? tape_tracked(tape, result.items[i]) : NULL;
        if (tracked && tracked->parent && tracked->number >= taped->first_number)
            tracked->is_one_of_several = true;
    }
}

// Where there is nothing to do, PyTorch gives the operand itself, and a body perhaps a new object.
static bool may_give_operand(const TapedCall *taped, Datum result) {
    Datum first = taped->values[0];
    OpGroup group = OPS[taped->call.op].group;
    return op_is_composite(taped->call.op) && result.type == TYPE_TENSOR &&
           first.type == TYPE_TENSOR && result.dtype == first.dtype &&
           result.count == first.count && (group == GROUP_CAST || group == GROUP_ARRANGE) &&
           tape_tracked(taped->tape, result)->number >= taped->first_number;
}

void tape_after(TapedCall *taped, Datum result) {
    if (!taped)
        return;
    Tape *tape = taped->tape;
    tape->pauses -= pauses(taped);
    tape->kernels -= taped->way == WAY_KERNEL;
    tape->composites -= op_is_composite(taped->call.op);
    taped->values[RESULT_SLOT] = result;
    if (taped->target >= 0 || taped->parent)
        tape_note_write(tape, result);
    if (taped->source_count && op_is_composite(taped->call.op) &&
        OPS[taped->call.op].group != GROUP_GRADIENT) {
        TAPE_WILL_CHANGE(tape, tape->has_composite);
        tape->has_composite = true;
    }
    if (taped->way == WAY_DERIVATIVES)
        end_by_derivatives(taped, result);
    else if (taped->way == WAY_BODY)
        end_body(taped, result);
    else
        end_kernel(taped, result);
    if (taped->source_count && may_give_operand(taped, result))
        tape_tracked(tape, result)->may_be_twin = true;
    if (taped->way == WAY_KERNEL && !tape->kernels)
        watch_kernel(taped, result);
}
