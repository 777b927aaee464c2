// Only buffers of one width and of provably one length are merged, so each still ends exactly at
// its guard page.
#include "backends/compiler/memory.h"

// How many of the latest buffers are looked at for a free one, which keeps the pass linear.
enum { CANDIDATES = 16 };

typedef struct {
    Loops *loops;
    BufferUse *uses; // a home's `last_use` is that of its latest tenant
    int *homes;
    int wanted, step; // the buffer to be placed, and where it is allocated
    int found;
} Planner;

// A buffer of bools holds nothing else: PyTorch, in copying one, turns every other byte into 1.
static bool fits(const Planner *planner, int home) {
    const DType *dtypes = planner->loops->buffers;
    if (dtypes[home] == DTYPE_BOOL && dtypes[planner->wanted] != DTYPE_BOOL)
        return false;
    return planner->uses[home].count == planner->uses[planner->wanted].count &&
           dtype_size(dtypes[home]) == dtype_size(dtypes[planner->wanted]);
}

typedef struct {
    const int *homes;
    int home;
    const Term *position;
    bool strays;
} Sharing;

static void note_stray(void *context, const Term *element, bool stores) {
    (void)stores;
    Sharing *sharing = context;
    sharing->strays |=
        sharing->homes[element->integer] == sharing->home && element->args[0] != sharing->position;
}

static void consider_operand(void *context, const Term *element, bool stores) {
    Planner *planner = context;
    int home = planner->homes[element->integer];
    if (stores || planner->found != NO_BUFFER || home == planner->wanted || !fits(planner, home) ||
        planner->uses[home].last_use != planner->step + 1)
        return;
    const Step *step = &planner->loops->steps[planner->step + 1];
    Sharing sharing = {planner->homes, home, step->kernel->position};
    loops_visit_accesses(step, note_stray, &sharing);
    if (!sharing.strays)
        planner->found = home;
}

// An operand of the kernel that fills the buffer, if that kernel is its last reader, and reads each
// element only for the one that takes its place.
static int operand_to_update(Planner *planner) {
    const Loops *loops = planner->loops;
    const Step *next = &loops->steps[planner->step + 1];
    planner->found = NO_BUFFER;
    if (planner->step + 1 == loops->step_count || next->kind != STEP_KERNEL)
        return NO_BUFFER;
    const Line *store = kernel_lone_store(next->kernel);
    if (store && store->target->integer == planner->wanted)
        loops_visit_accesses(next, consider_operand, planner);
    return planner->found;
}

static int free_buffer(const Planner *planner) {
    for (int back = 1; back <= CANDIDATES && back <= planner->wanted; back++) {
        int home = planner->homes[planner->wanted - back];
        if (fits(planner, home) && planner->uses[home].last_use < planner->step)
            return home;
    }
    return NO_BUFFER;
}

void memory_plan(Loops *loops) {
    Planner planner = {loops, loops_buffer_uses(loops),
                       ARENA_ARRAY(loops->terms->arena, int, loops->buffer_count)};
    for (int buffer = 0; buffer < loops->buffer_count; buffer++)
        planner.homes[buffer] = buffer;
    bool moved = false;
    for (; planner.step < loops->step_count; planner.step++) {
        if (loops->steps[planner.step].kind != STEP_ALLOCATE)
            continue;
        planner.wanted = loops->steps[planner.step].buffer;
        int home = operand_to_update(&planner);
        home = home == NO_BUFFER ? free_buffer(&planner) : home;
        if (home == NO_BUFFER)
            continue;
        planner.homes[planner.wanted] = home;
        planner.uses[home].last_use = planner.uses[planner.wanted].last_use;
        moved = true;
    }
    if (moved)
        memory_move(loops, planner.homes);
}

typedef struct {
    Terms *terms;
    const int *homes;
} Move;

static Term *move_element(void *context, Term *term) {
    const Move *move = context;
    if (term->kind != TERM_LOAD || move->homes[term->integer] == term->integer)
        return term;
    return term_load(move->terms, move->homes[term->integer], term->element, term->args[0]);
}

static bool is_idle(const Step *step, const int *homes) {
    if (step->kind == STEP_ALLOCATE)
        return homes[step->buffer] != step->buffer;
    const Line *store = step->kernel ? kernel_lone_store(step->kernel) : NULL;
    return store && store->value == store->target;
}

void memory_move(Loops *loops, const int *homes) {
    Loops before = *loops;
    loops->step_count = 0;
    for (int i = 0; i < before.step_count; i++) {
        Step step = before.steps[i];
        loops_rewrite(loops->terms, &step, move_element, &(Move){loops->terms, homes});
        if (step.kind == STEP_EMBED)
            step.buffer = homes[step.buffer];
        if (!is_idle(&step, homes))
            loops_add(loops, step);
    }
    for (int i = 0; i < loops->result_count; i++)
        if (loops->results[i].buffer != NO_BUFFER)
            loops->results[i].buffer = homes[loops->results[i].buffer];
}
