// Rules for the views that are defined by strides.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"
#include "generators/generate/stores.h"

void complete_diagonal(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    if (chance(builder, 60))
        sketch->args[1] = chance(builder, 60) ? int_literal(builder, below(builder, 5) - 2)
                                              : integer_aimed(builder, form->dims[0]);
    if (chance(builder, 60)) {
        const Expr *dims = dim_list(builder, 2, form->rank);
        sketch->args[2] = dims->children[0];
        sketch->args[3] = dims->children[1];
    }
}

// Half of the steps leave the windows apart, so that they can be written to.
void complete_unfold(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    int axis = draw_axis(builder, form->rank);
    Extent one = extent_constant(1), length = form->rank > 0 ? form->dims[axis] : one;
    Extent least = extent_lesser(extent_constant(!chance(builder, 10)), length);
    Extent most = chance(builder, 60) ? extent_lesser(extent_constant(3), length) : length;
    Extent size = draw_between(builder, least, most);
    sketch->args[1] = dim_literal(builder, axis, form->rank);
    sketch->args[2] = integer_exactly(builder, size);
    sketch->args[3] = chance(builder, 50) && extent_least(size) > 0
                          ? integer_exactly(builder, extent_affine(size, 1, below(builder, 3)))
                          : int_literal(builder, 1 + below(builder, 3));
}

// How many elements of the storage lie from the tensor's first to its last.
static Extent reach_of(const Operand *tensor) {
    Extent reach;
    FOR_EACH_RUN (run) {
        const View *view = tensor->views[run];
        reach.in[run] = view_count(view) > 0;
        for (int axis = 0; axis < view->shape.rank && reach.in[run]; axis++)
            reach.in[run] += (view->shape.dims[axis] - 1) * view->strides[axis];
    }
    return reach;
}

// Axes are added from the inside while they fit, each nested around the others or overlapping them.
static Form complete_strides(Builder *builder, Sketch *sketch, int first, int overlap_rate) {
    builder_require(builder, builder->options->pytorch_only ||
                                 generator_options_require(builder->options, sketch->op));
    Extent reach = reach_of(sketch->self);
    Form form = {0}, strides = {0};
    int64_t room = INT64_MAX, used = 1;
    FOR_EACH_RUN (run)
        if (reach.in[run] > 0 && reach.in[run] < room)
            room = reach.in[run];
    room = room == INT64_MAX ? 1 : room;
    for (int rank = draw_rank(builder, extent_least(reach) == 0, 3); rank > 0; rank--) {
        int64_t stride =
            chance(builder, overlap_rate) ? below(builder, 3) : used + chance(builder, 30);
        int64_t most = stride ? 1 + (room - used) / stride : 3;
        Extent size = extent_constant(1 + below(builder, most < 5 ? (int)most : 5));
        used += (size.in[0] - 1) * stride;
        if (rank == 1 && extent_least(reach) == 0)
            size = extent_product(size, extent_lesser(reach, extent_constant(1)));
        int axis = chance(builder, 70) ? 0 : below(builder, form.rank + 1);
        form_insert(&form, axis, chance(builder, 3) ? extent_constant(0) : size);
        form_insert(&strides, axis, extent_constant(stride));
    }
    sketch->args[first] = integer_sizes(builder, &form);
    sketch->args[first + 1] = integer_sizes(builder, &strides);
    if (chance(builder, 40))
        sketch->args[first + 2] =
            int_literal(builder, random_between(builder->random, 0, room - used));
    return form;
}

void complete_as_strided(Builder *builder, Sketch *sketch) {
    complete_strides(builder, sketch, 1, 30);
}

void complete_as_strided_scatter(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    Form form = complete_strides(builder, sketch, 2, 0);
    sketch->args[1] = operand_to_store(builder, self->dtype, FIT_EXACT, &form, self)->expr;
}

void complete_view_dtype(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    bool keeps_width = self->form.rank == 0 || chance(builder, 60);
    DTypeSet dtypes = 0;
    for (DType dtype = 0; dtype < (DType)DTYPE_COUNT; dtype++)
        if ((dtype_size(dtype) == dtype_size(self->dtype)) == keeps_width)
            dtypes |= dtype_bit(dtype);
    if (chance(builder, 85))
        dtypes &= ~dtype_bit(self->dtype);
    sketch->args[1] = expr_dtype(builder->arena, draw_any_dtype(builder, dtypes));
}
