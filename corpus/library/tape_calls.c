// Records calls. A primitive, or a composite that has derivatives, gets one history with an edge to
// each operand. Any other composite is recorded as its body runs.
#include "corpus/library/tape_kept.h"
#include "corpus/library/tape_kernels.h"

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
    kept_run_check(taped);
    if (taped->way == WAY_DERIVATIVES)
        kept_take(taped, false);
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
        tape_kernel_begin(taped);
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
        arguments[slot] = kept_copy(tape, taped->values[slot]);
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
        kept_take(taped, true);
    for (int i = 0; i < count; i++)
        if (histories[i])
            kept_fill_edges(taped, histories[i], i);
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

static void note_twin(const TapedCall *taped, Datum result) {
    Tracked *tracked = tape_tracked(taped->tape, result);
    tracked->may_be_twin |= may_give_operand(taped, result);
    if (tracked->may_be_twin && tracked->history && tracked->number >= taped->first_number)
        tracked->history->may_be_source = true;
}

static bool has_float_operand(const TapedCall *taped) {
    for (int slot = 0; slot < OPS[taped->call.op].param_count; slot++)
        if (taped->values[slot].type == TYPE_TENSOR && dtype_is_float(taped->values[slot].dtype))
            return true;
    return false;
}

// Autograd refuses some calls that make integers of a float that requires a gradient.
static void check_missed_history(const TapedCall *taped, Datum result) {
    Tape *tape = taped->tape;
    if (tape->may_miss_history && !taped->source_count && result.type == TYPE_TENSOR &&
        !dtype_is_float(result.dtype) && derivatives_of(taped->call.op)->check.routine &&
        has_float_operand(taped))
        tape_refuse(tape, false, "integers are made of a gradient that may require a gradient");
}

void tape_after(TapedCall *taped, Datum result) {
    if (!taped)
        return;
    Tape *tape = taped->tape;
    tape->pauses -= pauses(taped);
    tape->kernels -= taped->way == WAY_KERNEL;
    tape->composites -= op_is_composite(taped->call.op);
    taped->values[RESULT_SLOT] = result;
    check_missed_history(taped, result);
    if (taped->way == WAY_KERNEL)
        tape_kernel_watch_operands(taped);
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
        tape_kernel_end(taped, result);
    if (taped->source_count && result.type == TYPE_TENSOR)
        note_twin(taped, result);
}
