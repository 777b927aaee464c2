#include "generators/generate/form.h"

#include <string.h>

Extent extent_constant(int64_t value) {
    return extent_settled((Extent){{value}}, 1);
}

Extent extent_settled(Extent extent, int runs) {
    for (int run = runs; run < MAX_RUNS; run++)
        extent.in[run] = extent.in[0];
    return extent;
}

Extent extent_affine(Extent extent, int64_t scale, int64_t offset) {
    FOR_EACH_RUN (run)
        extent.in[run] = scale * extent.in[run] + offset;
    return extent;
}

Extent extent_difference(Extent a, Extent b) {
    FOR_EACH_RUN (run)
        a.in[run] -= b.in[run];
    return a;
}

Extent extent_product(Extent a, Extent b) {
    FOR_EACH_RUN (run)
        a.in[run] *= b.in[run];
    return a;
}

Extent extent_lesser(Extent a, Extent b) {
    FOR_EACH_RUN (run)
        a.in[run] = a.in[run] < b.in[run] ? a.in[run] : b.in[run];
    return a;
}

int64_t extent_least(Extent extent) {
    int64_t least = extent.in[0];
    FOR_EACH_RUN (run)
        least = extent.in[run] < least ? extent.in[run] : least;
    return least;
}

int64_t extent_most(Extent extent) {
    int64_t most = extent.in[0];
    FOR_EACH_RUN (run)
        most = extent.in[run] > most ? extent.in[run] : most;
    return most;
}

bool extent_equal(Extent a, Extent b) {
    return memcmp(a.in, b.in, sizeof a.in) == 0;
}

Extent form_count(const Form *form) {
    Extent count = extent_constant(1);
    for (int axis = 0; axis < form->rank; axis++)
        count = extent_product(count, form->dims[axis]);
    return count;
}

Shape form_shape(const Form *form, int run) {
    Shape shape = {form->rank};
    for (int axis = 0; axis < form->rank; axis++)
        shape.dims[axis] = form->dims[axis].in[run];
    return shape;
}

bool form_is_static(const Form *form) {
    for (int axis = 0; axis < form->rank; axis++)
        if (!extent_is_constant(form->dims[axis]))
            return false;
    return true;
}

Form form_part(const Form *form, int first, int count) {
    Form part = {count};
    memcpy(part.dims, form->dims + first, sizeof(Extent) * (size_t)count);
    return part;
}

void form_insert(Form *form, int axis, Extent size) {
    if (form->rank == MAX_RANK)
        bug("a generated shape outgrew rank %d", MAX_RANK);
    memmove(form->dims + axis + 1, form->dims + axis, sizeof(Extent) * (size_t)(form->rank - axis));
    form->dims[axis] = size;
    form->rank++;
}

void form_remove(Form *form, int axis) {
    form->rank--;
    memmove(form->dims + axis, form->dims + axis + 1, sizeof(Extent) * (size_t)(form->rank - axis));
}

bool form_fits(const Form *form, Fit fit, const Form *other) {
    if (fit == FIT_EXACT ? form->rank != other->rank : fit == FIT_INTO && form->rank > other->rank)
        return false;
    for (int back = 1; back <= form->rank && back <= other->rank; back++) {
        FOR_EACH_RUN (run) {
            int64_t own = form->dims[form->rank - back].in[run];
            int64_t wanted = other->dims[other->rank - back].in[run];
            bool stretches =
                (fit != FIT_EXACT && own == 1) || (fit == FIT_BROADCAST && wanted == 1);
            if (own != wanted && !stretches)
                return false;
        }
    }
    return true;
}

static int64_t most_from_back(const Form *form, int back) {
    return back <= form->rank ? extent_most(form->dims[form->rank - back]) : 1;
}

int64_t form_broadcast_count(const Form *a, const Form *b) {
    int64_t count = 1;
    for (int back = 1; back <= a->rank || back <= b->rank; back++) {
        int64_t left = most_from_back(a, back), right = most_from_back(b, back);
        count *= left > right ? left : right;
    }
    return count;
}
