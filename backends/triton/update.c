#include "backends/triton/update.h"

static bool is_atomic_add(const Line *line) {
    return dtype_size(line->target->element) >= 4 && term_applies(line->value, FN_ADD) &&
           line->value->args[0] == line->target;
}

static void print_atomic_add(Lanes *lanes, const Line *line) {
    const char *addend = lanes_value(lanes, line->value->args[1]);
    const char *address = lanes_address(lanes, line->target);
    lanes_line(lanes, "tl.atomic_add(%s, %s, %s)", address, addend, lanes_mask(lanes));
}

// Where an element lies in the word that is swapped.
typedef struct {
    DType word, bits;  // the second is an integer as wide as the element
    const char *place; // of the word
    const char *shift, *field;
} Slot;

// A swap has no mask, so idle lanes go to the buffer's first word, and leave it as it is.
static Slot slot_of(Lanes *lanes, const Term *element) {
    int width = (int)dtype_size(element->element), neighbours = width < 4 ? 4 / width : 1;
    Slot slot = {width == 8 ? DTYPE_INT64 : DTYPE_INT32, lanes_moved_as(element)};
    if (width >= 4 || slot.bits == DTYPE_BOOL)
        slot.bits = width >= 4 ? slot.word : DTYPE_UINT8;
    const char *position = lanes_value(lanes, element->args[0]);
    position = lanes_define(lanes, "tl.where(%s, %s, 0)", lanes_mask(lanes), position);
    slot.place = lanes_define(lanes, "%s + %s // %d", lanes_pointer(lanes, element, slot.word),
                              position, neighbours);
    slot.shift = lanes_define(lanes, "(%s %% %d * %d).to(%s)", position, neighbours, 8 * width,
                              lanes_type(lanes, slot.word));
    const char *ones = width == 1 ? "0xFF" : width == 2 ? "0xFFFF" : "-1";
    slot.field = lanes_define(lanes, "%s << %s", lanes_spread(lanes, ones, slot.word), slot.shift);
    return slot;
}

// What the word becomes, if it is `seen` now.
static const char *updated_word(Lanes *lanes, const Line *line, const Slot *slot,
                                const char *seen) {
    const char *bitcast = dtype_is_float(line->target->type) ? ", bitcast=True" : "";
    lanes_assume(lanes, line->target,
                 lanes_define(lanes, "(%s >> %s).to(%s).to(%s%s)", seen, slot->shift,
                              lanes_type(lanes, slot->bits), lanes_type(lanes, line->target->type),
                              bitcast));
    const char *value = lanes_value(lanes, line->value);
    return lanes_define(lanes, "%s & ~%s | %s.to(%s%s) << %s & %s", seen, slot->field, value,
                        lanes_type(lanes, slot->word), bitcast, slot->shift, slot->field);
}

// Triton adds no bools and no narrow integers atomically, so every lane swaps until it has won.
static void print_swap_loop(Lanes *lanes, const Line *line) {
    Arena *arena = lanes->text->arena;
    Slot slot = slot_of(lanes, line->target);
    const char *seen = lanes_define(lanes, "%s", lanes_spread(lanes, "0", slot.word));
    const char *waiting = lanes_define(lanes, "%s", lanes_mask(lanes));
    const char *counted = arena_printf(arena, "%s.to(tl.int32)", waiting);
    lanes_line(lanes,
               "while %s > 0:", triton_fill(arena, triton_highest(lanes->helpers), &counted, NULL));
    lanes->depth++;
    const char *next = updated_word(lanes, line, &slot, seen);
    const char *found = lanes_define(lanes, "tl.atomic_cas(%s, %s, tl.where(%s, %s, %s))",
                                     slot.place, seen, waiting, next, seen);
    lanes_line(lanes, "%s = %s & (%s != %s)", waiting, waiting, found, seen);
    lanes_line(lanes, "%s = %s", seen, found);
    lanes->depth--;
}

void triton_print_update(Lanes *lanes, const Line *line) {
    if (is_atomic_add(line))
        print_atomic_add(lanes, line);
    else
        print_swap_loop(lanes, line);
}
