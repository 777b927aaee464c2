#include "generators/mutate/siblings.h"

const char *const FAMILIES[] = {
    " add sub mul div ",
    " div floor_divide remainder fmod ",
    " maximum minimum fmax fmin ",
    " max min ",
    " clamp_min clamp_max ",
    " eq ne lt le gt ge ",
    " logical_and logical_or logical_xor ",
    " bitwise_and bitwise_or bitwise_xor ",
    " bitwise_left_shift bitwise_right_shift ",
    " bitwise_not logical_not ",
    " sum mean amax amin prod ",
    " amax amin argmax argmin ",
    " any all ",
    " var std ",
    " cumsum cumprod logcumsumexp ",
    " cummax cummin ",
    " softmax log_softmax softmin ",
    " relu gelu silu sigmoid tanh leaky_relu hardtanh relu6 hardswish ",
    " sigmoid hardsigmoid elu softplus mish silu ",
    " sqrt rsqrt reciprocal square ",
    " exp expm1 exp2 ",
    " log log1p log2 ",
    " erf erfc tanh ",
    " sin cos ",
    " neg abs sign ",
    " floor ceil trunc round ",
    " isnan isinf isfinite ",
    " tril triu ",
    " cat stack ",
    " split chunk ",
    " reshape view expand ",
    " squeeze unsqueeze ",
    " t clone contiguous ",
    " float double half int long bool ",
    " zeros ones ",
    " zeros_like ones_like ",
    " new_zeros new_ones ",
    " scatter scatter_add ",
    " index_add index_copy ",
    " addcmul addcdiv ",
    " layer_norm rms_norm ",
    " conv1d conv_transpose1d ",
    " conv2d conv_transpose2d ",
    " max_pool1d avg_pool1d ",
    " max_pool2d avg_pool2d ",
    " pixel_shuffle pixel_unshuffle ",
    NULL,
};

static bool is_in(const char *family, OpId op) {
    const char *name = OPS[op].name;
    for (const char *at = family; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

bool has_sibling(const Expr *call, int slot) {
    for (int i = 0; slot == 0 && FAMILIES[i]; i++)
        if (is_in(FAMILIES[i], call->op))
            return true;
    return false;
}

static int draw_sibling(Builder *builder, OpId op) {
    int chosen = NO_OP, seen = 0;
    for (int i = 0; FAMILIES[i]; i++) {
        for (const char *name = is_in(FAMILIES[i], op) ? FAMILIES[i] + 1 : ""; *name;
             name = strchr(name, ' ') + 1) {
            int sibling = op_named(name, strcspn(name, " "));
            if (!word_is(OPS[sibling].name, OPS[op].name) && below(builder, ++seen) == 0)
                chosen = sibling;
        }
    }
    return chosen;
}

// The argument as `param` takes it, or NULL.
static const Expr *converted(Arena *arena, const Expr *value, ParamKind kind, const Param *param) {
    if (kind == PARAM_CONSTANT && param->kind == PARAM_DIMS)
        return expr_list(arena, &value, 1);
    if (kind == PARAM_DIMS && param->kind == PARAM_CONSTANT)
        return value->kind == EXPR_LIST && value->count == 1 ? value->children[0] : NULL;
    bool takes_tensor = param->kind == PARAM_TENSOR || param->kind == PARAM_OPERAND;
    bool fits = value->type == TYPE_TENSOR ? takes_tensor
                : value->type == TYPE_WORD ? param->kind == kind && value->kind == EXPR_LITERAL &&
                                                 param_takes_word(param, value->word)
                                           : param->kind == kind;
    return fits ? value : NULL;
}

// An optional parameter takes the argument of its name, and a required one may go by position.
static bool match_arguments(Arena *arena, const Expr *call, OpId op, const Expr **arguments) {
    for (int slot = 0; slot < OPS[op].param_count; slot++) {
        const Param *param = &OPS[op].params[slot];
        int from = op_param_named(call->op, param->name);
        from = from < 0 && !param->optional && slot < call->count ? slot : from;
        const Expr *value = from >= 0 ? call->children[from] : NULL;
        arguments[slot] =
            value ? converted(arena, value, OPS[call->op].params[from].kind, param) : NULL;
        if (!arguments[slot] && (value || !param->optional))
            return false;
    }
    return OPS[op].returns == OPS[call->op].returns;
}

const Expr *change_to_sibling(Builder *builder, const Expr *call, int slot) {
    (void)slot;
    FOR_EACH_OVERLOAD (op, draw_sibling(builder, call->op)) {
        const Expr *arguments[MAX_PARAMS] = {0};
        if (match_arguments(builder->arena, call, (OpId)op, arguments))
            return call_in_place_of(builder, call, (OpId)op, arguments);
    }
    builder_abandon(builder);
}
