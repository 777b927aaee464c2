// The lowering pass: gives each needed tensor a buffer, calls its rule, and connects the program to
// its inputs and results.
#include "backends/compiler/lower.h"

#include "backends/compiler/lowering.h"

// A tensor whose kind has no rule is its argument's buffer under another shape or dtype.
static LowerRule *const RULES[NODE_KIND_COUNT] = {
    [NODE_FULL] = lower_full,
    [NODE_ARANGE] = lower_arange,
    [NODE_LIST] = lower_list,
    [NODE_MAP] = lower_map,
    [NODE_PERMUTE] = lower_permute,
    [NODE_EXPAND] = lower_expand,
    [NODE_UNEXPAND] = lower_unexpand,
    [NODE_SLICE] = lower_slice,
    [NODE_SELECT] = lower_select,
    [NODE_SLICE_SCATTER] = lower_slice_scatter,
    [NODE_SELECT_SCATTER] = lower_select_scatter,
    [NODE_FLIP] = lower_flip,
    [NODE_ROLL] = lower_roll,
    [NODE_REPEAT] = lower_repeat,
    [NODE_PAD] = lower_pad,
    [NODE_CAT] = lower_cat,
    [NODE_TRIANGLE] = lower_triangle,
    [NODE_MASK] = lower_runs,
    [NODE_NONZERO] = lower_nonzero,
    [NODE_RUNS] = lower_runs,
    [NODE_INDEX] = lower_index,
    [NODE_INDEX_PUT] = lower_index_put,
    [NODE_GATHER] = lower_gather,
    [NODE_SCATTER] = lower_scatter,
    [NODE_REDUCE] = lower_reduce,
    [NODE_MEAN] = lower_reduce,
    [NODE_ARG_REDUCE] = lower_arg_reduce,
    [NODE_CUMSUM] = lower_cumsum,
    [NODE_ARGSORT] = lower_argsort,
    [NODE_MATMUL] = lower_matmul,
};

static bool shares_buffer(const Lowering *lowering, const Node *node) {
    if (node->kind == NODE_EXPAND) // one that stretches nothing
        return shapes_count(lowering->shapes, node) ==
               shapes_count(lowering->shapes, node->args[0]);
    return node->kind == NODE_BITCAST || node->kind == NODE_RESHAPE || node->kind == NODE_SQUEEZE ||
           node->kind == NODE_UNSQUEEZE;
}

static int allocate(Lowering *lowering, const Node *tensor) {
    return lowering_allocate(lowering, tensor->dtype, shapes_count(lowering->shapes, tensor));
}

// Starts a kernel over a tensor shaped like an input, and returns that input's element.
static Term *kernel_over_input(Lowering *lowering, int number, const Node *tensor) {
    Terms *terms = lowering->terms;
    const Input *input = &lowering->loops->program->inputs[number];
    const Layout *layout = input->layout;
    if (!layout)
        return term_load(terms, number, input->dtype, kernel_over_flat(lowering, tensor));
    Point point = kernel_over(lowering, tensor);
    Term *position = term_int(terms, 0);
    for (int place = 0; place < input->rank; place++) {
        int axis = layout->order[place];
        position = term_apply(terms, FN_MUL, position, sizes_of(lowering, tensor)[axis]);
        position = term_apply(terms, FN_ADD, position, point.at[axis]);
        position = term_with(terms, FN_MUL, position, layout->steps[axis]);
    }
    return term_load(terms, number, input->dtype,
                     term_with(terms, FN_ADD, position, layout->offset));
}

static void lower_input(Lowering *lowering) {
    const Node *node = lowering->node;
    const Case *subject = lowering->graph->subject;
    const Input *input = &subject->program.inputs[node->id];
    bool as_given = !input->constant && !input->layout;
    int buffer = lowering->buffers[node->id] = as_given ? node->id : allocate(lowering, node);
    if (input->constant) {
        const Tensor *constant = &subject->runs[0].inputs[node->id];
        loops_add(lowering->loops, (Step){STEP_EMBED, buffer, .constant = constant});
    } else if (input->layout) {
        Term *element = kernel_over_input(lowering, node->id, node);
        kernel_store(lowering, lowering->kernel->position, element);
    }
}

static void lower_node(Lowering *lowering, const Node *node) {
    lowering->node = node;
    if (node->kind == NODE_INPUT) {
        lower_input(lowering);
    } else if (node->kind == NODE_ITEM) {
        Term *item = element_at(lowering, node->args[0], term_int(lowering->terms, 0));
        loops_add(lowering->loops, (Step){STEP_READ, .value = item,
                                          .symbol = shapes_scalar(lowering->shapes, node)});
    } else if (shares_buffer(lowering, node)) {
        lowering->buffers[node->id] = buffer_of(lowering, node->args[0]);
    } else if (!node_is_scalar(node)) {
        lowering->buffers[node->id] = allocate(lowering, node);
        RULES[node->kind](lowering);
    }
}

// Lowers the new nodes for which `needed` is set, or all of them.
static void lower_nodes(Lowering *lowering, const bool *needed) {
    const Graph *graph = lowering->graph;
    for (int id = lowering->node_count; id < graph->node_count; id++) {
        ARENA_PUSH(graph->arena, lowering->buffers, lowering->node_count, NO_BUFFER);
        if (!needed || needed[id])
            lower_node(lowering, graph->nodes[id]);
    }
}

static Port port_of(const Lowering *lowering, const Node *tensor, int buffer) {
    return (Port){buffer, tensor->dtype, tensor->rank, sizes_of(lowering, tensor)};
}

Lowering *lower_open(const Graph *graph, const Shapes *shapes) {
    const Program *program = &graph->subject->program;
    Loops *loops = ARENA_NEW(graph->arena, Loops);
    *loops = (Loops){shapes->terms, program,
                     .inputs = ARENA_ARRAY(graph->arena, Port, program->input_count)};
    Lowering *lowering = ARENA_NEW(graph->arena, Lowering);
    *lowering = (Lowering){graph, shapes, shapes->terms, loops};
    for (int i = 0; i < program->input_count; i++) {
        loops->inputs[i] = port_of(lowering, graph->nodes[i], i);
        ARENA_PUSH(graph->arena, loops->buffers, loops->buffer_count, program->inputs[i].dtype);
    }
    return lowering;
}

Loops *lower_more(Lowering *lowering) {
    lowering->loops->step_count = 0;
    lower_nodes(lowering, NULL);
    return lowering->loops;
}

// Asking for a tensor's size does not need its elements.
static const bool *find_needed(const Graph *graph) {
    bool *needed = graph_mark_results(graph);
    for (int id = graph->node_count - 1; id >= 0; id--) {
        const Node *node = graph->nodes[id];
        needed[id] |= node->kind == NODE_ITEM;
        for (int k = 0; needed[id] && node->kind != NODE_SIZE && k < node->arg_count; k++)
            needed[node->args[k]->id] = true;
    }
    return needed;
}

// Inputs are about to be written back, so a tensor that lives in one moves to its own buffer.
static Port detach(Lowering *lowering, const Node *tensor) {
    if (!tensor)
        return (Port){NO_BUFFER};
    if (buffer_of(lowering, tensor) < lowering->loops->program->input_count) {
        lowering->node = tensor;
        int own = allocate(lowering, tensor);
        Term *position = kernel_over_flat(lowering, tensor);
        Term *element = element_at(lowering, tensor, position);
        lowering->buffers[tensor->id] = own;
        kernel_store(lowering, position, element);
    }
    return port_of(lowering, tensor, buffer_of(lowering, tensor));
}

static void write_back(Lowering *lowering, int input, const Node *contents) {
    lowering->node = lowering->graph->nodes[input];
    Term *target = kernel_over_input(lowering, input, lowering->node);
    kernel_add(lowering, LINE_STORE, target,
               element_at(lowering, contents, lowering->kernel->position));
}

Loops *lower_graph(const Graph *graph, const Shapes *shapes, bool on_grid) {
    const Program *program = &graph->subject->program;
    Lowering *lowering = lower_open(graph, shapes);
    Loops *loops = lowering->loops;
    lowering->on_grid = on_grid;
    lower_nodes(lowering, find_needed(graph));
    loops->results = ARENA_ARRAY(graph->arena, Port, program->output_count + program->input_count);
    for (int i = 0; i < program->output_count; i++)
        loops->results[loops->result_count++] = detach(lowering, graph->outputs[i]);
    for (int i = 0; i < program->input_count; i++) {
        loops->results[loops->result_count++] = detach(lowering, graph->effects[i].reshaped);
        detach(lowering, graph->effects[i].contents);
    }
    for (int i = 0; i < program->input_count; i++)
        if (graph->effects[i].contents)
            write_back(lowering, i, graph->effects[i].contents);
    return loops;
}
