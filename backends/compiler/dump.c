// The graph and the loop IR as text, for people.
#include "backends/compiler/dump.h"

// Before scheduling, a uniform term has no slot, and may be as deep as the program is long.
enum { UNIFORM_DEPTH_SHOWN = 3 };

static void dump_term(Text *text, const Term *term);

static bool is_shallow(const Term *term, int depth) {
    for (int k = 0; term->slot == NO_SLOT && k < MAX_TERM_ARGS && term->args[k]; k++)
        if (depth == 0 || !is_shallow(term->args[k], depth - 1))
            return false;
    return true;
}

static void dump_terms(Text *text, const char *brackets, Term *const *terms, int count) {
    text_add_char(text, brackets[0]);
    for (int i = 0; i < count && terms[i]; i++) {
        text_add(text, i ? ", " : "");
        dump_term(text, terms[i]);
    }
    text_add_char(text, brackets[1]);
}

static void dump_application(Text *text, const Term *term) {
    text_add(text, term->function == FN_CONVERT ? dtype_name(term->type)
                                                : FUNCTION_NAMES[term->function]);
    dump_terms(text, "()", term->args, MAX_TERM_ARGS);
}

static void dump_term(Text *text, const Term *term) {
    if (term->name) {
        text_add(text, term->name);
    } else if (term->slot != NO_SLOT) {
        text_printf(text, "$%d", term->slot);
    } else if (term_is_constant(term) && term->type == DTYPE_INT64) {
        text_add_int(text, term->integer);
    } else if (term_is_constant(term)) {
        text_printf(text, "%g", term->real);
    } else if (term->uniform && !is_shallow(term, UNIFORM_DEPTH_SHOWN)) {
        text_add(text, "?");
    } else if (term->kind == TERM_APPLY) {
        dump_application(text, term);
    } else {
        text_add(text, term->kind == TERM_LOAD ? "b" : term->kind == TERM_INDEX ? "i" : "v");
        text_add_int(text, term->integer);
        if (term->kind == TERM_LOAD)
            dump_terms(text, "[]", term->args, 1);
    }
}

// Literals, and scalars that fold to a constant or a name, are shown where they are used.
static bool is_shown_inline(const Shapes *shapes, const Node *node) {
    return node_is_scalar(node) &&
           (term_is_constant(shapes_scalar(shapes, node)) || shapes_scalar(shapes, node)->name);
}

static void dump_attributes(Text *text, const Node *node) {
    for (int k = 0; k < node->axis_count; k++)
        text_printf(text, "%s%d", k ? "," : " axes=", node->axes[k]);
    text_add(text, node->keepdim ? " keepdim" : "");
    text_add(text, node->accumulate ? " accumulate" : "");
}

static void dump_node(Text *text, const Shapes *shapes, const Node *node) {
    text_printf(text, "  %%%d: %s", node->id, dtype_name(node->dtype));
    if (!node_is_scalar(node))
        dump_terms(text, "[]", shapes_sizes(shapes, node), node->rank);
    text_printf(text, " = %s", NODE_KINDS[node->kind].name);
    if (node->function != FN_CONVERT || node->kind == NODE_MAP)
        text_printf(text, ".%s", FUNCTION_NAMES[node->function]);
    text_add(text, "(");
    for (int k = 0; k < node->arg_count; k++) {
        text_add(text, k ? ", " : "");
        if (is_shown_inline(shapes, node->args[k]))
            dump_term(text, shapes_scalar(shapes, node->args[k]));
        else
            text_printf(text, "%%%d", node->args[k]->id);
    }
    text_add(text, ")");
    dump_attributes(text, node);
    text_add(text, "\n");
}

void dump_graph(Text *text, const Graph *graph, const Shapes *shapes) {
    const Program *program = &graph->subject->program;
    text_add(text, "graph\n");
    for (int id = 0; id < graph->node_count; id++)
        if (!is_shown_inline(shapes, graph->nodes[id]))
            dump_node(text, shapes, graph->nodes[id]);

    for (int i = 0; i < graph->write_count; i++)
        text_printf(text, "  %%%d overwrites %%%d\n", graph->writes[i].after->id,
                    graph->writes[i].before->id);
    for (int i = 0; i < program->input_count; i++) {
        const InputEffect *effect = &graph->effects[i];
        if (effect->contents)
            text_printf(text, "  input %d holds %%%d\n", i, effect->contents->id);
        if (effect->reshaped)
            text_printf(text, "  input %d becomes %%%d\n", i, effect->reshaped->id);
    }
    for (int i = 0; i < program->output_count; i++)
        text_printf(text, "  output %d is %%%d\n", i, graph->outputs[i]->id);
}

static void dump_block(Text *text, const Block *block, int depth) {
    static const char *const WORDS_BEFORE[] = {
        [LINE_DEFINE] = "let ",    [LINE_ASSIGN] = "",   [LINE_STORE] = "",
        [LINE_UPDATE] = "shared ", [LINE_LOOP] = "for ", [LINE_IF] = "if "};
    text_add(text, "\n");
    for (int i = 0; i < block->count; i++) {
        const Line *line = &block->lines[i];
        text_printf(text, "%*s%s", 2 * depth, "", WORDS_BEFORE[line->kind]);
        if (line->target) {
            dump_term(text, line->target);
            text_add(text, line->kind == LINE_LOOP ? " < " : " = ");
        }
        dump_term(text, line->value);
        dump_block(text, line->body ? line->body : &(Block){0}, depth + 1);
    }
}

static void dump_kernel(Text *text, const Kernel *kernel) {
    text_printf(text, "kernel for %%%d, point ", kernel->origin->id);
    dump_term(text, kernel->position);
    text_add(text, " at ");
    dump_terms(text, "[]", kernel->point, kernel->rank);
    text_add(text, " of ");
    dump_terms(text, "[]", kernel->extents, kernel->rank);
    dump_block(text, &kernel->body, 2);
}

static void dump_step(Text *text, const Loops *loops, const Step *step) {
    text_add(text, "  ");
    switch (step->kind) {
    case STEP_COMPUTE:
        text_printf(text, "$%d = ", step->value->slot);
        dump_application(text, step->value);
        break;
    case STEP_READ:
        text_printf(text, "$%d = ", step->symbol->slot);
        dump_term(text, step->value);
        break;
    case STEP_ALLOCATE:
        text_printf(text, "allocate b%d: %s", step->buffer,
                    dtype_name(loops->buffers[step->buffer]));
        dump_terms(text, "[]", &step->value, 1);
        break;
    case STEP_EMBED:
    case STEP_RELEASE:
        text_printf(text, "%s b%d", step->kind == STEP_EMBED ? "embed" : "release", step->buffer);
        break;

    case STEP_SWEEP:
        text_printf(text, "for $%d = 1, 2, 4... < ", step->symbol->slot);
        dump_term(text, step->value);
        text_add(text, ": ");
        // fall through
    case STEP_KERNEL:
        dump_kernel(text, step->kernel);
        return;
    }
    text_add(text, "\n");
}

void dump_loops(Text *text, const Loops *loops) {
    text_add(text, "loops\n");
    for (int i = 0; i < loops->step_count; i++)
        dump_step(text, loops, &loops->steps[i]);
    for (int i = 0; i < loops->program->output_count; i++)
        text_printf(text, "  output %d is b%d\n", i, loops->results[i].buffer);
}
