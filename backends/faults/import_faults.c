// Faults of import that concern dtypes, views and layouts.
#include "backends/faults/planting.h"

static Node *stay_narrow(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (node->kind != NODE_CUMSUM || node->dtype != DTYPE_INT64 ||
        dtype_is_float(node->args[0]->dtype))
        return node;
    return graph_cast(at->graph, graph_cast(at->graph, node, node->args[0]->dtype), DTYPE_INT64);
}

bool fault_cumsum_stays_narrow(Compilation *compilation) {
    return plant_in_graph(compilation, stay_narrow);
}

static Node *lose_write(Rewriting *at, Node *node, void *context) {
    (void)context;
    for (int i = 0; i < at->old->write_count; i++) {
        const Write *write = &at->old->writes[i];
        if (write->after == at->at && write->views > 1 && write->before->id < write->after->id)
            return at->moved[write->before->id];
    }
    return node;
}

bool fault_view_write_lost(Compilation *compilation) {
    return plant_in_graph(compilation, lose_write);
}

typedef struct {
    const Kernel *kernel;
    Term *point[MAX_AXES];
} Displacement;

static Term *displace(void *context, Term *term) {
    const Displacement *displacement = context;
    for (int axis = 0; axis < displacement->kernel->rank; axis++)
        if (term == displacement->kernel->point[axis])
            return displacement->point[axis];
    return term;
}

// The kernel that makes an input dense then takes its elements in the order of memory.
static void read_in_memory_order(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    const Node *input = kernel->origin;
    const Layout *layout =
        input->kind == NODE_INPUT ? compilation->subject->program.inputs[input->id].layout : NULL;
    Line *store = planted_last_line(kernel);
    if (!layout || kernel->rank < 2 || store->value->integer != input->id)
        return;
    Displacement displacement = {kernel};
    Term *rest = kernel->position;
    for (int place = kernel->rank - 1; place >= 0; place--) {
        int axis = layout->order[place];
        term_split(terms, rest, kernel->extents[axis], &rest, &displacement.point[axis]);
    }
    store->value = term_rewrite(terms, store->value, displace, &displacement);
}

bool fault_strided_input_as_dense(Compilation *compilation) {
    return plant_in_kernels(compilation, read_in_memory_order);
}
