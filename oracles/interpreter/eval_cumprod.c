// The running product.
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/product.h"

View *evaluate_cumprod(Call *call) {
    Machine *machine = call->machine;
    DType own = call->args[0].view->dtype;
    bool keeps_dtype = call->expr->in_place || dtype_is_float(own);
    DType dtype = dtype_or(call->args[2], keeps_dtype ? own : DTYPE_INT64);
    if (dtype == DTYPE_BOOL || (call->expr->in_place && dtype != own))
        reject_dtype(call, dtype);
    View *result = view_fresh(machine, dtype, &call->args[0].view->shape, NULL);
    View in = at_least_rank_one(machine, call->args[0].view);
    View out = at_least_rank_one(machine, result);
    int axis = axis_of(machine, call->args[1].integer, in.shape.rank);
    Shape starts = in.shape;
    starts.dims[axis] = starts.dims[axis] > 0;
    FOR_EACH_INDEX (index, &starts) {
        Product product = product_start(dtype);
        for (; index[axis] < in.shape.dims[axis]; index[axis]++) {
            Element factor = element_cast(machine, view_get(machine, &in, index), own, dtype);
            product_add(machine, &product, factor);
            view_set(machine, &out, index, product_result(&product));
        }
        index[axis] = 0;
    }
    return result;
}
