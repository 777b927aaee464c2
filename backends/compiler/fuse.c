// The steps are taken in order, so a producer has had its own producers fused into it already.
#include "backends/compiler/fuse.h"

#include "backends/compiler/numeric.h"

// Sizes of terms. A term is printed as a tree, so without a limit `x * x` would double it each
// time.
enum { LARGEST_FUSED = 60, LARGEST_RECOMPUTED = 10 };

typedef struct {
    const Kernel *producer;
    Term *position, *point[MAX_AXES];
} Substitution;

static Term *substitute(void *context, Term *term) {
    const Substitution *substitution = context;
    for (int axis = 0; term->kind == TERM_INDEX && axis < substitution->producer->rank; axis++)
        if (term == substitution->producer->point[axis])
            return substitution->point[axis];
    return term == substitution->producer->position ? substitution->position : term;
}

// The consumer's own position is spelt out, so that its coordinates can be taken from it again.
static Term *spelt_out(Terms *terms, const Kernel *kernel, Term *position) {
    if (position != kernel->position)
        return position;
    position = term_int(terms, 0);
    for (int axis = 0; axis < kernel->rank; axis++)
        position = term_join(terms, position, kernel->extents[axis], kernel->point[axis]);
    return position;
}

// What `producer`, a kernel that is a lone store, stores at `position`, a term of `consumer`.
static Term *fuse_element(Terms *terms, const Kernel *producer, const Kernel *consumer,
                          Term *position) {
    Substitution substitution = {producer, position, {position}};
    if (producer->rank > 1)
        substitution.point[0] = spelt_out(terms, consumer, position);
    for (int axis = producer->rank - 1; axis > 0; axis--)
        term_split(terms, substitution.point[0], producer->extents[axis], &substitution.point[0],
                   &substitution.point[axis]);
    return term_rewrite(terms, producer->body.lines->value, substitute, &substitution);
}

typedef struct {
    Loops *loops;
    const BufferUse *uses;
    int step;
    bool clashes; // the producer at hand reads what has been overwritten by then
    int produced_at;
} Fusion;

// The step that defines all of a buffer with a lone store, or NULL.
static const Step *producer_of(const Fusion *fusion, int buffer) {
    const BufferUse *use = &fusion->uses[buffer];
    if (use->storing_steps != 1 || use->last_store >= fusion->step)
        return NULL;
    const Step *step = &fusion->loops->steps[use->last_store];
    bool whole = step->kind == STEP_KERNEL && step->kernel->count == use->count;
    return whole && kernel_lone_store(step->kernel) ? step : NULL;
}

// The consumer may itself overwrite an element that it has just read, but no other.
static void check_operand(void *context, const Term *element, bool stores) {
    (void)stores;
    Fusion *fusion = context;
    const BufferUse *use = &fusion->uses[element->integer];
    const Kernel *consumer = fusion->loops->steps[fusion->step].kernel;
    if (use->last_store < fusion->produced_at)
        return;
    bool in_place = use->last_store == fusion->step && kernel_lone_store(consumer) &&
                    element->args[0] == consumer->position;
    fusion->clashes |= use->storing_steps > 1 || (use->last_store <= fusion->step && !in_place);
}

static Term *inline_load(void *context, Term *load) {
    Fusion *fusion = context;
    const Step *step = load->kind == TERM_LOAD ? producer_of(fusion, (int)load->integer) : NULL;
    if (!step)
        return load;
    Terms *terms = fusion->loops->terms;
    const BufferUse *use = &fusion->uses[load->integer];
    const Term *value = step->kernel->body.lines->value;
    if (value->type != load->type ||
        value->size > (use->reading_steps > 1 ? LARGEST_RECOMPUTED : LARGEST_FUSED))
        return load;
    Term *element =
        fuse_element(terms, step->kernel, fusion->loops->steps[fusion->step].kernel, load->args[0]);
    if (element->size > LARGEST_FUSED)
        return load;
    fusion->clashes = false;
    fusion->produced_at = use->last_store;
    term_visit_loads(element, check_operand, fusion);
    return fusion->clashes ? load : numeric_reloaded(terms, element, load->element);
}

typedef struct {
    bool *read; // by buffer
    bool matters;
} Liveness;

static void check_store(void *context, const Term *element, bool stores) {
    Liveness *liveness = context;
    liveness->matters |= stores && liveness->read[element->integer];
}

static void mark_read(void *context, const Term *element, bool stores) {
    (void)stores;
    ((Liveness *)context)->read[element->integer] = true;
}

static void drop_unread(Loops *loops, const BufferUse *uses) {
    Liveness liveness = {ARENA_ARRAY(loops->terms->arena, bool, loops->buffer_count)};
    for (int buffer = 0; buffer < loops->buffer_count; buffer++)
        liveness.read[buffer] = uses[buffer].last_use == loops->step_count;
    int first_kept = loops->step_count;
    for (int i = loops->step_count - 1; i >= 0; i--) {
        const Step *step = &loops->steps[i];
        liveness.matters =
            !step->kernel && (step->kind == STEP_READ || liveness.read[step->buffer]);
        loops_visit_accesses(step, check_store, &liveness);
        if (liveness.matters) {
            loops_visit_accesses(step, mark_read, &liveness);
            loops->steps[--first_kept] = *step;
        }
    }
    Loops before = *loops;
    loops->step_count = 0;
    for (int i = first_kept; i < before.step_count; i++)
        loops_add(loops, before.steps[i]);
}

void fuse_loops(Loops *loops) {
    Fusion fusion = {loops, loops_buffer_uses(loops)};
    for (; fusion.step < loops->step_count; fusion.step++)
        if (loops->steps[fusion.step].kernel)
            loops_rewrite(loops->terms, &loops->steps[fusion.step], inline_load, &fusion);
    drop_unread(loops, fusion.uses);
}
