#include "backends/compiler/block.h"

static bool has_loop(const Block *block) {
    for (int i = 0; i < block->count; i++)
        if (block->lines[i].body)
            return true;
    return false;
}

static bool is_worth_blocking(const Term *extent) {
    return extent->uniform && !(term_is_constant(extent) && extent->integer < LANES);
}

// `variable = value`, and then a copy of the lines of `body`.
static Block *with_definition(Arena *arena, Term *variable, Term *value, const Block *body) {
    Block *block = ARENA_NEW(arena, Block);
    block_add(arena, block, (Line){LINE_DEFINE, variable, value});
    for (int i = 0; i < body->count; i++)
        block_add(arena, block, body->lines[i]);
    return block;
}

// Each point then walks a row.
static void sink_last_axis(Terms *terms, Kernel *kernel) {
    int last = --kernel->rank;
    Term *width = kernel->extents[last], *element = kernel->position;
    Line row = {LINE_LOOP, kernel->point[last], width,
                arena_copy(terms->arena, &kernel->body, sizeof(Block))};
    if (last == 0)
        kernel->position = term_int(terms, 0);
    else if (last == 1)
        kernel->position = kernel->point[0];
    else
        kernel->position = kernel_variable(terms, kernel, TERM_INDEX, DTYPE_INT64);
    if (last > 0) {
        Term *position = term_join(terms, kernel->position, width, row.target);
        row.body = with_definition(terms->arena, element, position, row.body);
        // There may be very many rows of no length.
        kernel->extents[0] =
            term_apply(terms, FN_MUL, kernel->extents[0], term_with(terms, FN_NE, width, 0));
    }
    kernel->count = term_product(terms, kernel->extents, kernel->rank);
    kernel->body = (Block){0};
    block_add(terms->arena, &kernel->body, row);
}

// A loop over `lanes` rounds of `loop`, from round `first` on.
static Line lanes_of(Terms *terms, Kernel *kernel, const Line *loop, Term *first, Term *lanes) {
    Term *lane = kernel_variable(terms, kernel, TERM_INDEX, DTYPE_INT64);
    Term *index = term_apply(terms, FN_ADD, first, lane);
    return (Line){LINE_LOOP, lane, lanes,
                  with_definition(terms->arena, loop->target, index, loop->body)};
}

static void add_blocked(Terms *terms, Kernel *kernel, Block *into, const Line *loop) {
    Arena *arena = terms->arena;
    Line whole = {LINE_LOOP, kernel_variable(terms, kernel, TERM_INDEX, DTYPE_INT64),
                  term_with(terms, FN_TRUNC_DIV, loop->value, LANES), ARENA_NEW(arena, Block)};
    block_add(arena, whole.body,
              lanes_of(terms, kernel, loop, term_with(terms, FN_MUL, whole.target, LANES),
                       term_int(terms, LANES)));
    block_add(arena, into, whole);
    Term *rest = term_with(terms, FN_REM, loop->value, LANES);
    if (!term_is(rest, 0))
        block_add(
            arena, into,
            lanes_of(terms, kernel, loop, term_apply(terms, FN_SUB, loop->value, rest), rest));
}

static void block_innermost(Terms *terms, Kernel *kernel, Block *block) {
    if (!has_loop(block))
        return;
    Block before = *block;
    *block = (Block){0};
    for (const Line *line = before.lines; line < before.lines + before.count; line++) {
        if (line->kind == LINE_LOOP && !has_loop(line->body) && is_worth_blocking(line->value)) {
            add_blocked(terms, kernel, block, line);
            continue;
        }
        if (line->body)
            block_innermost(terms, kernel, line->body);
        block_add(terms->arena, block, *line);
    }
}

void block_loops(Loops *loops, bool on_grid) {
    for (int i = 0; i < loops->step_count; i++) {
        Kernel *kernel = loops->steps[i].kernel;
        if (!kernel)
            continue;
        if (!on_grid && kernel->rank && !has_loop(&kernel->body) &&
            is_worth_blocking(kernel->extents[kernel->rank - 1]))
            sink_last_axis(loops->terms, kernel);
        block_innermost(loops->terms, kernel, &kernel->body);
    }
}
