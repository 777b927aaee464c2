// The checks between passes.
#include "backends/compiler/verify.h"

// NULL if the argument is what the signature's letter asks for.
static const char *wanted_instead(const Node *node, const Node *arg, char letter) {
    bool scalar = node_is_scalar(arg);
    switch (letter) {
    case 't':
        return scalar ? "a tensor" : NULL;
    case 'd':
        return scalar || arg->dtype != node->dtype ? "a tensor of its own dtype" : NULL;
    case 'x':
        return scalar || !dtype_is_integer(arg->dtype) ? "a tensor of integer positions" : NULL;
    case 's':
        return scalar ? NULL : "a scalar";
    case 'i':
        return scalar && !dtype_is_float(arg->dtype) ? NULL : "an integer";
    default:
        return NULL;
    }
}

static bool verify_node(const Graph *graph, const Node *node, Diagnostic *diagnostic) {
    const char *letter = NODE_KINDS[node->kind].signature;
    for (int k = 0; k < node->arg_count; k++) {
        const Node *arg = node->args[k];
        if (!*letter)
            return diagnose(diagnostic, "has too many arguments");
        if (!arg || arg->id >= node->id || graph->nodes[arg->id] != arg)
            return diagnose(diagnostic, "uses a value that does not come before it");
        const char *wanted = wanted_instead(node, arg, *letter);
        if (wanted)
            return diagnose(diagnostic, "takes %s, and was given a %s %s", wanted,
                            dtype_name(arg->dtype), node_is_scalar(arg) ? "scalar" : "tensor");
        letter += letter[1] != '*';
    }
    if (*letter && letter[1] != '*')
        return diagnose(diagnostic, "has too few arguments");
    for (int k = 0; k < node->axis_count; k++) {
        int axis = node_axis(node, k);
        if (axis < 0 || axis >= node->args[0]->rank + (node->kind == NODE_UNSQUEEZE))
            return diagnose(diagnostic, "has no axis %d", node->axes[k]);
    }
    return true;
}

bool verify_graph(const Graph *graph, Diagnostic *diagnostic) {
    for (int id = 0; id < graph->node_count; id++)
        if (!verify_node(graph, graph->nodes[id], diagnostic))
            return diagnose_within(diagnostic, "%s", NODE_KINDS[graph->nodes[id]->kind].name);
    return true;
}

static bool is_size(const Term *term) {
    return term->uniform && term->type == DTYPE_INT64 &&
           !(term_is_constant(term) && term->integer < 0);
}

bool verify_shapes(const Graph *graph, const Shapes *shapes, Diagnostic *diagnostic) {
    for (int id = 0; id < graph->node_count; id++) {
        const Node *node = graph->nodes[id];
        const char *name = NODE_KINDS[node->kind].name;
        if (node_is_scalar(node) && shapes_scalar(shapes, node)->type != term_type_for(node->dtype))
            return diagnose(diagnostic, "%s: is not a %s", name, dtype_name(node->dtype));
        for (int axis = 0; axis < node->rank; axis++)
            if (!is_size(shapes_sizes(shapes, node)[axis]))
                return diagnose(diagnostic, "%s: axis %d has no valid size", name, axis);
    }
    return true;
}

// A rule defines a handful of variables, and at most a few for each axis.
enum { MAX_VARIABLES = 4 * MAX_AXES };

typedef struct {
    const Loops *loops;
    bool scheduled;
    bool *live;  // by buffer
    bool *known; // by slot
    const Term *variables[MAX_VARIABLES];
    const char *problem; // the last one met
} Checker;

static void require(Checker *checker, bool condition, const char *problem) {
    if (!condition)
        checker->problem = problem;
}

static void check_term(Checker *checker, const Term *term);

static void check_arguments(Checker *checker, const Term *term) {
    Term *const *args = term->args;
    bool selects = term->function == FN_SELECT;
    require(checker, !args[1] || args[selects]->type == args[1 + selects]->type,
            "a function is given two types");
    require(checker, !(selects || term->kind == TERM_LOAD) || args[0]->type == DTYPE_INT64,
            "a condition or a position is not an integer");
    for (int k = 0; k < MAX_TERM_ARGS && args[k]; k++)
        check_term(checker, args[k]);
}

static void check_term(Checker *checker, const Term *term) {
    if (term->uniform) {
        bool known =
            term_is_constant(term) || (term->slot != NO_SLOT && checker->known[term->slot]);
        require(checker, known || !checker->scheduled, "a scalar is used before it is computed");
    } else if (term->kind == TERM_INDEX || term->kind == TERM_LOCAL) {
        require(checker, checker->variables[term->integer % MAX_VARIABLES] == term,
                "a variable is used outside its scope");
    } else {
        check_arguments(checker, term);
    }
    if (term->kind == TERM_LOAD) {
        require(checker, checker->live[term->integer], "a buffer is used outside its lifetime");
        require(checker,
                dtype_size(term->element) == dtype_size(checker->loops->buffers[term->integer]),
                "a buffer is used at another width");
    }
}

static void set_scope(Checker *checker, const Term *variable, bool inside) {
    if (!variable->uniform)
        checker->variables[variable->integer % MAX_VARIABLES] = inside ? variable : NULL;
}

static void check_block(Checker *checker, const Block *block) {
    for (int i = 0; i < block->count; i++) {
        const Line *line = &block->lines[i];
        check_term(checker, line->value);
        if (line->kind == LINE_IF) {
            check_block(checker, line->body);
            continue;
        }
        require(checker, line->target->type == line->value->type, "a line mixes two types");
        if (line->kind == LINE_DEFINE || line->kind == LINE_LOOP)
            set_scope(checker, line->target, true);
        check_term(checker, line->target);
        if (line->kind == LINE_LOOP) {
            check_block(checker, line->body);
            set_scope(checker, line->target, false);
        }
    }
    for (int i = 0; i < block->count; i++)
        if (block->lines[i].kind == LINE_DEFINE)
            set_scope(checker, block->lines[i].target, false);
}

static void set_point_scope(Checker *checker, const Kernel *kernel, bool inside) {
    set_scope(checker, kernel->position, inside);
    for (int axis = 0; axis < kernel->rank; axis++)
        set_scope(checker, kernel->point[axis], inside);
}

static void check_kernel(Checker *checker, const Kernel *kernel) {
    check_term(checker, kernel->count);
    for (int axis = 0; axis < kernel->rank; axis++)
        check_term(checker, kernel->extents[axis]);
    set_point_scope(checker, kernel, true);
    check_block(checker, &kernel->body);
    set_point_scope(checker, kernel, false);
}

static void check_step(Checker *checker, const Step *step) {
    switch (step->kind) {
    case STEP_COMPUTE:
        check_arguments(checker, step->value);
        checker->known[step->value->slot] = true;
        break;
    case STEP_READ:
        check_term(checker, step->value);
        checker->known[step->symbol->slot] = true;
        break;
    case STEP_ALLOCATE:
        check_term(checker, step->value);
        require(checker, !checker->live[step->buffer], "a buffer is allocated twice");
        checker->live[step->buffer] = true;
        break;
    case STEP_EMBED:
    case STEP_RELEASE:
        require(checker, checker->live[step->buffer], "a buffer is used outside its lifetime");
        checker->live[step->buffer] = step->kind == STEP_EMBED;
        break;

    case STEP_SWEEP:
        check_term(checker, step->value);
        checker->known[step->symbol->slot] = true;
        check_kernel(checker, step->kernel);
        checker->known[step->symbol->slot] = false;
        break;
    case STEP_KERNEL:
        check_kernel(checker, step->kernel);
        break;
    }
}

bool verify_loops(const Loops *loops, bool scheduled, Diagnostic *diagnostic) {
    Arena *arena = loops->terms->arena;
    Checker checker = {loops, scheduled, ARENA_ARRAY(arena, bool, loops->buffer_count),
                       ARENA_ARRAY(arena, bool, loops->terms->slot_count)};
    for (int i = 0; i < loops->program->input_count; i++) {
        checker.live[i] = true;
        for (int axis = 0; axis < loops->inputs[i].rank; axis++)
            if (loops->inputs[i].sizes[axis]->kind == TERM_SYMBOL)
                checker.known[loops->inputs[i].sizes[axis]->slot] = true;
    }
    for (int i = 0; i < loops->step_count; i++)
        check_step(&checker, &loops->steps[i]);
    for (int i = 0; i < loops->result_count; i++) {
        const Port *result = &loops->results[i];
        require(&checker, result->buffer == NO_BUFFER || checker.live[result->buffer],
                "a result has no buffer");
        for (int axis = 0; axis < result->rank; axis++)
            check_term(&checker, result->sizes[axis]);
    }
    return !checker.problem || diagnose(diagnostic, "%s", checker.problem);
}
