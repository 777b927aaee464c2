#include "generators/generate/stores.h"

#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/rules.h"

const Operand *operand_to_store(Builder *builder, DType dtype, Fit fit, const Form *form,
                                const Operand *target) {
    const Operand *part = dtype == target->dtype && chance(builder, 35)
                              ? operand_window(builder, target, form)
                              : NULL;
    // Where the call is in place and the two overlap, the reference refuses the part as it is.
    if (part)
        return part != target && chance(builder, 50) ? part : rules_copy_changed(builder, part);
    return operand_fitting(builder, dtype_bit(dtype), fit, form, ROLE_DATA, target);
}

const Expr *operand_or_scalar_to_fill(Builder *builder, const Operand *target) {
    if (chance(builder, 75))
        return scalar_for(builder, target->dtype, ROLE_DATA);
    DTypeSet dtypes = dtypes_beside(builder, target, ALL_DTYPES);
    return operand_fitting(builder, dtypes, FIT_EXACT, &(Form){0}, ROLE_DATA, target)->expr;
}
