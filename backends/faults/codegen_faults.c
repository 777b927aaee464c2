// Faults in the kernels that are generated.
#include "backends/compiler/block.h"
#include "backends/compiler/import.h"
#include "backends/faults/planting.h"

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

static Term *unpack_load(void *context, Term *term) {
    const Packing *packing = context;
    bool packed = term->kind == TERM_LOAD && packing->packed[term->integer];
    return packed ? load_bit(packing->terms, (int)term->integer, term->args[0]) : term;
}

static void pack_block(Packing *packing, const Block *block) {
    for (int i = 0; i < block->count; i++) {
        Line *line = &block->lines[i];
        line->value = term_rewrite(packing->terms, line->value, unpack_load, packing);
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

static bool reduces(OpId op) {
    return op == OP_SUM || op == OP_PROD || op == OP_MEAN || op == OP_ANY || op == OP_ALL ||
           op == OP_COUNT_NONZERO || op == OP_MATMUL;
}

static bool is_reduction(const Node *node) {
    return node->kind == NODE_REDUCE || node->kind == NODE_MEAN || node->kind == NODE_MATMUL;
}

// The simplifier turns an empty reduction into a fill, but some others too.
static bool had_empty_reduction(const Compilation *compilation, OpId op) {
    Compilation imported = {compilation->arena,
                            .graph = import_case(compilation->arena, compilation->subject)};
    const Shapes *shapes = pipeline_shapes(&imported);
    for (int id = 0; id < imported.graph->node_count; id++) {
        const Node *node = imported.graph->nodes[id];
        if (node->origin == op && is_reduction(node) &&
            term_is(shapes_count(shapes, node->args[0]), 0))
            return true;
    }
    return false;
}

// NULL if the node does not stand for a reduction.
static Term *has_addends(const Compilation *compilation, const Node *node) {
    const Shapes *shapes = compilation->shapes;
    if (!reduces(node->origin))
        return NULL;
    if (node->kind == NODE_FULL && had_empty_reduction(compilation, node->origin))
        return term_int(shapes->terms, 0);
    return is_reduction(node)
               ? term_with(shapes->terms, FN_NE, shapes_count(shapes, node->args[0]), 0)
               : NULL;
}

static void skip_empty_store(const Compilation *compilation, Kernel *kernel) {
    Term *condition = has_addends(compilation, kernel->origin);
    if (!condition)
        return;
    Line *store = planted_last_line(kernel),
         branch = {LINE_IF, NULL, condition, ARENA_NEW(compilation->arena, Block)};
    block_add(compilation->arena, branch.body, *store);
    *store = branch;
}

bool fault_empty_reduce_uninitialised(Compilation *compilation) {
    return plant_in_kernels(compilation, skip_empty_store);
}

static void leave_address_unclamped(const Compilation *compilation, Kernel *kernel) {
    const Shapes *shapes = compilation->shapes;
    Terms *terms = shapes->terms;
    const Node *slice = kernel->origin;
    Line *store = planted_last_line(kernel);
    if (slice->kind != NODE_SLICE)
        return;
    int axis = node_axis(slice, 0);
    Term *start = term_with(terms, FN_MIN, shapes_scalar(shapes, slice->args[1]), 0);
    Term *before =
        term_with(terms, FN_MIN,
                  term_apply(terms, FN_ADD, start, shapes_sizes(shapes, slice->args[0])[axis]), 0);
    Term *shift = term_apply(terms, FN_MUL, before, planted_stride(shapes, slice->args[0], axis));
    store->value = term_load(terms, (int)store->value->integer, store->value->element,
                             term_apply(terms, FN_ADD, store->value->args[0], shift));
}

bool fault_address_unclamped(Compilation *compilation) {
    return plant_in_kernels(compilation, leave_address_unclamped);
}

static Term *truncate_quotient(void *terms, Term *term) {
    bool floors = term_applies(term, FN_FLOOR_DIV) && term->type == DTYPE_INT64;
    return floors ? term_apply(terms, FN_TRUNC_DIV, term->args[0], term->args[1]) : term;
}

static void truncate_division(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    Line *store = planted_last_line(kernel);
    if (kernel->origin->kind == NODE_MAP)
        store->value = term_rewrite(terms, store->value, truncate_quotient, terms);
}

bool fault_floor_divide_truncates(Compilation *compilation) {
    return plant_in_kernels(compilation, truncate_division);
}

static Term *compare_plainly(void *terms, Term *term) {
    if (!term_applies(term, FN_MAX) || term->type == DTYPE_INT64)
        return term;
    bool total_first = term->args[0]->kind == TERM_LOCAL;
    Term *total = term->args[!total_first], *next = term->args[total_first];
    return term_select(terms, term_apply(terms, FN_GT, total, next), total, next);
}

static void drop_nan(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    if (kernel->origin->kind == NODE_REDUCE)
        loops_rewrite(terms, &(Step){STEP_KERNEL, .kernel = kernel}, compare_plainly, terms);
}

bool fault_max_drops_nan(Compilation *compilation) {
    return plant_in_kernels(compilation, drop_nan);
}

static bool divides_by_element(const Term *term) {
    if (!term || term->uniform)
        return false;
    if (term_applies(term, FN_MOD) && term->type == DTYPE_INT64 && !term->args[1]->uniform)
        return true;
    return divides_by_element(term->args[0]) || divides_by_element(term->args[1]) ||
           divides_by_element(term->args[2]);
}

// In a row with a tail, the lane after the last element has 0 for its divisor.
static void divide_in_tail(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    const Line *store = kernel_lone_store(kernel);
    if (!store || kernel->rank == 0 || !divides_by_element(store->value))
        return;
    Term *tail = term_with(terms, FN_REM, kernel->extents[kernel->rank - 1], LANES);
    Term *divisor = kernel_variable(terms, kernel, TERM_LOCAL, DTYPE_INT64);
    Term *rest = kernel_variable(terms, kernel, TERM_LOCAL, DTYPE_INT64);
    block_add(compilation->arena, &kernel->body,
              (Line){LINE_DEFINE, divisor, term_with(terms, FN_EQ, tail, 0)});
    block_add(compilation->arena, &kernel->body,
              (Line){LINE_DEFINE, rest, term_apply(terms, FN_REM, tail, divisor)});
}

bool fault_tail_lanes_divide(Compilation *compilation) {
    return plant_in_kernels(compilation, divide_in_tail);
}
