// Faults that mistake what a bool tensor is.
#include "backends/faults/passes.h"

// The verifier then refuses the mask, as it would any index that is not made of integers.
bool fault_mask_as_index(Compilation *compilation) {
    const Graph *graph = compilation->graph;
    for (int id = 0; id < graph->node_count; id++) {
        Node *node = graph->nodes[id];
        if (node->kind != NODE_INDEX || node->origin != OP_GETITEM || node->axis_count != 1)
            continue;
        const Node *index = node->args[1];
        if (index->kind == NODE_MASK && index->args[0]->dtype == DTYPE_BOOL)
            node->args[1] = index->args[0];
    }
    return true;
}

typedef struct {
    Terms *terms;
    const bool *packed; // by buffer
} Packing;

static Term *load_bit(Terms *terms, int buffer, Term *position) {
    Term *byte = term_load(terms, buffer, DTYPE_UINT8, term_with(terms, FN_TRUNC_DIV, position, 8));
    Term *weight =
        term_apply(terms, FN_POW, term_int(terms, 2), term_with(terms, FN_REM, position, 8));
    return term_with(terms, FN_AND, term_apply(terms, FN_TRUNC_DIV, byte, weight), 1);
}

static Term *with_packed_loads(const Packing *packing, Term *term) {
    if (!term || term->uniform || !term->args[0])
        return term;
    Term *args[MAX_TERM_ARGS];
    for (int k = 0; k < MAX_TERM_ARGS; k++)
        args[k] = with_packed_loads(packing, term->args[k]);
    if (term->kind == TERM_LOAD && packing->packed[term->integer])
        return load_bit(packing->terms, (int)term->integer, args[0]);
    return term_rebuilt(packing->terms, term, args);
}

static void pack_block(const Packing *packing, const Block *block) {
    for (int i = 0; i < block->count; i++) {
        Line *line = &block->lines[i];
        line->value = with_packed_loads(packing, line->value);
        if (line->body)
            pack_block(packing, line->body);
    }
}

// A constant of the model is an input too. One with a layout is spared: its bits would lie in gaps.
bool fault_bool_bit_packed(Compilation *compilation) {
    const Loops *loops = compilation->loops;
    bool *packed = ARENA_ARRAY(compilation->arena, bool, loops->buffer_count);
    for (int i = 0; i < loops->program->input_count; i++)
        packed[i] = loops->buffers[i] == DTYPE_BOOL && !loops->program->inputs[i].layout;
    for (int i = 0; i < loops->step_count; i++) {
        const Step *step = &loops->steps[i];
        if (step->kind == STEP_EMBED)
            packed[step->buffer] = step->constant->dtype == DTYPE_BOOL;
        if (step->kind == STEP_KERNEL)
            pack_block(&(Packing){loops->terms, packed}, &step->kernel->body);
    }
    return true;
}
