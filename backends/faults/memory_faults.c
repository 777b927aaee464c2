// Faults of the memory planner.
#include "backends/compiler/memory.h"
#include "backends/faults/planting.h"

static bool is_scatter(const Node *node) {
    return node->origin == OP_SLICE_SCATTER    ? node->kind == NODE_SLICE_SCATTER
           : node->origin == OP_SELECT_SCATTER ? node->kind == NODE_SELECT_SCATTER
                                               : node->kind == NODE_SCATTER;
}

// An input is written back last, so what the host then finds there is its final contents.
bool fault_scatter_reuses_input(Compilation *compilation) {
    const Graph *graph = compilation->graph;
    const Program *program = &compilation->subject->program;
    for (int i = 0; i < program->output_count; i++) {
        const Node *node = graph->outputs[i];
        if (!is_scatter(node) || node->args[0]->kind != NODE_INPUT)
            continue;
        int input = node->args[0]->id;
        if (graph->effects[input].contents && !program->inputs[input].layout)
            compilation->loops->results[i].buffer = input;
    }
    return true;
}

// Where in the base lies the element that a point of the write takes from `source`, a slice of it.
static Term *source_position(const Shapes *shapes, const Kernel *kernel, const Node *source) {
    Terms *terms = shapes->terms;
    int axis = node_axis(source, 0);
    Extent to = shapes_slice(shapes, kernel->origin), from = shapes_slice(shapes, source);
    Term *own = kernel->point[axis];
    Term *place =
        term_apply(terms, FN_TRUNC_DIV, term_apply(terms, FN_SUB, own, to.start), to.step);
    Term *other =
        term_apply(terms, FN_ADD, from.start, term_apply(terms, FN_MUL, place, from.step));
    Term *shift = term_apply(terms, FN_MUL, term_apply(terms, FN_SUB, other, own),
                             planted_stride(shapes, source->args[0], axis));
    return term_apply(terms, FN_ADD, kernel->position, shift);
}

static const Node *slice_of_own_base(const Shapes *shapes, const Node *write) {
    if (write->kind != NODE_SLICE_SCATTER)
        return NULL;
    const Node *source = write->args[1];
    if (source->kind == NODE_EXPAND &&
        shapes_count(shapes, source) == shapes_count(shapes, source->args[0]))
        source = source->args[0];
    bool own = source->kind == NODE_SLICE && source->args[0] == write->args[0] &&
               node_axis(source, 0) == node_axis(write, 0);
    return own ? source : NULL;
}

// The result starts as the base, and is then updated from itself.
bool fault_update_overlaps_source(Compilation *compilation) {
    Loops *loops = compilation->loops;
    for (int i = 0; i < loops->step_count; i++) {
        const Kernel *kernel = loops->steps[i].kernel;
        Line *store = kernel ? kernel_lone_store(kernel) : NULL;
        const Node *source = store ? slice_of_own_base(compilation->shapes, kernel->origin) : NULL;
        if (!source || !term_applies(store->value, FN_SELECT) || kernel->rank != source->rank)
            continue;
        Term *inside = store->value->args[0], *base = store->value->args[2];
        Term *moved = term_load(loops->terms, (int)store->target->integer, store->target->element,
                                source_position(compilation->shapes, kernel, source));
        store->value = term_select(loops->terms, inside, moved, store->target);
        planted_prefill(loops, i++, base);
    }
    return true;
}

// One of the same size that is filled before step `at`, and still needed once `temporary` is
// written.
static int live_buffer(const Loops *loops, const BufferUse *uses, int temporary, int at) {
    for (int i = 0; i < at; i++) {
        int buffer = loops->steps[i].buffer;
        if (loops->steps[i].kind == STEP_ALLOCATE && dtype_size(loops->buffers[buffer]) == 1 &&
            uses[buffer].count == uses[temporary].count &&
            uses[buffer].last_use > uses[temporary].last_store)
            return buffer;
    }
    return NO_BUFFER;
}

bool fault_live_buffer_reused(Compilation *compilation) {
    Loops *loops = compilation->loops;
    const BufferUse *uses = loops_buffer_uses(loops);
    int *homes = ARENA_ARRAY(compilation->arena, int, loops->buffer_count);
    for (int buffer = 0; buffer < loops->buffer_count; buffer++)
        homes[buffer] = buffer;
    for (int i = 0; i < loops->step_count; i++) {
        int buffer = loops->steps[i].buffer;
        if (loops->steps[i].kind != STEP_ALLOCATE || loops->buffers[buffer] != DTYPE_BOOL ||
            uses[buffer].last_use == loops->step_count)
            continue;
        int home = live_buffer(loops, uses, buffer, i);
        homes[buffer] = home == NO_BUFFER ? buffer : homes[home];
    }
    memory_move(loops, homes);
    return true;
}
