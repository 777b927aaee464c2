#include "generators/motifs/shapes.h"

#include <math.h>

#include "generators/generate/sizes.h"

enum { USUAL_ELEMENTS = 200, LARGEST_SIZE = 1 << 24, LARGEST_SOLVED = 512, TRIES_TO_SOLVE = 4 };

Extent shapes_size(const Shapes *shapes, const Term *term) {
    if (term->kind == TERM_NUMBER || term->kind == TERM_NAME)
        return term->kind == TERM_NAME ? shapes->sizes[term->number]
                                       : extent_constant(term->number);
    Extent left = shapes_size(shapes, term->left), right = shapes_size(shapes, term->right);
    Extent size =
        term->kind == TERM_PRODUCT
            ? extent_product(left, right)
            : extent_difference(left, extent_affine(right, term->kind == TERM_SUM ? -1 : 1, 0));
    FOR_EACH_RUN (run)
        size.in[run] = size.in[run] < 0 ? 0 : size.in[run];
    return extent_lesser(size, extent_constant(LARGEST_SIZE));
}

Form shapes_form(const Shapes *shapes, const MotifParam *param) {
    Form form = param->has_leading ? shapes->leading : (Form){0};
    for (int axis = 0; axis < param->rank; axis++)
        form.dims[form.rank++] = shapes_size(shapes, param->sizes[axis]);
    return form;
}

static double count_of(const Shapes *shapes, const MotifParam *param) {
    Form form = shapes_form(shapes, param);
    double count = 1;
    for (int axis = 0; axis < form.rank; axis++)
        count *= fmax(1, (double)extent_most(form.dims[axis]));
    return count;
}

static const MotifParam *largest_param(const Shapes *shapes) {
    const MotifParam *largest = shapes->motif->params;
    for (int i = 1; i < shapes->motif->param_count; i++)
        if (count_of(shapes, &shapes->motif->params[i]) > count_of(shapes, largest))
            largest = &shapes->motif->params[i];
    return largest;
}

double shapes_largest(const Shapes *shapes) {
    return shapes->motif->param_count ? count_of(shapes, largest_param(shapes)) : 0;
}

static unsigned names_in(const Term *term) {
    if (!term || term->kind == TERM_NUMBER)
        return 0;
    return term->kind == TERM_NAME ? 1U << term->number
                                   : names_in(term->left) | names_in(term->right);
}

static unsigned names_of(const MotifParam *param) {
    unsigned names = 0;
    for (int axis = 0; axis < param->rank; axis++)
        names |= names_in(param->sizes[axis]);
    return names;
}

// -1 if there is none.
static int draw_name(Builder *builder, unsigned names) {
    for (int skipped = names ? below(builder, __builtin_popcount(names)) : 0; skipped; skipped--)
        names &= names - 1;
    return names ? __builtin_ctz(names) : -1;
}

static bool may_be(const SizeName *name, Extent size) {
    for (int i = 0; i < name->choice_count; i++)
        if (extent_is(size, name->choices[i]))
            return true;
    return name->choice_count == 0;
}

static bool fix(Shapes *shapes, int name, Extent size) {
    shapes->sizes[name] = size;
    shapes->known |= 1U << name;
    shapes->fixed |= 1U << name;
    return may_be(&shapes->motif->sizes[name], size);
}

// Guesses all open names but one, and searches for that.
static bool solve(Builder *builder, Shapes *shapes, const Term *term, Extent size) {
    unsigned open = names_in(term) & ~shapes->known;
    if (!open || term->kind == TERM_NAME)
        return open ? fix(shapes, (int)term->number, size)
                    : extent_equal(shapes_size(shapes, term), size);
    int last = draw_name(builder, open);
    for (int tries = 0; tries < TRIES_TO_SOLVE && extent_is_constant(size); tries++) {
        bool allowed = true;
        for (int name = 0; name < shapes->motif->size_count; name++)
            if (open >> name & 1 && name != last)
                allowed &= fix(shapes, name, extent_constant(2 + below(builder, 3)));
        for (int value = 1; allowed && value <= size.in[0] && value <= LARGEST_SOLVED; value++)
            if (fix(shapes, last, extent_constant(value)) &&
                extent_equal(shapes_size(shapes, term), size))
                return true;
    }
    return false;
}

static int room_for_leading(const Motif *motif) {
    int room = 2;
    for (int i = 0; i < motif->param_count; i++)
        if (motif->params[i].has_leading && MAX_GENERATED_RANK - motif->params[i].rank < room)
            room = MAX_GENERATED_RANK - motif->params[i].rank;
    return room > 0 ? room : 0;
}

// The sizes that a constant has are the same in every run.
static unsigned static_names(const Motif *motif, bool *leading) {
    unsigned names = 0;
    *leading = false;
    for (int i = 0; i < motif->param_count; i++) {
        names |= motif->params[i].constant ? names_of(&motif->params[i]) : 0;
        *leading |= motif->params[i].constant && motif->params[i].has_leading;
    }
    return names;
}

static bool suits_constants(const Shapes *shapes) {
    bool leading;
    unsigned names = static_names(shapes->motif, &leading) & shapes->known;
    for (int name = 0; name < shapes->motif->size_count; name++)
        if (names >> name & 1 && !extent_is_constant(shapes->sizes[name]))
            return false;
    return !leading || form_is_static(&shapes->leading);
}

bool shapes_fit(Builder *builder, Shapes *shapes, const MotifParam *param, const Form *form) {
    Shapes fitted = *shapes;
    int extra = form->rank - param->rank;
    if (extra < 0 || extra > (param->has_leading ? room_for_leading(shapes->motif) : 0))
        return false;
    if (param->has_leading) {
        fitted.leading = form_part(form, 0, extra);
        fitted.knows_leading = true;
        if (shapes->knows_leading && !form_fits(&fitted.leading, FIT_EXACT, &shapes->leading))
            return false;
    }
    for (int axis = 0; axis < param->rank; axis++)
        if (!solve(builder, &fitted, param->sizes[axis], form->dims[extra + axis]))
            return false;
    if (!suits_constants(&fitted))
        return false;
    *shapes = fitted;
    return true;
}

static unsigned free_names(const Shapes *shapes) {
    unsigned names = 0;
    for (int name = 0; name < shapes->motif->size_count; name++)
        names |= shapes->motif->sizes[name].choice_count ? 0 : 1U << name;
    return names & ~shapes->fixed;
}

// Sizes that differ tell a wrong axis by its shape, and so let a compiler's mistake be loud.
static int64_t draw_unused(Builder *builder, const Shapes *shapes) {
    int64_t size = 0;
    for (bool is_used = true, is_first = true; is_used && (is_first || chance(builder, 70));
         is_first = false) {
        size = ONE_OF(builder, int, 2, 2, 3, 3, 4, 4, 5, 6, 8);
        is_used = false;
        for (int name = 0; name < shapes->motif->size_count; name++)
            is_used |= shapes->known >> name & 1 && extent_is(shapes->sizes[name], size);
    }
    return size;
}

static void shrink(Builder *builder, Shapes *shapes, int least) {
    while (shapes_largest(shapes) > USUAL_ELEMENTS) {
        unsigned names = names_of(largest_param(shapes)) & free_names(shapes);
        for (int name = 0; name < shapes->motif->size_count; name++)
            if (shapes->sizes[name].in[0] <= least)
                names &= ~(1U << name);
        if (!names)
            return;
        Extent *size = &shapes->sizes[draw_name(builder, names)];
        *size = extent_affine(*size, 1, -1);
    }
}

// Long enough for a vector and its tail.
static void widen(Builder *builder, Shapes *shapes) {
    int name = draw_name(builder, free_names(shapes));
    if (name < 0)
        return;
    Extent old = shapes->sizes[name];
    shapes->sizes[name] = extent_constant(ONE_OF(builder, int, 9, 16, 17, 19, 32, 33, 37, 65, 70));
    if (shapes_largest(shapes) > 2 * USUAL_ELEMENTS)
        shapes->sizes[name] = old;
}

static int64_t draw_common_size(Builder *builder, const Shapes *shapes) {
    int name = draw_name(builder, shapes->fixed);
    return name >= 0 ? extent_most(shapes->sizes[name]) : ONE_OF(builder, int, 2, 3, 3, 4, 4);
}

void shapes_draw(Builder *builder, Shapes *shapes, SizeWishes wishes) {
    int64_t common = chance(builder, wishes.equal) ? draw_common_size(builder, shapes) : 0;
    for (int name = 0; name < shapes->motif->size_count; name++) {
        const SizeName *written = &shapes->motif->sizes[name];
        if (shapes->known >> name & 1)
            continue;
        int64_t size = common ? common : draw_unused(builder, shapes);
        size = size < wishes.least ? size + wishes.least - 2 : size;
        shapes->sizes[name] = extent_constant(
            written->choice_count ? written->choices[below(builder, written->choice_count)] : size);
        shapes->known |= 1U << name;
    }
    int leading = shapes->knows_leading ? 0 : below(builder, 1 + room_for_leading(shapes->motif));
    while (leading-- > 0)
        form_insert(&shapes->leading, 0, extent_constant(common ? common : 2 + below(builder, 2)));
    if (common)
        return;
    shrink(builder, shapes, wishes.least);
    if (chance(builder, shapes->motif->size_count <= 2 ? 35 : 15))
        widen(builder, shapes);
}

static Extent *draw_changeable(Builder *builder, Shapes *shapes, unsigned names, bool may_vary) {
    bool leading_is_static;
    unsigned static_ones = static_names(shapes->motif, &leading_is_static);
    int name = draw_name(builder, names & free_names(shapes) & ~(may_vary ? static_ones : 0));
    bool has_leading = false;
    for (int i = 0; i < shapes->motif->param_count; i++)
        has_leading |= shapes->motif->params[i].has_leading && shapes->leading.rank > 0;
    if (has_leading && !shapes->knows_leading && !(may_vary && leading_is_static) &&
        (name < 0 || chance(builder, 35)))
        return &shapes->leading.dims[0];
    builder_require(builder, name >= 0);
    return &shapes->sizes[name];
}

static bool may_vary(const Builder *builder) {
    return builder->swarm.runs > 1 && builder->options->profile != PROFILE_STATIC;
}

static Extent varied(Builder *builder, Extent size) {
    for (int run = 1; run < MAX_RUNS; run++)
        size.in[run] = run < DISTINCT_RUNS ? size.in[0] + ONE_OF(builder, int, -1, 1, 1, 2, 3)
                                           : size.in[run - DISTINCT_RUNS];
    return extent_settled(size, builder->swarm.runs);
}

void shapes_make_dynamic(Builder *builder, Shapes *shapes) {
    builder_require(builder, may_vary(builder));
    Extent *size = draw_changeable(builder, shapes, ~0U, true);
    builder_require(builder, extent_least(*size) > 0);
    *size = varied(builder, *size);
}

void shapes_make_empty(Builder *builder, Shapes *shapes) {
    bool in_one_run = may_vary(builder) && chance(builder, 50);
    Extent *size = draw_changeable(builder, shapes, ~0U, in_one_run);
    if (in_one_run)
        size->in[below(builder, builder->swarm.runs)] = 0;
    *size = in_one_run ? extent_settled(*size, builder->swarm.runs) : extent_constant(0);
}

void shapes_make_one(Builder *builder, Shapes *shapes) {
    *draw_changeable(builder, shapes, ~0U, false) = extent_constant(1);
}

void shapes_make_large(Builder *builder, Shapes *shapes, int64_t elements) {
    builder_require(builder, shapes->motif->param_count > 0);
    Extent *size = draw_changeable(builder, shapes, names_of(largest_param(shapes)), false);
    // The size may stand twice in a shape, so the least that is enough is found by halving.
    int64_t low = 1, high = elements;
    while (low < high) {
        *size = extent_constant((low + high) / 2);
        if (shapes_largest(shapes) < (double)elements)
            low = size->in[0] + 1;
        else
            high = size->in[0];
    }
    *size = extent_constant(low | 1);
}
