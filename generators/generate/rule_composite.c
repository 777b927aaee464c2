// The rule of every composite: its recipe, and then for each argument that is still open, whatever
// its kind suggests.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/recipe.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"

static bool is_tensor_kind(ParamKind kind) {
    return kind == PARAM_TENSOR || kind == PARAM_OPERAND;
}

Rule rule_of_composite(OpId op) {
    static const DTypeSet DTYPES_TAKEN[] = {[TAKES_ALL] = ALL_DTYPES,
                                            [TAKES_NUMBERS] = NUMBERS,
                                            [TAKES_FLOATS] = FLOATS,
                                            [TAKES_INTEGERS] = INTEGERS,
                                            [TAKES_BITS] = BOOLS | INTEGERS};
    const Recipe *recipe = &OPS[op].recipe;
    ParamKind first = OPS[op].params[0].kind;
    bool has_main = is_tensor_kind(first) || first == PARAM_TENSORS || first == PARAM_WORD;
    return (Rule){complete_composite, recipe->weight, has_main ? DTYPES_TAKEN[recipe->takes] : 0,
                  recipe->least_rank,
                  recipe->most_rank < MAX_GENERATED_RANK ? recipe->most_rank : MAX_GENERATED_RANK};
}

static const Expr *draw_tensor(Builder *builder, const Sketch *sketch, const Param *param) {
    const Operand *self = sketch->self;
    builder_require(builder, self);
    Fit fit = sketch->in_place ? FIT_INTO : FIT_BROADCAST;
    if (strstr(param->name, "mask"))
        return operand_mask(builder, fit, &self->form)->expr;
    DTypeSet dtypes = dtypes_beside(builder, self, rule_of(sketch->op).dtypes);
    return operand_fitting(builder, dtypes, fit, &self->form, ROLE_DATA, self)->expr;
}

static const Expr *draw_tensors(Builder *builder, const Operand *self) {
    const Expr *items[3] = {self->expr};
    int count = 1 + below(builder, COUNT_OF(items));
    for (int i = 1; i < count; i++)
        items[i] = operand_fitting(builder, dtype_bit(self->dtype), FIT_EXACT, &self->form,
                                   ROLE_DATA, self)
                       ->expr;
    return expr_list(builder->arena, items, count);
}

static const Expr *draw_choice(Builder *builder, const Param *param) {
    int count = 0;
    while (param->choices && param->choices[count])
        count++;
    builder_require(builder, count > 0);
    return expr_word(builder->arena, param->choices[below(builder, count)]);
}

static const Expr *draw_sizes(Builder *builder) {
    Form form = draw_form(builder, draw_rank(builder, 0, MAX_GENERATED_RANK));
    return integer_sizes(builder, &form);
}

static const Expr *draw_by_kind(Builder *builder, const Sketch *sketch, const Param *param) {
    const Operand *self = sketch->self;
    int rank = self ? self->form.rank : 0;
    DType dtype = self ? self->dtype : DTYPE_FLOAT32;
    bool is_dim = strstr(param->name, "dim") || strstr(param->name, "axis");
    switch (param->kind) {
    case PARAM_OPERAND:
        return chance(builder, 40) ? scalar_for(builder, dtype, ROLE_DATA)
                                   : draw_tensor(builder, sketch, param);
    case PARAM_TENSOR:
        return draw_tensor(builder, sketch, param);
    case PARAM_TENSORS:
        builder_require(builder, self);
        return draw_tensors(builder, self);
    case PARAM_SCALAR:
        return draw_literal(builder, dtype, ROLE_DATA);
    case PARAM_INT:
    case PARAM_CONSTANT:
        return is_dim ? dim_list(builder, 1, rank)->children[0]
                      : int_literal(builder, below(builder, 5) - 1);
    case PARAM_DIMS:
        return dim_list(builder, 1 + (chance(builder, 30) ? draw_axis(builder, rank) : 0), rank);
    case PARAM_SIZES:
        return draw_sizes(builder);
    case PARAM_FLAG:
    case PARAM_SWITCH:
        return expr_bool(builder->arena, chance(builder, 70));
    case PARAM_DTYPE:
        return expr_dtype(builder->arena,
                          draw_any_dtype(builder, self ? rule_of(sketch->op).dtypes : ALL_DTYPES));
    case PARAM_WORD:
        return draw_choice(builder, param);
    default:
        builder_require(builder, param->optional);
        return NULL;
    }
}

static int percent_given(const Param *param) {
    if (!param->optional)
        return 100;
    return param->kind == PARAM_DTYPE                                   ? 15
           : param->kind == PARAM_DIMS || param->kind == PARAM_CONSTANT ? 70
                                                                        : 40;
}

void complete_composite(Builder *builder, Sketch *sketch) {
    const OpInfo *info = &OPS[sketch->op];
    unsigned decided = sketch->self && is_tensor_kind(info->params[0].kind);
    if (info->recipe.routine)
        decided |= recipe_draw(builder, sketch->op, sketch->self, sketch->args);
    builder_require(builder,
                    !sketch->in_place || (sketch->self && sketch->args[0] == sketch->self->expr));
    for (int slot = 0; slot < info->param_count; slot++)
        if (!(decided >> slot & 1) && chance(builder, percent_given(&info->params[slot])))
            sketch->args[slot] = draw_by_kind(builder, sketch, &info->params[slot]);
}
