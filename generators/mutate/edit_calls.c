// Edits inside one statement. They see the real sizes of its operands.
#include "generators/generate/calls.h"
#include "generators/generate/indices.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/mutate/edits.h"
#include "generators/reduce/draft.h"

typedef bool SiteTest(const Site *site);

static Program program_of(const Expr **value) {
    return (Program){.output_count = 1, .outputs = value};
}

static Site draw_site(Builder *builder, const Expr *value, SiteTest *suits) {
    Program alone = program_of(&value);
    Sites sites = program_sites(builder->arena, &alone);
    Site chosen = {0};
    for (int i = 0, seen = 0; i < sites.count; i++)
        if (sites.all[i].parent && suits(&sites.all[i]) && below(builder, ++seen) == 0)
            chosen = sites.all[i];
    builder_require(builder, chosen.expr);
    return chosen;
}

static const Expr *replaced(Builder *builder, const Expr *value, const Site *site,
                            const Expr *replacement) {
    builder_require(builder, !expr_equal(site->expr, replacement));
    Case draft = {program_of(&value)};
    draft_replace(builder->arena, &draft, site->expr, replacement);
    return value;
}

static bool is_tensor_variable(const Site *site) {
    return site->expr->kind == EXPR_VARIABLE && site->expr->type == TYPE_TENSOR;
}

const Expr *edit_operand(Builder *builder, const Expr *value) {
    Site site = draw_site(builder, value, is_tensor_variable);
    const Operand *old = builder->variables[site.expr->variable];
    const Operand *other =
        chance(builder, 60)
            ? operand_existing(builder, &(Need){ALL_DTYPES, 0, MAX_GENERATED_RANK, .rival = old})
            : operand_fitting(builder, dtypes_beside(builder, old, ALL_DTYPES), FIT_INTO,
                              &old->form, ROLE_DATA, old);
    builder_require(builder, other);
    return replaced(builder, value, &site, other->expr);
}

static bool may_vary(ParamKind kind) {
    return kind == PARAM_INT || kind == PARAM_SIZES || kind == PARAM_INDEX;
}

static bool is_bound(const Site *site) {
    const Expr *expr = site->expr;
    if (expr->kind == EXPR_SLICE)
        return true;
    return expr->type == TYPE_INT && (may_vary(site->kind) || expr->kind == EXPR_LITERAL);
}

// Any axis of the tensor that the statement works on: most have few, and a miss costs little.
static Extent draw_axis_size(Builder *builder, const Expr *value) {
    const Expr *base = expr_base(value);
    const Form *form = base ? &builder->variables[base->variable]->form : NULL;
    return form && form->rank > 0 ? form->dims[below(builder, form->rank)] : extent_constant(3);
}

static const Expr *nudged(Builder *builder, int64_t integer) {
    enum { FAR = 1 << 20 };
    if (integer < -FAR || integer > FAR)
        return int_literal(builder, integer / 2);
    return int_literal(builder, ONE_OF(builder, int64_t, integer + 1, integer + 1, integer - 1,
                                       integer - 1, -integer, -integer - 1, 0, 1));
}

static const Expr *changed_slice(Builder *builder, const Expr *slice, Extent size) {
    if (chance(builder, 35))
        return draw_slice(builder, size);
    int slot = ONE_OF(builder, int, 0, 0, 1, 1, 2);
    const Expr *bound = chance(builder, 15) ? NULL
                        : slot == 2         ? int_literal(builder, 1 + below(builder, 4))
                                            : integer_slice_bound(builder, size);
    return expr_with_child(builder->arena, slice, slot, bound);
}

const Expr *edit_bound(Builder *builder, const Expr *value) {
    Site site = draw_site(builder, value, is_bound);
    Extent size = draw_axis_size(builder, value);
    const Expr *old = site.expr;
    if (old->kind == EXPR_SLICE)
        return replaced(builder, value, &site, changed_slice(builder, old, size));
    bool nudges = old->kind == EXPR_LITERAL && (!may_vary(site.kind) || chance(builder, 50));
    return replaced(builder, value, &site,
                    nudges ? nudged(builder, old->integer) : integer_aimed(builder, size));
}

static bool is_dtype(const Site *site) {
    return site->expr->type == TYPE_DTYPE;
}

const Expr *edit_dtype_argument(Builder *builder, const Expr *value) {
    Site site = draw_site(builder, value, is_dtype);
    DType dtype = draw_any_dtype(builder, ALL_DTYPES);
    return replaced(builder, value, &site, expr_dtype(builder->arena, dtype));
}
