// Walking the loop IR.
#include "backends/compiler/loops.h"

static void visit_block(Block *block, TermVisitor *visit, void *context) {
    for (int i = 0; i < block->count; i++) {
        Line *line = &block->lines[i];
        visit(context, &line->value);
        visit(context, &line->target);
        if (line->body)
            visit_block(line->body, visit, context);
    }
}

void loops_visit(Step *step, TermVisitor *visit, void *context) {
    if (step->value)
        visit(context, &step->value);
    if (!step->kernel)
        return;
    for (int axis = 0; axis < step->kernel->rank; axis++)
        visit(context, &step->kernel->extents[axis]);
    visit(context, &step->kernel->count);
    visit_block(&step->kernel->body, visit, context);
}
