// Steps that make an input plainer and keep its shape: its storage, its dtype and its data.
#include <math.h>

#include "corpus/case/aliases.h"
#include "generators/reduce/reducer.h"
#include "oracles/survey.h"

enum {
    MOST_CHUNKS = 8, // into which data is cut; each costs up to two questions
};

static bool try_layout(Reducer *reducer, int input, const Layout *layout) {
    Case draft = reducer_draft(reducer);
    const bool *linked = aliases_linked(reducer->drafts, &draft, input);
    for (int i = 0; i < draft.program.input_count; i++)
        if (linked[i])
            draft.program.inputs[i].layout = layout;
    return reducer_try(reducer, draft);
}

static bool simplify_layout(Reducer *reducer, int input, const Layout *layout, int rank) {
    Layout unpermuted = *layout, unstepped = *layout, short_steps = *layout;
    Layout no_offset = *layout, short_offset = *layout, only_offset = {.offset = 1};
    no_offset.offset = 0;
    short_offset.offset = 1;
    for (int axis = 0; axis < rank; axis++) {
        unpermuted.order[axis] = only_offset.order[axis] = axis;
        unstepped.steps[axis] = only_offset.steps[axis] = 1;
        short_steps.steps[axis] = layout->steps[axis] > 1 ? 2 : 1;
    }
    const Layout *plainer[] = {NULL,        &only_offset, &no_offset,   &unstepped,
                               &unpermuted, &short_steps, &short_offset};
    for (int i = 0; i < COUNT_OF(plainer); i++)
        if (try_layout(reducer, input, plainer[i]))
            return true;
    return false;
}

bool simplify_storage(Reducer *reducer, int input) {
    const Input *declared = &reducer->best.program.inputs[input];
    Case variable = reducer_draft(reducer);
    variable.program.inputs[input].constant = false;
    return (declared->constant && reducer_try(reducer, variable)) ||
           (declared->layout && simplify_layout(reducer, input, declared->layout, declared->rank));
}

// Within a float dtype or an integer one; else to float32, int64 or bool only.
static bool is_worth_trying(DType from, int place) {
    DType to = DTYPES_BY_COST[place];
    return place < CANONICAL_DTYPES || dtype_is_float(from) == dtype_is_float(to);
}

// With `everywhere`, also other inputs and arguments of that dtype.
static bool try_dtype(Reducer *reducer, int input, DType dtype, bool everywhere) {
    Case draft = reducer_draft(reducer);
    if (everywhere)
        draft_retype(reducer->drafts, &draft, draft.program.inputs[input].dtype, dtype);
    else
        draft_retype_input(reducer->drafts, &draft, input, dtype);
    return reducer_try(reducer, draft);
}

// Positions have to stay int64, while the data beside them need not.
static bool try_dtype_but_for_positions(Reducer *reducer, int input, DType dtype) {
    const Program *program = &reducer->best.program;
    for (int kept = 0; program->inputs[input].dtype == DTYPE_INT64 && kept < program->input_count;
         kept++) {
        if (kept == input || program->inputs[kept].dtype != DTYPE_INT64)
            continue;
        Case draft = reducer_draft(reducer);
        for (int i = 0; i < program->input_count; i++)
            if (i != kept && program->inputs[i].dtype == DTYPE_INT64)
                draft_retype_input(reducer->drafts, &draft, i, dtype);
        if (reducer_try(reducer, draft))
            return true;
    }
    return false;
}

bool simplify_dtype(Reducer *reducer, int input) {
    DType old = reducer->best.program.inputs[input].dtype;
    for (int place = 0; DTYPES_BY_COST[place] != old; place++)
        if (is_worth_trying(old, place) &&
            (try_dtype(reducer, input, DTYPES_BY_COST[place], true) ||
             try_dtype(reducer, input, DTYPES_BY_COST[place], false) ||
             try_dtype_but_for_positions(reducer, input, DTYPES_BY_COST[place])))
            return true;
    return false;
}

bool simplify_dtype_argument(Reducer *reducer, const Site *site) {
    if (site->expr->kind != EXPR_LITERAL || site->expr->type != TYPE_DTYPE)
        return false;
    for (int place = 0; DTYPES_BY_COST[place] != site->expr->dtype; place++)
        if (is_worth_trying(site->expr->dtype, place) &&
            reducer_try_at(reducer, site, expr_dtype(reducer->drafts, DTYPES_BY_COST[place])))
            return true;
    return false;
}

typedef enum { FILL_ONES, FILL_ZEROS, FILL_COUNTING, FILL_ORDINARY, FILL_WHOLE } Fill;

// Chunk `chunk` of `chunks` equal parts, in every run.
typedef struct {
    Fill fill;
    int chunk, chunks;
} Refill;

static void refill_element(Tensor *tensor, int64_t at, Fill fill) {
    if (fill == FILL_ONES || (fill == FILL_ORDINARY && element_is_special(tensor, at)))
        element_set(tensor, at, 1);
    else if (fill == FILL_ZEROS || fill == FILL_COUNTING)
        element_set(tensor, at, fill == FILL_ZEROS ? 0 : (double)at);
    else if (fill == FILL_WHOLE && dtype_is_float(tensor->dtype))
        element_set(tensor, at, round(tensor_float(tensor, at)) + 0.0); // adding makes -0.0 plain
}

static bool try_refill(Reducer *reducer, int input, Refill refill) {
    arena_reset(reducer->drafts);
    Case draft = reducer_draft(reducer);
    for (int run = 0; run < draft.run_count; run++) {
        Tensor *tensor = &draft.runs[run].inputs[input];
        *tensor = tensor_copy(reducer->drafts, tensor);
        int64_t count = tensor_count(tensor), end = count * (refill.chunk + 1) / refill.chunks;
        for (int64_t at = count * refill.chunk / refill.chunks; at < end; at++)
            refill_element(tensor, at, refill.fill);
    }
    return reducer_try(reducer, draft);
}

// An integer's extreme may matter only in that it overflows a narrower type.
static bool try_overflowing(Reducer *reducer, int input, int64_t value) {
    arena_reset(reducer->drafts);
    Case draft = reducer_draft(reducer);
    DType dtype = draft.program.inputs[input].dtype;
    if (!dtype_is_integer(dtype) || !dtype_holds(dtype, value))
        return false;
    for (int run = 0; run < draft.run_count; run++) {
        Tensor *tensor = &draft.runs[run].inputs[input];
        *tensor = tensor_copy(reducer->drafts, tensor);
        for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
            if (element_is_special(tensor, at) || tensor_int(tensor, at) > value ||
                tensor_int(tensor, at) < -value)
                tensor_set_int(tensor, at, value);
    }
    return reducer_try(reducer, draft);
}

bool simplify_data(Reducer *reducer, int input) {
    for (Fill fill = FILL_ONES; fill <= FILL_WHOLE; fill++)
        if (try_refill(reducer, input, (Refill){fill, 0, 1}))
            return true;
    for (int bits = 8; bits <= 32; bits *= 2)
        if (try_overflowing(reducer, input, (int64_t)1 << bits))
            return true;
    for (int chunks = 2; chunks <= MOST_CHUNKS; chunks *= 2)
        for (int chunk = 0; chunk < chunks; chunk++)
            if (try_refill(reducer, input, (Refill){FILL_ONES, chunk, chunks}) ||
                try_refill(reducer, input, (Refill){FILL_ZEROS, chunk, chunks}))
                return true;
    return false;
}
