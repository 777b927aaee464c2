// The scheduling pass. Chains of uniform terms grow with the program, so they are walked with a
// stack of our own; the rest of a term is no deeper than a rule and fusion made it.
#include "backends/compiler/schedule.h"

typedef struct {
    Loops *loops;
    Term **stack;
    int depth, capacity;
} Hoisting;

static bool is_pending(const Term *term) {
    return term && term->kind == TERM_APPLY && term->slot == NO_SLOT;
}

static void push(Hoisting *hoisting, Term *term) {
    if (hoisting->depth == hoisting->capacity)
        ARENA_PUSH(hoisting->loops->terms->arena, hoisting->stack, hoisting->capacity, term);
    hoisting->stack[hoisting->depth++] = term;
}

static Term *pending_argument(const Term *term) {
    for (int k = 0; k < MAX_TERM_ARGS; k++)
        if (is_pending(term->args[k]))
            return term->args[k];
    return NULL;
}

static void hoist(void *context, Term **place) {
    Hoisting *hoisting = context;
    Term *root = *place;
    for (int k = 0; !root->uniform && k < MAX_TERM_ARGS && root->args[k]; k++)
        hoist(context, &root->args[k]);
    if (root->uniform && is_pending(root))
        push(hoisting, root);
    while (hoisting->depth) {
        Term *term = hoisting->stack[hoisting->depth - 1], *argument = pending_argument(term);
        if (argument) {
            push(hoisting, argument);
            continue;
        }
        hoisting->depth--;
        term->slot = hoisting->loops->terms->slot_count++;
        loops_add(hoisting->loops, (Step){STEP_COMPUTE, .value = term});
    }
}

void schedule_scalars(Loops *loops) {
    Loops before = *loops;
    Hoisting hoisting = {loops};
    loops->step_count = 0;
    for (int i = 0; i < before.step_count; i++) {
        loops_visit(&before.steps[i], hoist, &hoisting);
        loops_add(loops, before.steps[i]);
    }
    for (int i = 0; i < loops->result_count; i++)
        for (int axis = 0; axis < loops->results[i].rank; axis++)
            hoist(&hoisting, &loops->results[i].sizes[axis]);
}

// The steps are walked backwards, so the first use that is met is the last.
typedef struct {
    Loops *loops;
    bool *met;
} Releasing;

static void meet_buffer(Releasing *releasing, int buffer) {
    if (!releasing->met[buffer])
        loops_add(releasing->loops, (Step){STEP_RELEASE, buffer});
    releasing->met[buffer] = true;
}

static void meet_element(void *context, const Term *element, bool stores) {
    (void)stores;
    meet_buffer(context, (int)element->integer);
}

void schedule_releases(Loops *loops) {
    Loops before = *loops;
    Releasing releasing = {loops, ARENA_ARRAY(loops->terms->arena, bool, loops->buffer_count)};
    for (int i = 0; i < loops->program->input_count; i++)
        releasing.met[i] = true;
    for (int i = 0; i < loops->result_count; i++)
        if (loops->results[i].buffer != NO_BUFFER)
            releasing.met[loops->results[i].buffer] = true;
    loops->step_count = 0;
    for (int i = before.step_count - 1; i >= 0; i--) {
        Step *step = &before.steps[i];
        loops_visit_accesses(step, meet_element, &releasing);
        if (step->kind == STEP_ALLOCATE || step->kind == STEP_EMBED)
            meet_buffer(&releasing, step->buffer);
        loops_add(loops, *step);
    }
    for (int low = 0, high = loops->step_count - 1; low < high; low++, high--) {
        Step swapped = loops->steps[low];
        loops->steps[low] = loops->steps[high];
        loops->steps[high] = swapped;
    }
}
