#include "oracles/interpreter/view.h"

#include <math.h>
#include <string.h>

#include "oracles/interpreter/sampling.h"

// Under `most_elements`, a layout with gaps may take this many times the room.
enum { MOST_SPARSE = 256 };
// What a composite makes on the way may be larger than its result.
enum { ROOM_IN_A_BODY = 8 };

void shape_append(Machine *machine, Shape *shape, int64_t size) {
    if (shape->rank == MAX_RANK)
        machine_reject(machine, "the rank is above the limit of %d", MAX_RANK);
    shape->dims[shape->rank++] = size;
}

static _Noreturn void reject_bytes(Machine *machine) {
    machine_reject(machine, "the tensors of this run are above the limit of %d GiB",
                   MAX_RUN_BYTES >> 30);
}

static void check_elements(Machine *machine, int64_t count) {
    if (machine->most_elements &&
        count > machine->most_elements * (machine->composite ? ROOM_IN_A_BODY : 1))
        machine_reject(machine, "a tensor has more than %lld elements",
                       (long long)machine->most_elements);
}

void shape_check(Machine *machine, DType dtype, const Shape *shape) {
    int64_t extent = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] < 0)
            machine_reject(machine, "shape %s has a negative size",
                           shape_text(machine->arena, shape));
        // An empty tensor still has strides, which must not overflow.
        if (shape->dims[axis] && __builtin_mul_overflow(extent, shape->dims[axis], &extent))
            reject_bytes(machine);
    }
    int64_t count = shape_count(shape);
    if (count > MAX_RUN_BYTES || count * (int64_t)dtype_size(dtype) > MAX_RUN_BYTES)
        reject_bytes(machine);
    check_elements(machine, count);
}

Shape shape_broadcast(Machine *machine, const Shape *a, const Shape *b) {
    Shape result = a->rank >= b->rank ? *a : *b;
    const Shape *shorter = a->rank >= b->rank ? b : a;
    for (int axis = 0; axis < shorter->rank; axis++) {
        int64_t *size = &result.dims[result.rank - shorter->rank + axis];
        if (*size == 1)
            *size = shorter->dims[axis];
        else if (shorter->dims[axis] != 1 && shorter->dims[axis] != *size)
            machine_reject(machine, "shapes %s and %s do not broadcast",
                           shape_text(machine->arena, a), shape_text(machine->arena, b));
    }
    return result;
}

View *view_fresh(Machine *machine, DType dtype, const Shape *shape, const Layout *layout) {
    shape_check(machine, dtype, shape);
    struct Fresh {
        View view;
        Storage storage;
        Share share;
        int64_t writes;
    } *fresh = ARENA_NEW(machine->arena, struct Fresh);
    int64_t length = layout_strides(layout, shape, fresh->view.strides);
    int64_t width = (int64_t)dtype_size(dtype);
    if (length > MAX_RUN_BYTES || length * width > MAX_RUN_BYTES - machine->bytes_used)
        reject_bytes(machine);
    check_elements(machine, length / MOST_SPARSE);
    machine->bytes_used += length * width;
    fresh->storage =
        (Storage){arena_alloc(machine->arena, (size_t)(length * width)), length, width};
    fresh->share.family_writes = &fresh->writes;
    fresh->storage.has_gaps = length > shape_count(shape);
    fresh->storage.share = &fresh->share;
    fresh->view.dtype = dtype;
    fresh->view.shape = *shape;
    fresh->view.offset = layout ? layout->offset : 0;
    fresh->view.storage = &fresh->storage;
    fresh->view.share = &fresh->share;
    return &fresh->view;
}

View *view_alias(Machine *machine, const View *view) {
    View *alias = arena_copy(machine->arena, view, sizeof *view);
    alias->maybe_twin = false;
    return alias;
}

View *view_of_element(Machine *machine, DType dtype, Element element) {
    View *view = view_fresh(machine, dtype, &(Shape){0}, NULL);
    view_put(machine, view, 0, element);
    return view;
}

View view_broadcast(Machine *machine, const View *view, const Shape *shape) {
    View result = *view;
    result.shape = *shape;
    int added = shape->rank - view->shape.rank;
    bool fits = added >= 0;
    for (int axis = 0; fits && axis < shape->rank; axis++) {
        int64_t size = axis < added ? 1 : view->shape.dims[axis - added];
        fits = size == 1 || size == shape->dims[axis];
        result.strides[axis] =
            axis >= added && size == shape->dims[axis] ? view->strides[axis - added] : 0;
        result.expanded |= size == 1 && shape->dims[axis] > 1;
    }
    if (!fits)
        machine_reject(machine, "shape %s cannot be expanded to %s",
                       shape_text(machine->arena, &view->shape), shape_text(machine->arena, shape));
    return result;
}

void view_insert_axis(Machine *machine, View *view, int axis) {
    int64_t stride = axis < view->shape.rank ? view->shape.dims[axis] * view->strides[axis] : 1;
    shape_append(machine, &view->shape, 1);
    for (int later = view->shape.rank - 1; later > axis; later--) {
        view->shape.dims[later] = view->shape.dims[later - 1];
        view->strides[later] = view->strides[later - 1];
    }
    view->shape.dims[axis] = 1;
    view->strides[axis] = stride;
}

void view_remove_axis(View *view, int axis) {
    for (view->shape.rank--; axis < view->shape.rank; axis++) {
        view->shape.dims[axis] = view->shape.dims[axis + 1];
        view->strides[axis] = view->strides[axis + 1];
    }
}

void view_narrow(View *view, int axis, int64_t start, int64_t count, int64_t step) {
    if (count > 0 && view_count(view) > 0)
        view->offset += start * view->strides[axis];
    if (count > 1)
        view->strides[axis] *= step;
    view->shape.dims[axis] = count;
}

static char *address_of(const View *view, int64_t at) {
    return (char *)view->storage->data + at * (int64_t)dtype_size(view->dtype);
}

static bool is_plain_nan(const View *view, int64_t at) {
    double plain;
    dtype_store_float(view->dtype, &plain, 0, NAN);
    return memcmp(address_of(view, at), (char *)&plain, dtype_size(view->dtype)) == 0;
}

static void note_if_signalling(Machine *machine, DType dtype, const void *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, dtype_size(dtype));
    bool is_quiet = bits >> (DTYPES[dtype].precision - 2) & 1;
    if (is_quiet || machine->has_signalling_nan)
        return;
    machine_will_change(machine, &machine->has_signalling_nan, sizeof(bool));
    machine->has_signalling_nan = true;
}

static _Noreturn void give_up_on_doubt(Machine *machine, Doubt doubt) {
    if (doubt == DOUBT_UNSPECIFIED)
        machine_give_up(machine, "an element is read whose value PyTorch leaves open");
    if (doubt == DOUBT_TIE)
        machine_give_up(machine, "a sort without stable=True may put equal elements in any order");
    machine_give_up(machine, "inexact floats lie too near each other for a sort to have one order: "
                             "their intervals straddle the jump");
}

static Bound bound_of(Real x) {
    return (Bound){x.low, x.high, x.nan, x.loose_sign, .slack = x.slack};
}

static Real real_of_bound(double value, const Bound *bound) {
    return (Real){value, bound->low, bound->high, bound->nan, bound->loose_sign, bound->slack};
}

// Through view(dtype), an element may be a part of one that has a mark, or several of them.
static int mark_under(const View *view, int64_t at) {
    const Storage *storage = view->storage;
    int64_t width = (int64_t)dtype_size(view->dtype);
    if (!storage->marks || width == storage->width)
        return storage->marks ? storage->marks[at] : 0;
    int mark = 0;
    for (int64_t byte = at * width; !mark && byte < (at + 1) * width; byte++)
        mark = storage->marks[byte / storage->width];
    return mark;
}

Element view_load(Machine *machine, const View *view, int64_t at) {
    const Storage *storage = view->storage;
    if (view->share->writes_seen != *view->share->family_writes)
        machine_give_up(machine, "the effect of a write depends on whether an operator such as "
                                 "reshape, contiguous or a cast made a copy");
    int mark = mark_under(view, at);
    if (mark > DTYPE_COUNT)
        give_up_on_doubt(machine, (Doubt)mark);
    if (mark && mark != 1 + (int)view->dtype)
        machine_give_up(machine, "view(dtype) shows the bits of an inexact float, a computed NaN "
                                 "or a zero of unspecified sign");
    if (!dtype_is_float(view->dtype)) {
        int64_t integer = dtype_load_int(view->dtype, storage->data, at);
        if (view->dtype == DTYPE_BOOL && integer > 1)
            machine_give_up(machine, "view(dtype) makes a bool byte other than 0 or 1");
        return (Element){integer};
    }
    double value = dtype_load_float(view->dtype, storage->data, at);
    if (mark)
        return (Element){.real = real_of_bound(storage->values ? storage->values[at] : value,
                                               &storage->bounds[at])};
    if (!isnan(value))
        return (Element){.real = {value, value, value}};
    note_if_signalling(machine, view->dtype, address_of(view, at));
    // A copy through a float register need not keep a NaN's payload.
    return (Element){.real = is_plain_nan(view, at) ? real_exact(NAN) : real_computed_nan()};
}

static bool is_exact(Real x) {
    return !x.loose_sign && (real_is_point(x) || real_is_nan(x));
}

double vagueness_of(DType dtype, Real x) {
    double largest = DTYPES[dtype].largest;
    if (real_is_nan(x) || (!x.nan && (x.low > largest || x.high < -largest)))
        return 0;
    return x.nan || isinf(x.value) ? INFINITY : (x.high - x.low) / fmax(fabs(x.value), 1);
}

static void put_mark(Machine *machine, Storage *storage, int64_t at, int mark) {
    if (!storage->marks) {
        storage->marks = ARENA_ARRAY(machine->arena, uint8_t, storage->length);
        storage->bounds = ARENA_ARRAY(machine->arena, Bound, storage->length);
        if (machine->sampling)
            storage->values = ARENA_ARRAY(machine->arena, double, storage->length);
    }
    storage->marks[at] = (uint8_t)mark;
}

void view_put_doubt(Machine *machine, View *view, int64_t at, Doubt doubt) {
    machine->has_doubts = true;
    put_mark(machine, view->storage, at, (int)doubt);
}

static void check_not_anything(Machine *machine, Real x) {
    if (x.low == -INFINITY && x.high == INFINITY)
        machine_give_up(machine, "a float result could be anything: it hangs on the order of an "
                                 "overflow, or on an inexact operand at a jump or a pole");
}

static void put_bound(Machine *machine, View *view, int64_t at, Real x) {
    check_not_anything(machine, x);
    put_mark(machine, view->storage, at, 1 + (int)view->dtype);
    view->storage->bounds[at] = bound_of(x);
    machine->vagueness = fmax(machine->vagueness, vagueness_of(view->dtype, x));
}

// The bytes get the value itself, so that a Python number, which is read from them, is the same in
// every sample.
static void put_sampled(Machine *machine, View *view, int64_t at, Real x) {
    check_not_anything(machine, x);
    if (machine->sampling->keep == KEEP_VALUE)
        return;
    Real kept = sampling_keep(machine->sampling, view->dtype,
                              (uint64_t)view->storage->length << 32 | (uint64_t)at, x);
    if (is_exact(x))
        return;
    put_mark(machine, view->storage, at, 1 + (int)view->dtype);
    view->storage->bounds[at] = bound_of(kept);
    view->storage->values[at] = kept.value;
}

void view_put(Machine *machine, View *view, int64_t at, Element element) {
    Storage *storage = view->storage;
    if (storage->marks)
        storage->marks[at] = 0;
    if (!dtype_is_float(view->dtype)) {
        dtype_store_int(view->dtype, storage->data, at, element.integer);
        return;
    }
    double value = element.real.value;
    dtype_store_float(view->dtype, storage->data, at, isnan(value) ? NAN : value);
    if (machine->sampling)
        put_sampled(machine, view, at, element.real);
    else if (!is_exact(element.real))
        put_bound(machine, view, at, element.real);
}

void view_overwrite(Machine *machine, View *view, int64_t at, Element element) {
    Storage *storage = view->storage;
    size_t width = dtype_size(view->dtype);
    if ((int64_t)width != storage->width &&
        (storage->marks || (dtype_is_float(view->dtype) && !is_exact(element.real))))
        machine_give_up(
            machine,
            "a write through view(dtype) of another width meets the bits of an inexact float");
    char before[sizeof(double)];
    memcpy(before, address_of(view, at), width);
    bool was_inexact = storage->marks && storage->marks[at];
    machine_will_change(machine, address_of(view, at), width);
    if (storage->marks) {
        machine_will_change(machine, &storage->marks[at], 1);
        machine_will_change(machine, &storage->bounds[at], sizeof(Bound));
    } else if (dtype_is_float(view->dtype) && !is_exact(element.real)) {
        machine_will_change(machine, storage, sizeof *storage);
    }
    view_put(machine, view, at, element);
    if (was_inexact || (storage->marks && storage->marks[at]) ||
        memcmp(before, address_of(view, at), width) != 0) {
        machine_will_change(machine, view->share, sizeof(Share));
        machine_will_change(machine, view->share->family_writes, sizeof(int64_t));
        view->share->writes_seen++;
        ++*view->share->family_writes;
    }
}

static bool is_dense(const View *view) {
    int64_t stride = 1;
    for (int axis = view->shape.rank - 1; axis >= 0; stride *= view->shape.dims[axis--])
        if (view->shape.dims[axis] > 1 && view->strides[axis] != stride)
            return false;
    return true;
}

// Whether its elements lie in one run of bytes, which loading and storing would leave as they are.
static bool is_plain(const View *view) {
    int64_t count = view_count(view);
    if (count == 0 || view->storage->marks ||
        view->share->writes_seen != *view->share->family_writes || !is_dense(view))
        return false;
    const void *data = address_of(view, view->offset);
    for (int64_t at = 0; view->dtype == DTYPE_BOOL && at < count; at++)
        if (((const uint8_t *)data)[at] > 1)
            return false;
    for (int64_t at = 0; dtype_is_float(view->dtype) && at < count; at++)
        if (isnan(dtype_load_float(view->dtype, data, at)))
            return false;
    return true;
}

// Its numbers are exact in every evaluation, so their copies need no samples.
static void put_constant(Machine *machine, View *result, const View *source) {
    size_t width = dtype_size(source->dtype);
    FOR_EACH_INDEX (index, &source->shape) {
        int64_t from = view_at(source, index), to = view_at(result, index);
        Element element = view_load(machine, source, from);
        if (isnan(element.real.value)) {
            view_put(machine, result, to, element);
            continue;
        }
        if (result->storage->marks)
            result->storage->marks[to] = 0;
        memcpy(address_of(result, to), address_of(source, from), width);
    }
}

void view_put_all(Machine *machine, View *result, const View *source) {
    if (machine->sampling && source->storage->constant && result->dtype == source->dtype &&
        dtype_is_float(source->dtype)) {
        put_constant(machine, result, source);
        return;
    }
    // Every evaluation of the second oracle must store the same elements, exact or not.
    if (!machine->sampling && result->dtype == source->dtype &&
        shape_equal(&result->shape, &source->shape) && !result->storage->marks &&
        is_dense(result) && is_plain(source)) {
        memcpy(address_of(result, result->offset), address_of(source, source->offset),
               (size_t)view_count(source) * dtype_size(source->dtype));
        return;
    }
    FOR_EACH_INDEX (index, &source->shape) {
        int64_t at = view_at(source, index);
        int mark = mark_under(source, at);
        if (mark > DTYPE_COUNT)
            view_put_doubt(machine, result, view_at(result, index), (Doubt)mark);
        else
            view_set(machine, result, index,
                     element_cast(machine, view_load(machine, source, at), source->dtype,
                                  result->dtype));
    }
}

Tensor view_snapshot(Arena *arena, const View *view) {
    Tensor tensor = tensor_new(arena, view->dtype, &view->shape);
    size_t width = dtype_size(view->dtype);
    char *next = tensor.data;
    FOR_EACH_INDEX (index, &view->shape) {
        memcpy(next, address_of(view, view_at(view, index)), width);
        next += width;
    }
    return tensor;
}

Expected view_expected(Machine *machine, const View *view) {
    if ((!machine->sampling || view->storage->constant) && is_plain(view))
        return (Expected){tensor_copy(
            machine->arena, &(Tensor){view->dtype, view->shape, address_of(view, view->offset)})};
    Expected expected = {tensor_new(machine->arena, view->dtype, &view->shape)};
    bool floats = dtype_is_float(view->dtype);
    Bound *bounds = floats && view->storage->marks
                        ? ARENA_ARRAY(machine->arena, Bound, view_count(view))
                        : NULL;
    int64_t at = 0;
    FOR_EACH_INDEX (index, &view->shape) {
        Element element = view_get(machine, view, index);
        Real x = element.real;
        if (floats)
            tensor_set_float(&expected.tensor, at, isnan(x.value) ? NAN : x.value);
        else
            tensor_set_int(&expected.tensor, at, element.integer);
        float finite_width = floats && machine->sampling
                                 ? sampling_finite_width(machine->sampling, view->dtype, x)
                                 : 0;
        if (bounds) {
            bounds[at] = bound_of(x);
            bounds[at].finite_width = finite_width;
        }
        at++;
    }
    expected.bounds = bounds;
    return expected;
}
