// The step that removes an axis, once it has size 1 or the input is empty without it. Which other
// inputs and which arguments refer to that axis is guessed, in a few ways.
#include "generators/reduce/reducer.h"

// Which axis other inputs lose.
typedef enum { ALIGN_NONE, ALIGN_LEFT, ALIGN_RIGHT } Alignment;
// Whose arguments are adjusted.
typedef enum { REACH_ALL_CALLS, REACH_CALLS_ON_INPUTS, REACH_NO_CALL } Reach;

typedef struct {
    const Program *program; // as it was, with variables numbered from the inputs
    int rank, axis;
    int *lost_axes; // by input; -1 for none
    Reach reach;
} Removal;

static bool is_removable(const Case *subject, int input, int axis) {
    int rank = subject->program.inputs[input].rank;
    bool removable = rank > 1 && axis >= 0 && axis < rank;
    for (int run = 0; removable && run < subject->run_count; run++) {
        Shape rest = subject->runs[run].inputs[input].shape;
        int64_t count = shape_count(&rest);
        rest.dims[axis] = 1;
        removable = shape_count(&rest) == count;
    }
    return removable;
}

static const Layout *layout_without(Arena *arena, const Layout *old, int rank, int axis) {
    Layout *layout = arena_copy(arena, old, sizeof *old);
    array_remove(layout->steps, sizeof(int64_t), &(int){rank}, axis, 1);
    for (int place = 0, kept = 0; place < rank; place++)
        if (old->order[place] != axis)
            layout->order[kept++] = old->order[place] - (old->order[place] > axis);
    return layout;
}

static void remove_axis(Arena *arena, Case *draft, int position, int axis) {
    Input *input = &draft->program.inputs[position];
    if (input->layout)
        input->layout = layout_without(arena, input->layout, input->rank, axis);
    array_remove(input->dims, sizeof(Dim), &input->rank, axis, 1);
    for (int run = 0; run < draft->run_count; run++) {
        Shape *shape = &draft->runs[run].inputs[position].shape;
        array_remove(shape->dims, sizeof(int64_t), &shape->rank, axis, 1);
    }
}

static const Input *input_of(const Program *program, const Expr *expr) {
    bool is_input = expr && expr->kind == EXPR_VARIABLE && expr->variable < program->input_count;
    return is_input ? &program->inputs[expr->variable] : NULL;
}

// How many axes an item of an index stands for, other than `...`.
static int item_width(const Program *program, const Expr *item) {
    const Input *input = input_of(program, item);
    if (input && (input->dtype == DTYPE_BOOL || input->dtype == DTYPE_UINT8))
        return input->rank;
    return item->type != TYPE_NONE && item->type != TYPE_ELLIPSIS && item->type != TYPE_BOOL;
}

static const Expr *index_without(Arena *arena, const Removal *removal, const Expr *index) {
    int unnamed = removal->rank;
    for (int i = 0; i < index->count; i++)
        unnamed -= item_width(removal->program, index->children[i]);
    for (int i = 0, axis = 0; i < index->count; i++) {
        int width = item_width(removal->program, index->children[i]);
        if (axis == removal->axis && width == 1) {
            const Expr *everything = expr_ellipsis(arena);
            return index->count > 1 ? list_without(arena, index, i, 1)
                                    : expr_list(arena, &everything, 1);
        }
        axis += index->children[i]->type == TYPE_ELLIPSIS ? unnamed : width;
    }
    return index;
}

static bool names_the_axis(const Removal *removal, const Expr *dim) {
    return dim->kind == EXPR_LITERAL &&
           (dim->integer == removal->axis || dim->integer == removal->axis - removal->rank);
}

static const Expr *dim_after(Arena *arena, const Removal *removal, const Expr *dim) {
    if (dim->kind != EXPR_LITERAL)
        return dim;
    int64_t value = dim->integer;
    if (value > removal->axis || (value > 0 && value == removal->rank - 1))
        return expr_int(arena, value - 1);
    bool shifts = value < removal->axis - removal->rank || (value < -1 && value == -removal->rank);
    return shifts ? expr_int(arena, value + 1) : dim;
}

static const Expr *dims_after(Arena *arena, const Removal *removal, const Expr *dims) {
    for (int i = dims->count - 1; i >= 0; i--)
        dims = dims->count > 1 && names_the_axis(removal, dims->children[i])
                   ? list_without(arena, dims, i, 1)
                   : expr_with_child(arena, dims, i, dim_after(arena, removal, dims->children[i]));
    return dims;
}

static const Expr *sizes_after(Arena *arena, const Removal *removal, OpId op, const Expr *sizes) {
    int from_end = removal->rank - removal->axis;
    if (op == OP_PAD)
        return 2 * from_end <= sizes->count ? list_without(arena, sizes, 2 * from_end - 2, 2)
                                            : sizes;
    return op != OP_ROLL && sizes->count >= removal->rank
               ? list_without(arena, sizes, sizes->count - from_end, 1)
               : sizes;
}

static const Expr *argument_after(Arena *arena, const Removal *removal, const Expr *call,
                                  int slot) {
    const Expr *argument = call->children[slot];
    ParamKind kind = OPS[call->op].params[slot].kind;
    if (kind == PARAM_CONSTANT && call->op != OP_ROUND)
        return dim_after(arena, removal, argument);
    if (argument->kind != EXPR_LIST)
        return argument;
    if (kind == PARAM_INDEX || (kind == PARAM_TENSORS && call->op == OP_INDEX_PUT))
        return index_without(arena, removal, argument);
    if (kind == PARAM_DIMS)
        return dims_after(arena, removal, argument);
    return kind == PARAM_SIZES ? sizes_after(arena, removal, call->op, argument) : argument;
}

static const Expr *map_axes(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)site;
    Removal removal = *(const Removal *)context;
    if (mapped->kind != EXPR_CALL || removal.reach == REACH_NO_CALL)
        return mapped;
    const Expr *target = mapped->children[call_target(mapped)];
    const Input *input = input_of(removal.program, target);
    if (input) {
        removal.rank = input->rank;
        removal.axis = removal.lost_axes[target->variable];
    }
    if (input ? removal.axis < 0 : removal.reach == REACH_CALLS_ON_INPUTS)
        return mapped;
    for (int slot = 0; slot < mapped->count; slot++)
        if (mapped->children[slot])
            mapped =
                expr_with_child(arena, mapped, slot, argument_after(arena, &removal, mapped, slot));
    return mapped;
}

static Offer offer_removal(Reducer *reducer, int input, int axis, Alignment alignment,
                           Reach reach) {
    Arena *arena = reducer->drafts;
    const Program *program = &reducer->best.program;
    Removal removal = {program, program->inputs[input].rank, axis,
                       ARENA_ARRAY(arena, int, program->input_count), reach};
    Case draft = reducer_draft(reducer);
    for (int i = 0; i < program->input_count; i++) {
        int own = alignment == ALIGN_RIGHT ? axis + program->inputs[i].rank - removal.rank : axis;
        bool loses =
            (i == input || alignment != ALIGN_NONE) && is_removable(&reducer->best, i, own);
        removal.lost_axes[i] = loses ? own : -1;
        if (loses)
            remove_axis(arena, &draft, i, own);
    }
    draft_map(arena, &draft, 0, map_axes, &removal);
    return reducer_offer(reducer, &draft);
}

static bool try_removal(Reducer *reducer, int input, int axis) {
    static const Alignment ALIGNMENTS[] = {ALIGN_RIGHT, ALIGN_LEFT, ALIGN_NONE};
    for (int i = 0; i < COUNT_OF(ALIGNMENTS); i++)
        for (Reach reach = REACH_ALL_CALLS; reach <= REACH_NO_CALL; reach++)
            if (offer_removal(reducer, input, axis, ALIGNMENTS[i], reach) == OFFER_ACCEPTED)
                return true;
    return false;
}

// Rank 0 is an edge, so it stays only if one element at rank 1 will not do.
static bool try_rank_one(Reducer *reducer, int first, int last) {
    Case draft = reducer_draft(reducer);
    for (int i = first; i <= last; i++) {
        Input *input = &draft.program.inputs[i];
        if (input->rank)
            continue;
        *input = (Input){input->variable, input->dtype, 1, .constant = input->constant};
        for (int run = 0; run < draft.run_count; run++)
            draft.runs[run].inputs[i].shape = (Shape){1, {1}};
    }
    return reducer_try(reducer, draft);
}

bool shrink_rank(Reducer *reducer, int input) {
    const Program *program = &reducer->best.program;
    if (program->inputs[input].rank == 0)
        return try_rank_one(reducer, 0, program->input_count - 1) ||
               try_rank_one(reducer, input, input);
    for (int axis = 0; axis < program->inputs[input].rank; axis++)
        if (is_removable(&reducer->best, input, axis) && try_removal(reducer, input, axis))
            return true;
    return false;
}
