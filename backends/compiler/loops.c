// Walking the loop IR.
#include "backends/compiler/loops.h"

static void visit_block(Block *block, TermVisitor *visit, void *context) {
    for (int i = 0; i < block->count; i++) {
        Line *line = &block->lines[i];
        visit(context, &line->value);
        if (line->target)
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

Line *kernel_lone_store(const Kernel *kernel) {
    Line *line = kernel->body.lines;
    bool lone = kernel->body.count == 1 && line->kind == LINE_STORE &&
                line->target->args[0] == kernel->position;
    return lone ? line : NULL;
}

typedef struct {
    Terms *terms;
    TermRewriter *rewriter;
    void *context;
} Rewrite;

static void rewrite_place(void *context, Term **place) {
    const Rewrite *rewrite = context;
    *place = term_rewrite(rewrite->terms, *place, rewrite->rewriter, rewrite->context);
}

void loops_rewrite(Terms *terms, Step *step, TermRewriter *rewriter, void *context) {
    loops_visit(step, rewrite_place, &(Rewrite){terms, rewriter, context});
}

void term_visit_loads(const Term *term, AccessVisitor *visit, void *context) {
    if (term->kind == TERM_LOAD)
        visit(context, term, false);
    for (int k = 0; !term->uniform && k < MAX_TERM_ARGS && term->args[k]; k++)
        term_visit_loads(term->args[k], visit, context);
}

static void visit_block_accesses(const Block *block, AccessVisitor *visit, void *context) {
    for (const Line *line = block->lines; line && line < block->lines + block->count; line++) {
        term_visit_loads(line->value, visit, context);
        if (line->kind == LINE_STORE || line->kind == LINE_UPDATE) {
            term_visit_loads(line->target->args[0], visit, context);
            visit(context, line->target, true);
        }
        if (line->body)
            visit_block_accesses(line->body, visit, context);
    }
}

void loops_visit_accesses(const Step *step, AccessVisitor *visit, void *context) {
    if (step->kind == STEP_READ)
        term_visit_loads(step->value, visit, context);
    if (step->kernel)
        visit_block_accesses(&step->kernel->body, visit, context);
}

typedef struct {
    BufferUse *uses;
    int *last_read;
    int step;
} Census;

static void note_use(void *context, const Term *element, bool stores) {
    Census *census = context;
    BufferUse *use = &census->uses[element->integer];
    int *last = stores ? &use->last_store : &census->last_read[element->integer];
    *(stores ? &use->storing_steps : &use->reading_steps) += *last != census->step;
    *last = use->last_use = census->step;
}

static void note_host(const Census *census, int buffer) {
    census->uses[buffer].last_use = census->step;
    census->uses[buffer].reading_steps++;
}

BufferUse *loops_buffer_uses(const Loops *loops) {
    Arena *arena = loops->terms->arena;
    Census census = {ARENA_ARRAY(arena, BufferUse, loops->buffer_count),
                     ARENA_ARRAY(arena, int, loops->buffer_count)};
    for (int buffer = 0; buffer < loops->buffer_count; buffer++)
        census.uses[buffer].last_store = census.last_read[buffer] = -1;
    for (; census.step < loops->step_count; census.step++) {
        const Step *step = &loops->steps[census.step];
        if (step->kind == STEP_ALLOCATE)
            census.uses[step->buffer] = (BufferUse){step->value, census.step, -1};
        if (step->kind == STEP_EMBED)
            note_use(&census, &(Term){.integer = step->buffer}, true);
        loops_visit_accesses(step, note_use, &census);
    }
    for (int i = 0; i < loops->program->input_count; i++)
        note_host(&census, i);
    for (int i = 0; i < loops->result_count; i++)
        if (loops->results[i].buffer != NO_BUFFER)
            note_host(&census, loops->results[i].buffer);
    return census.uses;
}
