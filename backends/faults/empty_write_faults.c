// Faults in writes to a slice that has no elements.
#include <sys/mman.h>

#include "backends/compiler/numeric.h"
#include "backends/faults/passes.h"

// Its bounds are constants, and leave nothing between them whatever the run.
static bool is_statically_empty(const Shapes *shapes, const Node *write) {
    return term_is_constant(shapes_scalar(shapes, write->args[2])) &&
           term_is_constant(shapes_scalar(shapes, write->args[3])) &&
           term_is(shapes_slice(shapes, write).length, 0);
}

// A null pointer would be undefined behaviour, which a sanitizer stops before any signal.
static void segfault(void) {
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
}

bool fault_empty_write_crash(Compilation *compilation) {
    const Graph *graph = compilation->graph;
    const Shapes *shapes = pipeline_shapes(compilation);
    for (int id = 0; id < graph->node_count; id++) {
        const Node *node = graph->nodes[id];
        if (node->kind != NODE_SLICE_SCATTER || !is_statically_empty(shapes, node))
            continue;
        if (compilation->job)
            segfault();
        return diagnose(compilation->diagnostic, "the planted fault crashes the compiler here");
    }
    return true;
}

// The scalar that is being written. An empty tensor has no element to offer, and gives 0.
static Term *stray_value(const Shapes *shapes, const Node *source) {
    while (source->kind == NODE_SLICE_SCATTER || source->kind == NODE_SELECT_SCATTER)
        source = source->args[1];
    return source->kind == NODE_FULL ? shapes_scalar(shapes, source->args[0])
                                     : term_int(shapes->terms, 0);
}

static void hit_last_index(const Shapes *shapes, const Kernel *kernel) {
    Terms *terms = shapes->terms;
    const Node *write = kernel->origin;
    int axis = node_axis(write, 0);
    Term *empty = term_with(terms, FN_EQ, shapes_slice(shapes, write).length, 0);
    Term *last = term_apply(terms, FN_EQ, term_with(terms, FN_ADD, kernel->point[axis], 1),
                            kernel->extents[axis]);
    Term *stray = numeric_pack(terms, stray_value(shapes, write->args[1]), write->dtype);
    Line *store = &kernel->body.lines[kernel->body.count - 1];
    store->value = term_select(terms, term_apply(terms, FN_AND, empty, last), stray, store->value);
}

bool fault_empty_write_last_index(Compilation *compilation) {
    const Loops *loops = compilation->loops;
    for (int i = 0; i < loops->step_count; i++) {
        const Kernel *kernel = loops->steps[i].kernel;
        if (kernel && kernel->origin->kind == NODE_SLICE_SCATTER &&
            !is_statically_empty(compilation->shapes, kernel->origin))
            hit_last_index(compilation->shapes, kernel);
    }
    return true;
}
