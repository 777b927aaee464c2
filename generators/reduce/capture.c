#include "generators/reduce/capture.h"

#include <math.h>

#include "generators/reduce/reducer.h"

// A case file keeps no bits of a NaN, so neither may an input.
static Tensor copy_as_input(Arena *arena, const Tensor *tensor) {
    Tensor copy = tensor_copy(arena, tensor);
    for (int64_t at = tensor_count(&copy) - 1; at >= 0 && dtype_is_float(copy.dtype); at--)
        if (isnan(tensor_float(&copy, at)))
            tensor_set_float(&copy, at, NAN);
    return copy;
}

static void observe(void *context, const Observation *seen) {
    Capture *capture = context;
    if (seen->call != capture->call || seen->run != capture->runs_seen)
        return;
    if (seen->call->type != TYPE_TENSOR)
        capture->integers[capture->runs_seen++] = seen->integer;
    else if (tensor_count(seen->tensor) <= MOST_NEW_ELEMENTS)
        capture->tensors[capture->runs_seen++] = copy_as_input(capture->arena, seen->tensor);
}

bool capture_call(Arena *arena, const Case *subject, const Expr *call, Capture *capture) {
    *capture = (Capture){arena, call, 0, ARENA_ARRAY(arena, Tensor, subject->run_count),
                         ARENA_ARRAY(arena, int64_t, subject->run_count)};
    Arena scratch = {0};
    reference_observe(&scratch, subject, observe, capture);
    arena_free(&scratch);
    return capture->runs_seen == subject->run_count;
}

// The name of a dynamic size that equals the axis in every run, or NULL.
static const char *name_of_equal_size(const Case *subject, const Tensor *values, int axis) {
    for (int i = 0; i < subject->program.input_count; i++) {
        const Input *input = &subject->program.inputs[i];
        for (int other = 0; other < input->rank; other++) {
            bool equal = input->dims[other].name;
            for (int run = 0; equal && run < subject->run_count; run++)
                equal =
                    subject->runs[run].inputs[i].shape.dims[other] == values[run].shape.dims[axis];
            if (equal)
                return input->dims[other].name;
        }
    }
    return NULL;
}

const Expr *capture_as_input(Arena *arena, Case *draft, const Tensor *values, bool all_dynamic) {
    Input input = {.rank = values[0].shape.rank};
    for (int axis = 0; axis < input.rank; axis++) {
        bool dynamic = all_dynamic;
        for (int run = 1; run < draft->run_count; run++)
            dynamic |= values[run].shape.dims[axis] != values[0].shape.dims[axis];
        const char *name = dynamic ? name_of_equal_size(draft, values, axis) : NULL;
        input.dims[axis].name =
            dynamic && !name ? arena_printf(arena, "new%d_%d", draft->program.input_count, axis)
                             : name;
    }
    return draft_add_input(arena, draft, input, values);
}
