#include "oracles/interpreter/gradients.h"

#include "corpus/library/tape.h"
#include "oracles/interpreter/datums.h"

// The tape's host. A kink is a point where an operator has no single derivative.
typedef struct {
    ReferenceHost reference;
    bool creates_graph, has_created_graph, has_met_kink;
    bool doubts_kinks; // each then gives an interval that takes in all its derivatives
    uint64_t doubt_count;
} Deriver;

static Deriver *deriver_of(const Tape *tape) {
    return (Deriver *)tape_host(tape);
}

static const View *view_of(Datum tensor) {
    return tensor.handle;
}

static const void *storage_of(Datum tensor) {
    return view_of(tensor)->share->family_writes;
}

static bool may_be_view(Datum source) {
    return view_of(source)->layout_unknown;
}

static Holds worst_element(Host *host, Datum tensor) {
    const View *view = view_of(tensor);
    Holds worst = HOLDS_FINITE;
    FOR_EACH_INDEX (index, &view->shape) {
        Real x = view_get(machine_of(host), view, index).real;
        if (x.nan)
            return HOLDS_NAN;
        if (isinf(x.low) || isinf(x.high))
            worst = HOLDS_INFINITY;
    }
    return worst;
}

static void will_change(Host *host, void *place, size_t size) {
    machine_will_change(machine_of(host), place, size);
}

static void tolerate(Host *host) {
    machine_tolerate(machine_of(host));
}

static bool shares_storage(Datum a, Datum b) {
    return view_of(a)->storage == view_of(b)->storage;
}

static void give_up(Host *host, const char *message) {
    machine_give_up(machine_of(host), "%s", message);
}

static Tape *tape_for(Host *host) {
    static const TapeJudge JUDGE = {storage_of, may_be_view, worst_element, will_change, tolerate};
    Machine *machine = machine_of(host);
    if (machine->tape)
        return machine->tape;
    Deriver *deriver = ARENA_NEW(machine->arena, Deriver);
    deriver->reference = *(ReferenceHost *)host;
    machine_will_change(machine, &machine->tape, sizeof(Tape *));
    return machine->tape =
               tape_new((TapeOwner){&deriver->reference.host, shares_storage, give_up, &JUDGE});
}

// The tape starts when the program itself detaches a tensor, which may become a leaf next.
Datum gradients_detached(Host *host, const Datum *args) {
    const Machine *machine = machine_of(host);
    if (machine->tape || word_is(machine->composite, "detach") ||
        word_is(machine->composite, "data"))
        tape_detach(tape_for(host), args[0], host_truth(host, args[1]));
    return args[0];
}

Datum gradients_detach_in_place(Host *host, const Datum *args) {
    tape_detach_in_place(tape_for(host), args[0]);
    return args[0];
}

Datum gradients_set_requires_grad(Host *host, const Datum *args) {
    tape_set_requires_grad(tape_for(host), args[0], host_truth(host, args[1]));
    return args[0];
}

Datum gradients_are_needed(Host *host, const Datum *args) {
    Tape *tape = machine_of(host)->tape;
    return datum_bool(tape && tape_needs_gradient(tape, args[0]));
}

Datum gradients_fills_storage(Host *host, const Datum *args) {
    (void)host;
    const View *view = view_of(args[0]);
    return datum_bool(!view->layout_unknown && view_is_contiguous(view) && view->offset == 0 &&
                      view->storage->length == view_count(view));
}

static bool has_same_intervals(Machine *machine, const View *a, const View *b) {
    FOR_EACH_INDEX (index, &a->shape) {
        Real x = view_get(machine, a, index).real, y = view_get(machine, b, index).real;
        if (x.low != y.low || x.high != y.high)
            return false;
    }
    return true;
}

static double largest_size(Machine *machine, const View *view) {
    double largest = 0;
    FOR_EACH_INDEX (index, &view->shape)
        largest = fmax(largest, fabs(view_get(machine, view, index).real.value));
    return largest;
}

// No two samples of the second oracle are alike, so there a doubt is a huge number.
static bool shows_doubt(Machine *machine, const View *gradient, const View *doubted) {
    if (machine->sampling)
        return largest_size(machine, doubted) > 1024 * largest_size(machine, gradient);
    return !has_same_intervals(machine, gradient, doubted);
}

// The huge numbers differ, so that two of them do not cancel.
static Real doubted(Deriver *deriver, DType dtype, Real x, double jump) {
    if (deriver->reference.machine->sampling) {
        double size = 1 + fmod((double)++deriver->doubt_count * 0.6180339887498949, 1);
        return real_rounded(dtype, real_exact(ldexp(size * jump, 40)));
    }
    x.low = add_down(x.low, -2 * jump);
    x.high = add_up(x.high, 2 * jump);
    return real_rounded(dtype, x);
}

// A kink does no harm if what comes of it is dropped later, as where relu follows relu. A second
// pass shows that: it ends with the same intervals although it doubts every kink.
static void check_unique(Machine *machine, Backward request, Datum gradients) {
    deriver_of(machine->tape)->doubts_kinks = true;
    request.create_graph = false;
    Datum second = tape_backward(machine->tape, &request);
    for (int i = 0; i < gradients.count; i++)
        if (gradients.items[i].type == TYPE_TENSOR &&
            shows_doubt(machine, view_of(gradients.items[i]), view_of(second.items[i])))
            machine_give_up(machine, "the derivative is not unique, as for relu at 0 or a tie");
}

// Where a first gradient is constant, PyTorch may give it no history, and then refuses a second.
static void check_not_constant(Machine *machine, Datum gradients) {
    for (int i = 0; i < gradients.count; i++) {
        if (gradients.items[i].type != TYPE_TENSOR)
            continue;
        const View *view = view_of(gradients.items[i]);
        bool may_be_zero = true;
        FOR_EACH_INDEX (index, &view->shape)
            may_be_zero &= real_contains(view_get(machine, view, index).real, 0);
        if (may_be_zero)
            machine_give_up(machine, "a second derivative is 0, so the first may have no history");
    }
}

// A derivative may drop a term by selecting 0, or by multiplying by 0, which keeps its sign.
static void loosen_zeros(Machine *machine, View *view) {
    FOR_EACH_INDEX (index, &view->shape) {
        Element element = view_get(machine, view, index);
        element.real.loose_sign = true;
        if (element.real.value == 0)
            view_set(machine, view, index, element);
    }
}

// PyTorch may give one tensor for several gradients, a seed itself, or an expanded one.
static Datum own_gradients(Machine *machine, Datum gradients, Datum seeds) {
    Datum *items = ARENA_ARRAY(machine->arena, Datum, gradients.count);
    for (int i = 0; i < gradients.count; i++) {
        items[i] = gradients.items[i];
        if (items[i].type != TYPE_TENSOR)
            continue;
        items[i] = copy_of(machine, items[i]);
        loosen_zeros(machine, items[i].handle);
        ((View *)items[i].handle)->layout_unknown = true;
        tape_freeze(machine->tape, items[i]);
    }
    for (int i = 0; i < seeds.count; i++)
        tape_freeze(machine->tape, seeds.items[i]);
    return datum_list(items, gradients.count);
}

Datum gradients_walk_back(Host *host, const Datum *args) {
    Tape *tape = tape_for(host);
    Deriver *deriver = deriver_of(tape);
    Backward request = backward_of(host, args);
    deriver->has_met_kink = deriver->doubts_kinks = false;
    deriver->creates_graph = request.create_graph;
    tape_check_seeds(tape, &request);
    Datum gradients = tape_backward(tape, &request);
    if (deriver->has_met_kink)
        check_unique(machine_of(host), request, gradients);
    if (deriver->has_created_graph)
        check_not_constant(machine_of(host), gradients);
    deriver->has_created_graph |= request.create_graph;
    if (!host_truth(host, args[5]))
        tape_free_graph(tape);
    return own_gradients(machine_of(host), gradients, request.seeds);
}

Datum gradients_at_kink(Host *host, const Datum *args) {
    Machine *machine = machine_of(host);
    Deriver *deriver = deriver_of(machine->tape);
    Datum value = deriver->doubts_kinks ? copy_of(machine, args[0]) : args[0];
    View *result = value.handle;
    View where = view_broadcast(machine, view_of(args[1]), &result->shape);
    View grad = view_broadcast(machine, view_of(args[2]), &result->shape);
    FOR_EACH_INDEX (index, &result->shape) {
        if (!view_get(machine, &where, index).integer)
            continue;
        if (deriver->creates_graph)
            machine_give_up(machine, "a second derivative would not be unique");
        double jump = real_abs(view_get(machine, &grad, index).real).high;
        deriver->has_met_kink |= jump > 0;
        if (jump == 0 || !deriver->doubts_kinks)
            continue;
        Real x = doubted(deriver, result->dtype, view_get(machine, result, index).real, jump);
        view_set(machine, result, index, (Element){.real = x});
    }
    return value;
}
