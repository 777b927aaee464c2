#include "corpus/library/derivatives.h"

#include "corpus/library/parse_body.h"

static const struct {
    const char *prefix, *suffix;
    Asks asks;
} NAMINGS[] = {{"", "", ASKS_SAVED},
               {"unsaved_", "", ASKS_UNSAVED},
               {"", "_shape", ASKS_SHAPE},
               {"", "_dtype", ASKS_DTYPE}};

static const char *const FIXED_NAMES[] = {[ASKS_GRADIENT] = "grad",
                                          [ASKS_ITEM] = "item",
                                          [ASKS_WHICH] = "which",
                                          [ASKS_IN_PLACE] = "in_place"};

// The slot of the name between the prefix and the suffix, or -1.
static int slot_between(OpId op, const char *name, const char *prefix, const char *suffix) {
    size_t length = strlen(name), before = strlen(prefix), after = strlen(suffix);
    if (length <= before + after || strncmp(name, prefix, before) != 0 ||
        !word_is(name + length - after, suffix))
        return -1;
    name = arena_string(library_arena(), name + before, length - before - after);
    return word_is(name, "result") ? RESULT_SLOT : op_param_named(op, name);
}

static bool bind_param(OpId op, const char *name, Asks *asks, int *slot) {
    for (int i = 0; i < COUNT_OF(FIXED_NAMES); i++)
        if (word_is(name, FIXED_NAMES[i]))
            return *asks = (Asks)i, true;
    for (int i = 0; i < COUNT_OF(NAMINGS); i++)
        if ((*slot = slot_between(op, name, NAMINGS[i].prefix, NAMINGS[i].suffix)) >= 0)
            return *asks = NAMINGS[i].asks, true;
    return false;
}

// Overloads have one name, so a function is for those that have all that it requires.
static Derivative find(OpId op, const char *prefix, const char *param) {
    const char *name =
        arena_printf(library_arena(), "%s%s%s%s", prefix, OPS[op].name, *param ? "_" : "", param);
    Derivative found = {library_function(name, NULL)};
    const Parsed *parsed = found.routine ? routine_parsed(found.routine) : NULL;
    for (int i = 0; parsed && i < parsed->param_count; i++, found.count++) {
        if (bind_param(op, parsed->names[i], &found.params[i].asks, &found.params[i].slot))
            continue;
        if (!parsed->defaults[i])
            return (Derivative){0};
        found.params[i].asks = ASKS_DEFAULT;
    }
    return found;
}

const Derivatives *derivatives_of(OpId op) {
    static Derivatives *known[MAX_OPS];
    if (known[op])
        return known[op];
    Derivatives *all = known[op] = ARENA_NEW(library_arena(), Derivatives);
    const OpInfo *info = &OPS[op];
    all->check = find(op, "before_gradient_of_", "");
    if (op_is_composite(op) && !op_is_composite((OpId)op_named(info->name, strlen(info->name))))
        return all;
    for (int slot = 0; slot < info->param_count; slot++) {
        all->by_slot[slot] = find(op, "backward_", slot ? info->params[slot].name : "");
        all->has_any |= all->by_slot[slot].routine != NULL;
    }
    return all;
}
