// PyTorch's type promotion, over graph nodes.
#include "backends/compiler/promote.h"

DType promote_pair(DType a, DType b) {
    DType low = a < b ? a : b, high = a < b ? b : a;
    if (low == DTYPE_UINT8 && high == DTYPE_INT8)
        return DTYPE_INT16;
    if (low == DTYPE_FLOAT16 && high == DTYPE_BFLOAT16)
        return DTYPE_FLOAT32;
    return high;
}

static int category(DType dtype) {
    return dtype_is_float(dtype) ? 2 : dtype_is_integer(dtype);
}

// Tensors with axes decide; tensors of rank 0, and after them scalars, only lift the category.
DType promote_operands(Node *const *operands, int count) {
    enum { SCALARS, POINTS, ARRAYS, TIERS };
    DType tiers[TIERS] = {DTYPE_BOOL, DTYPE_BOOL, DTYPE_BOOL};
    for (int i = 0; i < count; i++) {
        const Node *operand = operands[i];
        if (!operand)
            continue;
        int tier = operand->rank > 0 ? ARRAYS : operand->rank == 0 ? POINTS : SCALARS;
        bool python_float = tier == SCALARS && dtype_is_float(operand->dtype);
        tiers[tier] = promote_pair(tiers[tier], python_float ? DTYPE_FLOAT32 : operand->dtype);
    }
    DType result = tiers[ARRAYS];
    for (int tier = POINTS; tier >= SCALARS; tier--)
        if (category(tiers[tier]) > category(result))
            result = tiers[tier];
    return result;
}

DType promote_to_float(DType dtype) {
    return dtype_is_float(dtype) ? dtype : DTYPE_FLOAT32;
}

DType promote_half(DType dtype) {
    return dtype_is_half(dtype) ? DTYPE_FLOAT32 : dtype;
}
