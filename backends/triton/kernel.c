#include "backends/triton/kernel.h"

#include "backends/triton/update.h"

static void print_lines(Lanes *lanes, const Block *block);

static void print_definition(Lanes *lanes, const Line *line) {
    const char *variable = lanes_value(lanes, line->target);
    const char *value = lanes_value(lanes, line->value);
    if (line->kind == LINE_ASSIGN && lanes->mask)
        lanes_line(lanes, "%s = tl.where(%s, %s, %s)", variable, lanes->mask, value, variable);
    else
        lanes_line(lanes, "%s = %s", variable, value);
}

static void print_store(Lanes *lanes, const Line *line) {
    const char *value = lanes_value(lanes, line->value);
    const char *address = lanes_address(lanes, line->target);
    lanes_line(lanes, "tl.store(%s, %s, %s)", address, value, lanes_mask(lanes));
}

static const char *uniform_rounds(Arena *arena, const Term *extent) {
    return term_is_constant(extent) ? triton_literal(arena, extent)
                                    : arena_printf(arena, "s%d", extent->slot);
}

static const char *most_rounds(Lanes *lanes, const char *extent) {
    const char *wanted = lanes_define(lanes, "tl.where(%s, %s, 0)", lanes_mask(lanes), extent);
    return triton_fill(lanes->text->arena, triton_highest(lanes->helpers), &wanted, NULL);
}

// Where lanes differ in their number of rounds, all take the most, and each drops out in its turn.
static void print_loop(Lanes *lanes, const Line *line) {
    Arena *arena = lanes->text->arena;
    const char *extent = line->value->uniform ? NULL : lanes_value(lanes, line->value);
    const char *rounds = extent ? most_rounds(lanes, extent) : uniform_rounds(arena, line->value);
    const char *round = arena_printf(arena, "round%d", lanes->name_count++);
    const char *index = lanes_value(lanes, line->target);
    lanes_line(lanes, "for %s in range(%s):", round, rounds);
    lanes->depth++;
    lanes_line(lanes, "%s = %s", index, lanes_spread(lanes, round, DTYPE_INT64));
    if (extent)
        lanes_narrow(lanes, lanes_define(lanes, "%s < %s", index, extent));
    print_lines(lanes, line->body);
    lanes->depth--;
}

static void print_line(Lanes *lanes, const Line *line) {
    switch (line->kind) {
    case LINE_DEFINE:
    case LINE_ASSIGN:
        print_definition(lanes, line);
        break;
    case LINE_STORE:
        print_store(lanes, line);
        break;
    case LINE_UPDATE:
        triton_print_update(lanes, line);
        break;
    case LINE_LOOP:
        print_loop(lanes, line);
        break;
    case LINE_IF:
        lanes_narrow(lanes, lanes_flag(lanes, line->value));
        print_lines(lanes, line->body);
        break;
    }
}

static void print_lines(Lanes *lanes, const Block *block) {
    const char *mask = lanes->mask;
    for (int i = 0; i < block->count; i++) {
        lanes->known_count = 0;
        print_line(lanes, &block->lines[i]);
        lanes->mask = mask;
    }
}

static TritonKernel signature_of(Arena *arena, const Kernel *kernel, int number) {
    KernelParameters parameters = grid_parameters(arena, kernel);
    TritonKernel signature = {
        arena_printf(arena, "%s_%d", NODE_KINDS[kernel->origin->kind].name, number),
        .scalar_count = parameters.scalar_count, .scalars = parameters.scalars};
    for (int i = 0; i < parameters.element_count; i++) {
        int buffer = (int)parameters.elements[i]->integer;
        bool is_new = true;
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= parameters.elements[earlier]->integer != buffer;
        if (is_new)
            ARENA_PUSH(arena, signature.buffers, signature.buffer_count, buffer);
    }
    return signature;
}

TritonKernel triton_print_kernel(Text *text, const Loops *loops, const Kernel *kernel, int number,
                                 TritonHelpers *helpers) {
    TritonKernel signature = signature_of(text->arena, kernel, number);
    text_printf(text, "\n\n@triton.jit\ndef %s(", signature.name);
    for (int i = 0; i < signature.buffer_count; i++)
        text_printf(text, "%sb%d", i ? ", " : "", signature.buffers[i]);
    for (int i = 0; i < signature.scalar_count; i++)
        text_printf(text, "%ss%d", i || signature.buffer_count ? ", " : "",
                    signature.scalars[i]->slot);
    text_add(text, "):\n");
    Lanes lanes = {text, loops, helpers};
    lanes_line(&lanes, "%s = tl.program_id(0).to(tl.int64) * %d + tl.arange(0, %d)",
               lanes_value(&lanes, kernel->position), THREADS_A_BLOCK, THREADS_A_BLOCK);
    print_lines(&lanes, &kernel->body);
    return signature;
}
