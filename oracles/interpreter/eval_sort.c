// sort and argsort. A lane is always sorted ascending; a descending one is then read backwards.
#include <stdlib.h>

#include "oracles/interpreter/evaluators.h"

typedef struct {
    Element element;
    int64_t position; // in the lane; negated in a descending sort, so that ties keep their order
    double lowest_from_here; // the least that this float or a later one may be
    Doubt doubt;             // about the position
} Entry;

typedef struct {
    Machine *machine;
    DType dtype;
    bool descending, stable;
    int64_t count;
    Entry *entries;
} Sorting;

static int by_position(const Entry *a, const Entry *b) {
    return (a->position > b->position) - (a->position < b->position);
}

static int by_integer(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    int64_t x = a->element.integer, y = b->element.integer;
    return x == y ? by_position(a, b) : x < y ? -1 : 1;
}

static int by_real(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    double x = a->element.real.value, y = b->element.real.value;
    if (x == y || (isnan(x) && isnan(y)))
        return by_position(a, b);
    return x < y || isnan(y) ? -1 : 1;
}

static void settle_integers(const Sorting *sorting) {
    Entry *entries = sorting->entries;
    for (int64_t at = 1; !sorting->stable && at < sorting->count; at++)
        if (entries[at - 1].element.integer == entries[at].element.integer)
            entries[at - 1].doubt = entries[at].doubt = DOUBT_TIE;
}

// Floats that tie, or whose intervals overlap. Unless they are sure to keep their order, any of
// them may land in the place of any other.
static void settle_group(const Sorting *sorting, Entry *group, int64_t count) {
    Real any = group->element.real;
    for (int64_t at = 1; at < count; at++) {
        Real x = group[at].element.real;
        any = real_hull(any, x);
        any.loose_sign |= x.value == 0 && !signbit(x.value) != !signbit(any.value);
    }
    bool ties = real_is_point(any) || real_is_nan(any);
    if (count == 1 || (ties && sorting->stable))
        return;
    for (int64_t at = 0; at < count; at++) {
        any.value = group[at].element.real.value;
        group[at].element.real = any;
        group[at].doubt = ties ? DOUBT_TIE : DOUBT_OVERLAP;
    }
}

static void settle_reals(const Sorting *sorting) {
    Entry *entries = sorting->entries;
    int64_t numbers = sorting->count;
    while (numbers > 0 && real_is_nan(entries[numbers - 1].element.real))
        numbers--;
    if (numbers < sorting->count)
        settle_group(sorting, entries + numbers, sorting->count - numbers);
    double lowest = INFINITY, highest = -INFINITY;
    for (int64_t at = numbers - 1; at >= 0; at--) {
        if (entries[at].element.real.nan)
            give_up_on_jump(sorting->machine);
        entries[at].lowest_from_here = lowest = fmin(lowest, entries[at].element.real.low);
    }
    for (int64_t start = 0, end = 1; end <= numbers; end++) {
        highest = fmax(highest, entries[end - 1].element.real.high);
        if (end == numbers || highest < entries[end].lowest_from_here) {
            settle_group(sorting, entries + start, end - start);
            start = end;
        }
    }
}

static void sort_lane(const Sorting *sorting, const View *self, int64_t start, int64_t stride) {
    bool floats = dtype_is_float(sorting->dtype);
    for (int64_t at = 0; at < sorting->count; at++) {
        Element element = view_load(sorting->machine, self, start + at * stride);
        if (floats)
            element.real = real_flushed(sorting->dtype, element.real);
        sorting->entries[at] = (Entry){element, sorting->descending ? -at : at};
    }
    qsort(sorting->entries, (size_t)sorting->count, sizeof(Entry), floats ? by_real : by_integer);
    (floats ? settle_reals : settle_integers)(sorting);
}

static void put_lane(const Sorting *sorting, bool values, View *result, int64_t start,
                     int64_t stride) {
    for (int64_t at = 0; at < sorting->count; at++) {
        const Entry *entry = &sorting->entries[sorting->descending ? sorting->count - 1 - at : at];
        view_put(sorting->machine, result, start + at * stride,
                 values ? entry->element : (Element){llabs(entry->position)});
        if (!values && entry->doubt)
            view_put_doubt(sorting->machine, result, start + at * stride, entry->doubt);
    }
}

View *evaluate_sort(Call *call) {
    Machine *machine = call->machine;
    View *given = call->args[0].view;
    bool values = call->expr->op == OP_SORT && call->result == 0;
    int axis = axis_of(machine, integer_or(call->args[SORT_DIM], -1), given->shape.rank);
    View *result = view_fresh_following(machine, values ? given->dtype : DTYPE_INT64, &given->shape,
                                        &given, 1);
    if (view_count(given) == 0)
        return result;
    View self = at_least_rank_one(machine, given), out = at_least_rank_one(machine, result);
    Shape starts = self.shape;
    starts.dims[axis] = 1;
    Sorting sorting = {machine,
                       self.dtype,
                       integer_or(call->args[SORT_DESCENDING], false),
                       integer_or(call->args[SORT_STABLE], false),
                       self.shape.dims[axis],
                       ARENA_ARRAY(machine->arena, Entry, self.shape.dims[axis])};
    FOR_EACH_INDEX (index, &starts) {
        sort_lane(&sorting, &self, view_at(&self, index), self.strides[axis]);
        put_lane(&sorting, values, result, view_at(&out, index), out.strides[axis]);
    }
    return result;
}
