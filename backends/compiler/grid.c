#include "backends/compiler/grid.h"

static Block *point_of_thread(Terms *terms, Kernel *kernel, Term *thread) {
    Arena *arena = terms->arena;
    Block *block = ARENA_NEW(arena, Block);
    Term *rest =
        kernel->rank ? kernel->position : kernel_variable(terms, kernel, TERM_INDEX, DTYPE_INT64);
    block_add(arena, block, (Line){LINE_DEFINE, rest, thread});
    for (int axis = kernel->rank - 1; axis >= 0 && kernel->rank > 1; axis--) {
        Term *extent = kernel->extents[axis];
        block_add(arena, block,
                  (Line){LINE_DEFINE, kernel->point[axis],
                         axis ? term_apply(terms, FN_REM, rest, extent) : rest});
        rest = term_apply(terms, FN_TRUNC_DIV, rest, extent);
    }
    for (int i = 0; i < kernel->body.count; i++)
        block_add(arena, block, kernel->body.lines[i]);
    return block;
}

static void lay_out(Terms *terms, Kernel *kernel) {
    Arena *arena = terms->arena;
    Term *thread = kernel_variable(terms, kernel, TERM_INDEX, DTYPE_INT64);
    Line guard = {LINE_IF, NULL, term_apply(terms, FN_LT, thread, kernel->count),
                  point_of_thread(terms, kernel, thread)};
    Term *blocks =
        term_with(terms, FN_TRUNC_DIV, term_with(terms, FN_ADD, kernel->count, THREADS_A_BLOCK - 1),
                  THREADS_A_BLOCK);
    Term *threads = term_with(terms, FN_MUL, blocks, THREADS_A_BLOCK);
    *kernel = (Kernel){kernel->origin,
                       1,
                       arena_copy(arena, (const void *)&threads, sizeof(Term *)),
                       threads,
                       arena_copy(arena, (const void *)&thread, sizeof(Term *)),
                       thread,
                       .variable_count = kernel->variable_count};
    block_add(arena, &kernel->body, guard);
}

void grid_lay_out(Loops *loops) {
    for (int i = 0; i < loops->step_count; i++)
        if (loops->steps[i].kernel)
            lay_out(loops->terms, loops->steps[i].kernel);
}

static void collect(Arena *arena, KernelParameters *found, const Term *term) {
    bool is_new = term->kind == TERM_LOAD || (term->uniform && !term_is_constant(term));
    for (int i = 0; is_new && term->uniform && i < found->scalar_count; i++)
        is_new = found->scalars[i] != term;
    for (int i = 0; is_new && !term->uniform && i < found->element_count; i++)
        is_new = found->elements[i]->integer != term->integer ||
                 found->elements[i]->element != term->element;
    if (is_new && term->uniform)
        ARENA_PUSH(arena, found->scalars, found->scalar_count, term);
    else if (is_new)
        ARENA_PUSH(arena, found->elements, found->element_count, term);
    for (int k = 0; !term->uniform && k < MAX_TERM_ARGS && term->args[k]; k++)
        collect(arena, found, term->args[k]);
}

static void collect_block(Arena *arena, KernelParameters *found, const Block *block) {
    for (int i = 0; i < block->count; i++) {
        const Line *line = &block->lines[i];
        collect(arena, found, line->value);
        if (line->target)
            collect(arena, found, line->target);
        if (line->body)
            collect_block(arena, found, line->body);
    }
}

KernelParameters grid_parameters(Arena *arena, const Kernel *kernel) {
    KernelParameters found = {0};
    collect_block(arena, &found, &kernel->body);
    return found;
}
