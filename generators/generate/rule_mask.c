// Rules for the operators that take a mask.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"
#include "generators/generate/stores.h"

static const Operand *mask_for(Builder *builder, const Sketch *sketch) {
    return operand_mask(builder, sketch->in_place ? FIT_INTO : FIT_BROADCAST, &sketch->self->form);
}

void complete_where(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    sketch->args[0] = operand_mask_or_bytes(builder, FIT_BROADCAST, &self->form)->expr;
    sketch->args[2] = chance(builder, 35)
                          ? scalar_for(builder, self->dtype, ROLE_DATA)
                          : operand_fitting(builder, dtypes_beside(builder, self, ALL_DTYPES),
                                            FIT_INTO, &self->form, ROLE_DATA, self)
                                ->expr;
    if (chance(builder, 30)) {
        sketch->args[1] = sketch->args[2];
        sketch->args[2] = self->expr;
    }
}

void complete_masked_fill(Builder *builder, Sketch *sketch) {
    sketch->args[1] = mask_for(builder, sketch)->expr;
    sketch->args[2] = operand_or_scalar_to_fill(builder, sketch->self);
}

void complete_masked_select(Builder *builder, Sketch *sketch) {
    sketch->args[1] = mask_for(builder, sketch)->expr;
}

void complete_masked_scatter(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    sketch->args[1] = mask_for(builder, sketch)->expr;
    Form source = self->form;
    if (chance(builder, 50)) {
        // As many values as the mask takes, or a few to spare.
        source = builder_probe(builder, expr_call(builder->arena, OP_MASKED_SELECT, SPELL_METHOD,
                                                  false, sketch->args))
                     ->form;
        if (chance(builder, 50))
            source.dims[0] = extent_constant(extent_most(source.dims[0]) + below(builder, 2));
    }
    sketch->args[2] = operand_to_store(builder, self->dtype, FIT_EXACT, &source, self)->expr;
}

void complete_triangle(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    if (chance(builder, 70))
        sketch->args[1] = integer_aimed(builder, form->dims[form->rank - 1 - below(builder, 2)]);
}
