// The backward pass: from the newest history to the oldest, each passes its gradient on.
#include "corpus/library/expand.h"
#include "corpus/library/tape_state.h"

// What a pass knows of one history.
typedef struct {
    History *history;
    bool is_input, leads_to_input; // the latter by its edges
    bool is_sure;                  // PyTorch has a history here too
    int term_count;
    Datum *terms;
    Datum gradient; // their sum
} Visit;

struct Pass {
    Tape *tape;
    const Backward *request;
    int count;
    Visit *visits; // by number
};

Backward backward_of(Host *host, const Datum *arguments) {
    return (Backward){arguments[0], arguments[1], arguments[2], host_truth(host, arguments[3]),
                      host_truth(host, arguments[4])};
}

static History **histories_of(Tape *tape, Datum tensors, const char *complaint) {
    History **histories = ARENA_ARRAY(tape->owner.host->arena, History *, tensors.count);
    for (int i = 0; i < tensors.count; i++)
        if (!(histories[i] = tape_history(tape, tensors.items[i])))
            tape_refuse(tape, !tape->has_second_order, complaint);
    return histories;
}

// PyTorch would have to give this very object the history that the outputs lead to.
static void check_input(Tape *tape, Datum input) {
    const Tracked *tracked = tape_tracked(tape, input);
    const Stored *stored = tape_stored(tape, input);
    if (tracked->may_be_twin)
        tape_give_up(tape, "a gradient depends on whether an operator made a new tensor");
    if (tape->has_second_order && !tracked->is_leaf)
        tape_give_up(tape, "a second derivative with respect to what is not a leaf depends on the "
                           "formula of the first");
    bool may_be_view = tracked->parent || (!tracked->is_leaf && !tracked->is_surely_base);
    if (stored && may_be_view && tracked->version != stored->version)
        tape_give_up(tape, "a gradient is taken with respect to what may be a view, after a write");
}

static bool is_wanted(const Visit *visit) {
    return visit->is_input || visit->leads_to_input;
}

static Pass start_pass(Tape *tape, const Backward *request, History *const *inputs) {
    Pass pass = {tape, request, tape->newest->number + 1};
    pass.visits = ARENA_ARRAY(tape->owner.host->arena, Visit, pass.count);
    for (History *history = tape->newest; history; history = history->earlier)
        pass.visits[history->number].history = history;
    for (int i = 0; i < request->inputs.count; i++)
        pass.visits[inputs[i]->number].is_input = true;
    for (Visit *visit = pass.visits; visit < pass.visits + pass.count; visit++) {
        const History *history = visit->history;
        visit->is_sure = history->edge_count == 0;
        for (const Edge *edge = history->edges; edge < history->edges + history->edge_count;
             edge++) {
            const Visit *source = &pass.visits[edge->source->number];
            visit->leads_to_input |= is_wanted(source);
            visit->is_sure |= edge->derivative && source->is_sure;
        }
    }
    return pass;
}

static void check_sure(const Pass *pass, History *const *histories, int count) {
    for (int i = 0; i < count; i++)
        if (!pass->visits[histories[i]->number].is_sure)
            tape_give_up(pass->tape, "the derivative of an operator on the way is not known");
}

static void add_term(Pass *pass, const History *history, Datum gradient, Datum shape) {
    Tape *tape = pass->tape;
    Host *host = tape->owner.host;
    Visit *visit = &pass->visits[history->number];
    if (shape.type != TYPE_NONE || gradient.dtype != history->dtype)
        gradient =
            tape_call(tape, "summed_back", (Datum[]){gradient, shape, datum_dtype(history->dtype)});
    // Where a NaN comes of 0 * inf depends on the formula.
    if (tape->owner.judge && tape->owner.judge->worst_element(host, gradient) != HOLDS_FINITE)
        tape_give_up(tape, "a gradient on the way is infinite or NaN");
    ARENA_PUSH(host->arena, visit->terms, visit->term_count, gradient);
}

static void check_kept(const Pass *pass, const Kept *kept) {
    Tape *tape = pass->tape;
    if (kept->is_freed && kept->may_keep)
        tape_refuse(tape, kept->keeps, "a graph is walked twice without retain_graph=True");
    for (int i = 0; i < kept->watch_count; i++) {
        const Watch *watch = &kept->watches[i];
        if (watch->version != watch->stored->version)
            tape_refuse(tape, watch->is_sure && !watch->stored->is_unsure,
                        "a tensor that the gradient needs has been written in place");
    }
    if (kept->is_derived && kept->writes != tape->writes)
        tape_refuse(tape, false, "a tensor that the gradient needs has been written in place");
    if (kept->trouble)
        tape_give_up(tape, kept->trouble);
    // Many kernels have no second derivative, and a write may leave a gradient without a history.
    if ((kept->is_composite || kept->is_write) && pass->request->create_graph)
        tape->owner.judge->tolerate(tape->owner.host);
}

static void pass_on(Pass *pass, const History *history, Datum gradient) {
    Host *host = pass->tape->owner.host;
    if (history->kept && pass->tape->owner.judge)
        check_kept(pass, history->kept);
    for (const Edge *edge = history->edges; edge < history->edges + history->edge_count; edge++) {
        if (!is_wanted(&pass->visits[edge->source->number]))
            continue;
        if (!edge->derivative)
            tape_give_up(pass->tape, arena_printf(host->arena, "the derivative of %s is not known",
                                                  history->name));
        edge->arguments[0] = gradient;
        add_term(pass, edge->source, expand_routine(host, edge->derivative, edge->arguments),
                 edge->shape);
    }
}

static void walk(Pass *pass) {
    for (int number = pass->count - 1; number >= 0; number--) {
        Visit *visit = &pass->visits[number];
        if (!visit->term_count)
            continue;
        Datum terms = datum_list(visit->terms, visit->term_count);
        visit->gradient =
            terms.count == 1 ? terms.items[0] : tape_call(pass->tape, "sum_of_terms", &terms);
        Datum parts = visit->history->may_be_source ? terms : datum_list(&visit->gradient, 1);
        for (int i = 0; visit->leads_to_input && i < parts.count; i++)
            pass_on(pass, visit->history, parts.items[i]);
    }
}

static Datum collect(const Pass *pass, History *const *inputs) {
    Tape *tape = pass->tape;
    int count = pass->request->inputs.count;
    Datum *gradients = host_items(tape->owner.host, count);
    for (int i = 0; i < count; i++) {
        const Visit *visit = &pass->visits[inputs[i]->number];
        if (!visit->term_count && !pass->request->allow_unused)
            tape_refuse(tape, !tape->has_composite && !tape->has_second_order,
                        "the outputs do not depend on one of the inputs");
        gradients[i] = visit->term_count ? visit->gradient : datum_none();
    }
    return datum_list(gradients, count);
}

void tape_check_seeds(Tape *tape, const Backward *request) {
    if (tape->may_miss_history)
        tape_give_up(tape, "an earlier gradient may have the history of its grad_outputs");
    TAPE_WILL_CHANGE(tape, tape->may_miss_history);
    for (int i = 0; !request->create_graph && i < request->seeds.count; i++)
        tape->may_miss_history |= tape_needs_gradient(tape, request->seeds.items[i]);
}

Datum tape_backward(Tape *tape, const Backward *request) {
    History **outputs = histories_of(tape, request->outputs, "an output requires no gradient");
    History **inputs = histories_of(tape, request->inputs, "an input requires no gradient");
    for (int i = 0; i < request->inputs.count; i++)
        check_input(tape, request->inputs.items[i]);
    Pass pass = start_pass(tape, request, inputs);
    check_sure(&pass, outputs, request->outputs.count);
    check_sure(&pass, inputs, request->inputs.count);
    tape->pauses += !request->create_graph;
    tape->deriving = true;
    for (int i = 0; i < request->outputs.count; i++)
        add_term(&pass, outputs[i], request->seeds.items[i], datum_none());
    walk(&pass);
    tape->deriving = false;
    tape->pauses -= !request->create_graph;
    tape->last_pass = arena_copy(tape->owner.host->arena, &pass, sizeof pass);
    Datum gradients = collect(&pass, inputs);
    TAPE_WILL_CHANGE(tape, tape->has_second_order);
    tape->has_second_order |= request->create_graph;
    return gradients;
}

void tape_free_graph(Tape *tape) {
    const Pass *pass = tape->last_pass;
    for (const Visit *visit = pass->visits; visit < pass->visits + pass->count; visit++) {
        if (!visit->term_count || !visit->leads_to_input || !visit->history->kept)
            continue;
        TAPE_WILL_CHANGE(tape, visit->history->kept->is_freed);
        visit->history->kept->is_freed = true;
    }
}
