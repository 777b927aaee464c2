// Faults of fusion.
#include "backends/faults/planting.h"

static void lose_guard(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    Line *store = planted_last_line(kernel);
    const Node *pad = kernel->origin;
    if (pad->kind != NODE_PAD || pad->args[0]->kind != NODE_REDUCE ||
        !term_applies(store->value, FN_SELECT))
        return;
    Term *const *choice = store->value->args;
    if (choice[1]->kind != TERM_LOAD)
        return;
    Term *reduced =
        term_load(terms, (int)choice[1]->integer, choice[1]->element, term_int(terms, 0));
    Term *exists = term_with(terms, FN_NE, shapes_count(compilation->shapes, pad->args[0]), 0);
    store->value =
        term_select(terms, choice[0], choice[1], term_select(terms, exists, reduced, choice[2]));
}

bool fault_pad_loses_guard(Compilation *compilation) {
    return plant_in_kernels(compilation, lose_guard);
}

static bool descends_from(const Node *node, const Node *input) {
    while (node != input && node->arg_count > 0)
        node = node->args[0];
    return node == input;
}

// Whether the new contents are a reversal of earlier ones, or an elementwise function of that.
static bool reads_reversed(const Node *contents, const Node *input) {
    const Node *core = planted_core(contents);
    bool reads = core->kind == NODE_FLIP && descends_from(core, input);
    for (int k = 0; core->kind == NODE_MAP && k < core->arg_count; k++) {
        const Node *operand = planted_core(core->args[k]);
        reads |= operand->kind == NODE_FLIP && descends_from(operand, input);
    }
    return reads;
}

static bool writes_back_reversed(const Compilation *compilation, const Kernel *kernel) {
    const Graph *graph = compilation->graph;
    for (int i = 0; i < compilation->subject->program.input_count; i++) {
        const Node *contents = graph->effects[i].contents, *input = graph->nodes[i];
        if (contents && (kernel->origin == input || kernel->origin == planted_core(contents)) &&
            reads_reversed(contents, input))
            return true;
    }
    return false;
}

typedef struct {
    const Loops *loops;
    const BufferUse *uses;
    const Kernel *kernel;
    const Term *stray; // a load, away from the kernel's own position, of a buffer like its result
} Overlap;

static void find_stray(void *context, const Term *load, bool stores) {
    (void)stores;
    Overlap *overlap = context;
    const Term *target = overlap->kernel->body.lines->target,
               *count = overlap->uses[load->integer].count;
    if (!count && !overlap->loops->program->inputs[load->integer].layout) {
        const Port *input = &overlap->loops->inputs[load->integer];
        count = term_product(overlap->loops->terms, input->sizes, input->rank);
    }
    if (load->args[0] != target->args[0] && load->element == target->element &&
        count == overlap->kernel->count)
        overlap->stray = load;
}

static Term *read_own_result(void *context, Term *term) {
    const Overlap *overlap = context;
    if (term->kind != TERM_LOAD || term->integer != overlap->stray->integer)
        return term;
    return term_load(overlap->loops->terms, (int)overlap->kernel->body.lines->target->integer,
                     term->element, term->args[0]);
}

// The kernel then works in place, on a copy of the buffer that it read backwards.
bool fault_write_fused_with_flip(Compilation *compilation) {
    Loops *loops = compilation->loops;
    const BufferUse *uses = loops_buffer_uses(loops);
    for (int i = 0; i < loops->step_count; i++) {
        const Kernel *kernel = loops->steps[i].kernel;
        Line *store = kernel ? kernel_lone_store(kernel) : NULL;
        Overlap overlap = {loops, uses, kernel};
        if (store && writes_back_reversed(compilation, kernel))
            term_visit_loads(store->value, find_stray, &overlap);
        if (!overlap.stray)
            continue;
        store->value = term_rewrite(loops->terms, store->value, read_own_result, &overlap);
        planted_prefill(loops, i++,
                        term_load(loops->terms, (int)overlap.stray->integer, overlap.stray->element,
                                  kernel->position));
    }
    return true;
}

typedef struct {
    Terms *terms;
    const Term *coordinate;
} Folding;

static Term *at_first_coordinate(void *context, Term *term) {
    const Folding *folding = context;
    return term == folding->coordinate ? term_int(folding->terms, 0) : term;
}

static void fold_range(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    const Node *write = kernel->origin;
    Line *store = planted_last_line(kernel);
    if (write->kind != NODE_SLICE_SCATTER || write->args[0]->kind != NODE_EXPAND ||
        !term_applies(store->value, FN_SELECT))
        return;
    Folding folding = {terms, kernel->point[node_axis(write, 0)]};
    Term *const *choice = store->value->args;
    Term *inside = term_rewrite(terms, choice[0], at_first_coordinate, &folding);
    Term *source = term_rewrite(terms, choice[1], at_first_coordinate, &folding);
    store->value = term_select(terms, inside, source, choice[2]);
}

bool fault_scatter_range_folded(Compilation *compilation) {
    return plant_in_kernels(compilation, fold_range);
}
