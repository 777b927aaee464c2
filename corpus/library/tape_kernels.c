#include "corpus/library/tape_kernels.h"

#include "corpus/library/tape_kept.h"

// What `kernel_traits` gives.
enum { KEEPS_RESULT, WORST_OPERAND, ULPS, ONLY_FIRST_RESULT };

static int trait(const TapedCall *taped, int which) {
    return (int)taped->traits.items[which].integer;
}

void tape_kernel_begin(TapedCall *taped) {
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

void tape_kernel_end(TapedCall *taped, Datum result) {
    bool creates = OPS[taped->call.op].group == GROUP_CREATE;
    for (int i = 0; i < item_count(result); i++)
        if (datum_is_float_tensor(item_of(result, i)) &&
            (!creates || tape_history(taped->tape, item_of(result, i))))
            end_kernel_result(taped, item_of(result, i),
                              i == 0 || !trait(taped, ONLY_FIRST_RESULT));
    for (int i = 0; !taped->tape->kernels && i < item_count(result); i++)
        if (trait(taped, KEEPS_RESULT) || !datum_is_float_tensor(item_of(result, i)))
            kept_watch(taped, item_of(result, i), false);
}

void tape_kernel_watch_operands(TapedCall *taped) {
    taped->kept->may_keep = true;
    for (int slot = 0; !taped->tape->kernels && slot < OPS[taped->call.op].param_count; slot++)
        if (slot != taped->target)
            kept_watch(taped, taped->values[slot], false);
}
