#include "tests/support/operator_list.h"

#include <stdlib.h>

#include "corpus/case/expr.h"
#include "corpus/case/text.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// A name stands once, in the group of its first row that gives a tensor.
static bool stands_for_its_name(int op) {
    int first = op_named(OPS[op].name, strlen(OPS[op].name)), chosen = NO_OP;
    FOR_EACH_OVERLOAD (row, first)
        if (chosen == NO_OP && OPS[row].group != GROUP_SCALAR)
            chosen = row;
    bool is_syntax = OPS[op].group == GROUP_SCALAR && OPS[op].forms >> SPELL_SYMBOL & 1;
    return !is_syntax && op == (chosen == NO_OP ? first : chosen);
}

// With its module, unless `torch.`, `F.` or a tensor may stand before it.
static const char *written_name(Arena *arena, int first) {
    unsigned forms = 0;
    FOR_EACH_OVERLOAD (op, op_named(OPS[first].name, strlen(OPS[first].name)))
        forms |= OPS[op].forms;
    const char *module = "";
    for (int spelling = SPELLING_COUNT - 1; spelling >= 0; spelling--)
        if (forms >> spelling & 1)
            module = spelling > SPELL_BUILTIN ? SPELLINGS[spelling].name : "";
    return arena_printf(arena, "%s%s%s", module, *module ? "." : "", OPS[first].name);
}

// Returns how many names it has listed.
static int add_group(Text *table, OpGroup group) {
    const char *names[MAX_OPS];
    int count = 0;
    for (int op = OP_SETITEM + 1; op < op_count(); op++)
        if (OPS[op].group == group && stands_for_its_name(op))
            names[count++] = written_name(table->arena, op);
    qsort(names, (size_t)count, sizeof *names, compare_names);
    for (int i = 0; i < count; i++)
        text_printf(table, "%s%s",
                    i ? " " : arena_printf(table->arena, "| %s | `", GROUP_NAMES[group]), names[i]);
    text_add(table, count ? "` |\n" : "");
    return count;
}

const char *operator_list(Arena *arena) {
    Text table = {arena};
    int count = 0;
    for (int group = GROUP_SCALAR + 1; group < GROUP_COUNT; group++)
        count += add_group(&table, (OpGroup)group);
    int scalars = add_group(&table, GROUP_SCALAR);
    return arena_printf(arena,
                        "There are %d names of operators on tensors, and %d more that give "
                        "Python's numbers and tuples.\n\n"
                        "| Group | Names |\n|---|---|\n%s",
                        count, scalars, text_string(&table));
}
