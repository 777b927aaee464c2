// Faults of GPU kernels. A backend without a grid is spared.
#include "backends/compiler/grid.h"
#include "backends/faults/planting.h"

static void keep_low_byte(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    const Node *cast = kernel->origin;
    Line *store = planted_last_line(kernel);
    if (cast->kind != NODE_MAP || cast->function != FN_CONVERT || cast->dtype != DTYPE_BOOL ||
        !dtype_is_integer(cast->args[0]->dtype) || !term_applies(store->value, FN_NE))
        return;
    store->value =
        term_with(terms, FN_NE, term_apply(terms, FN_WRAP_UINT8, store->value->args[0], NULL), 0);
}

bool fault_bool_store_low_byte(Compilation *compilation) {
    return !compilation->on_grid || plant_in_kernels(compilation, keep_low_byte);
}

// The number of points, from the tail guard; NULL if the guard has folded away.
static Term *guarded_count(const Kernel *kernel) {
    const Term *guard = kernel->body.lines->value;
    return term_applies(guard, FN_LT) ? guard->args[1] : NULL;
}

// Their loads stay within bounds: they repeat the last point.
static void add_past_the_end(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    Line *guard = kernel->body.lines;
    Term *count = guarded_count(kernel);
    if (kernel->origin->kind != NODE_SCATTER || !count ||
        guard->body->lines[guard->body->count - 1].kind != LINE_UPDATE)
        return;
    guard->value = term_int(terms, 1);
    guard->body->lines->value =
        term_apply(terms, FN_MIN, kernel->position, term_with(terms, FN_SUB, count, 1));
}

bool fault_scatter_add_no_tail_guard(Compilation *compilation) {
    return plant_in_kernels(compilation, add_past_the_end);
}

static void launch_one_block(const Compilation *compilation, Kernel *kernel) {
    Terms *terms = compilation->loops->terms;
    Line *guard = kernel->body.lines;
    Term *count = guarded_count(kernel);
    if (!count)
        return;
    guard->value = term_apply(terms, FN_OR, guard->value, term_with(terms, FN_EQ, count, 0));
    kernel->count = kernel->extents[0] = term_with(terms, FN_MAX, kernel->count, THREADS_A_BLOCK);
}

bool fault_zero_size_launch(Compilation *compilation) {
    return plant_in_kernels(compilation, launch_one_block);
}
