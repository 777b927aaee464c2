#include "generators/generate/sizes.h"

static int64_t draw_nonzero(Builder *builder, int64_t room) {
    int64_t size = ONE_OF(builder, int, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6);
    if (chance(builder, builder->swarm.wide)) {
        int64_t wide = room >= 4097  ? ONE_OF(builder, int, 1000, 1024, 1025, 2049, 4096, 4097)
                       : room >= 257 ? ONE_OF(builder, int, 64, 65, 255, 256, 256, 257)
                                     : ONE_OF(builder, int, 7, 8, 9, 15, 16, 17, 31, 32, 33);
        size = wide <= room ? wide : size;
    }
    return size <= room ? size : room > 1 ? room : 1;
}

static bool draw_known_size(Builder *builder, int64_t room, Extent *size) {
    int seen = 0;
    FOR_EACH_VARIABLE (variable, builder->progress.tensors) {
        const Form *form = &builder->variables[variable]->form;
        for (int axis = 0; axis < form->rank; axis++) {
            int64_t most = extent_most(form->dims[axis]);
            if (most > 0 && most <= room && below(builder, ++seen) == 0)
                *size = form->dims[axis];
        }
    }
    return seen > 0;
}

Extent draw_size(Builder *builder, int64_t room) {
    const Swarm *swarm = &builder->swarm;
    Extent size;
    if (chance(builder, 45) && draw_known_size(builder, room, &size))
        return size;
    if (!chance(builder, swarm->dynamic))
        return extent_constant(chance(builder, swarm->empty / 2) ? 0 : draw_nonzero(builder, room));
    FOR_EACH_RUN (run)
        size.in[run] =
            run < DISTINCT_RUNS ? draw_nonzero(builder, room) : size.in[run - DISTINCT_RUNS];
    // In one run only, so that the others still carry values.
    if (chance(builder, 2 * swarm->empty))
        size.in[below(builder, swarm->runs)] = 0;
    return extent_settled(size, swarm->runs);
}

Extent draw_size_beside(Builder *builder, const Form *form) {
    int64_t room = builder->swarm.room;
    for (int axis = 0; axis < form->rank; axis++)
        if (extent_most(form->dims[axis]) > 0)
            room /= extent_most(form->dims[axis]);
    return draw_size(builder, room);
}

int draw_rank(Builder *builder, int least, int most) {
    int top = builder->swarm.top_rank;
    int rank = chance(builder, 6) ? 0 : chance(builder, 50) ? top : 1 + below(builder, top);
    return rank < least ? least : rank > most ? most : rank;
}

Form draw_form(Builder *builder, int rank) {
    Form form = {0};
    while (form.rank < rank) {
        // A square lets a transpose or a misaligned mask keep the shape, and so go unnoticed.
        bool square =
            form.rank > 0 && chance(builder, 25) &&
            extent_most(form_count(&form)) * extent_most(form.dims[0]) <= builder->swarm.room;
        Extent size = square ? form.dims[0] : draw_size_beside(builder, &form);
        form_insert(&form, below(builder, form.rank + 1), size);
    }
    return form;
}

// An axis that is broadcast in one run alone.
static Extent one_at_times(Builder *builder, Extent size) {
    size.in[below(builder, builder->swarm.runs)] = 1;
    return extent_settled(size, builder->swarm.runs);
}

Form draw_form_fitting(Builder *builder, Fit fit, const Form *form) {
    if (fit == FIT_EXACT || chance(builder, 45))
        return *form;
    int dropped = chance(builder, 45) ? below(builder, form->rank + 1) : 0;
    Form fitting = form_part(form, dropped, form->rank - dropped);
    for (int axis = 0; axis < fitting.rank; axis++) {
        Extent *size = &fitting.dims[axis];
        if (fit == FIT_BROADCAST && extent_is(*size, 1))
            *size = draw_size_beside(builder, form);
        else if (chance(builder, 35))
            *size = extent_constant(1);
        else if (!extent_is_constant(*size) && chance(builder, 5))
            *size = one_at_times(builder, *size);
    }
    if (fit == FIT_BROADCAST && !dropped && form->rank < MAX_GENERATED_RANK && chance(builder, 25))
        form_insert(&fitting, 0, draw_size_beside(builder, form));
    return fitting;
}

static int64_t draw_toward_ends(Builder *builder, int64_t low, int64_t high) {
    return chance(builder, 60)   ? random_between(builder->random, low, high)
           : chance(builder, 50) ? low
                                 : high;
}

Extent draw_between(Builder *builder, Extent low, Extent high) {
    builder_require(builder, extent_least(extent_difference(high, low)) >= 0);
    bool has_constant = extent_most(low) <= extent_least(high);
    if (has_constant && !chance(builder, builder->swarm.run_time))
        return extent_constant(draw_toward_ends(builder, extent_most(low), extent_least(high)));
    if (chance(builder, 55))
        return chance(builder, 70) ? high : low;
    Extent value;
    FOR_EACH_RUN (run)
        value.in[run] = draw_toward_ends(builder, low.in[run], high.in[run]);
    return extent_settled(value, builder->swarm.runs);
}
