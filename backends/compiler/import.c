// The import pass: evaluates the program as Python would, over graph nodes instead of numbers.
// Each operator is a row of RULES.
#include "backends/compiler/import.h"

#include "backends/compiler/importer.h"

typedef struct {
    NodeRule *makes; // a scalar, or a tensor with a storage of its own
    NodeRule *views; // a view of the first argument
    ValueRule *evaluates;
    int variant;
} Rule;

static const Rule RULES[PRIMITIVE_COUNT] = {
    [OP_GETITEM] = {.evaluates = import_getitem},
    [OP_SETITEM] = {.evaluates = import_setitem},

    [OP_SIZE] = {import_size},
    [OP_SHAPE] = {.evaluates = import_shape},
    [OP_NUMEL] = {import_numel},
    [OP_ITEM] = {import_item},

    [OP_ZEROS] = {import_filled, .variant = 0},
    [OP_ONES] = {import_filled, .variant = 1},
    [OP_FULL] = {import_full},
    [OP_ARANGE] = {import_arange},
    [OP_EYE] = {import_eye},
    [OP_TENSOR] = {import_tensor},
    [OP_ZEROS_LIKE] = {import_filled_like, .variant = 0},
    [OP_ONES_LIKE] = {import_filled_like, .variant = 1},
    [OP_FULL_LIKE] = {import_full_like},
    [OP_NEW_ZEROS] = {import_new_filled, .variant = 0},
    [OP_NEW_ONES] = {import_new_filled, .variant = 1},
    [OP_NEW_FULL] = {import_new_full},

    [OP_NARROW] = {.views = import_narrow},
    [OP_SELECT] = {.views = import_select},
    [OP_SLICE_SCATTER] = {import_slice_scatter},
    [OP_SELECT_SCATTER] = {import_select_scatter},
    [OP_INDEX_SELECT] = {import_index_select},
    [OP_INDEX_PUT] = {import_index_put},
    [OP_GATHER] = {import_gather},
    [OP_SCATTER] = {import_scatter, .variant = false},
    [OP_SCATTER_ADD] = {import_scatter, .variant = true},

    [OP_WHERE] = {import_where},
    [OP_MASKED_FILL] = {import_masked_fill},
    [OP_MASKED_SELECT] = {import_masked_select},
    [OP_MASKED_SCATTER] = {import_masked_scatter},
    [OP_NONZERO] = {import_nonzero},
    [OP_COUNT_NONZERO] = {import_count_nonzero},
    [OP_TRIL] = {import_triangle, .variant = FN_LE},
    [OP_TRIU] = {import_triangle, .variant = FN_GE},

    [OP_RESHAPE] = {import_reshape},
    [OP_VIEW] = {.views = import_reshape},
    [OP_FLATTEN] = {import_flatten},
    [OP_TRANSPOSE] = {.views = import_transpose},
    [OP_PERMUTE] = {.views = import_permute},
    [OP_T] = {.views = import_t},
    [OP_SQUEEZE] = {.views = import_squeeze},
    [OP_UNSQUEEZE] = {.views = import_unsqueeze},
    [OP_EXPAND] = {.views = import_expand},
    [OP_FLIP] = {import_flip},
    [OP_ROLL] = {import_roll},
    [OP_REPEAT] = {import_repeat},
    [OP_REPEAT_INTERLEAVE] = {import_repeat_interleave},
    [OP_CAT] = {import_cat},
    [OP_STACK] = {import_stack},
    [OP_PAD] = {import_pad},
    [OP_CLONE] = {import_clone},
    [OP_CONTIGUOUS] = {import_clone},

    [OP_TO] = {.evaluates = import_to},
    [OP_BOOL] = {.evaluates = import_cast, .variant = DTYPE_BOOL},
    [OP_INT] = {.evaluates = import_cast, .variant = DTYPE_INT32},
    [OP_LONG] = {.evaluates = import_cast, .variant = DTYPE_INT64},
    [OP_FLOAT] = {.evaluates = import_cast, .variant = DTYPE_FLOAT32},
    [OP_HALF] = {.evaluates = import_cast, .variant = DTYPE_FLOAT16},
    [OP_DOUBLE] = {.evaluates = import_cast, .variant = DTYPE_FLOAT64},
    [OP_VIEW_DTYPE] = {.views = import_view_dtype},

    [OP_ADD] = {import_binary, .variant = FN_ADD},
    [OP_SUB] = {import_binary, .variant = FN_SUB},
    [OP_MUL] = {import_binary, .variant = FN_MUL},
    [OP_DIV] = {import_div, .variant = FN_DIV},
    [OP_FLOOR_DIVIDE] = {import_binary, .variant = FN_FLOOR_DIV},
    [OP_REMAINDER] = {import_binary, .variant = FN_MOD},
    [OP_POW] = {import_binary, .variant = FN_POW},
    [OP_NEG] = {import_unary, .variant = FN_NEG},
    [OP_ABS] = {import_unary, .variant = FN_ABS},
    [OP_SIGN] = {import_unary, .variant = FN_SIGN},
    [OP_MINIMUM] = {import_binary, .variant = FN_MIN},
    [OP_MAXIMUM] = {import_binary, .variant = FN_MAX},
    [OP_CLAMP] = {import_clamp},
    [OP_FLOOR] = {import_rounding, .variant = FN_FLOOR},
    [OP_CEIL] = {import_rounding, .variant = FN_CEIL},
    [OP_TRUNC] = {import_rounding, .variant = FN_TRUNC},
    [OP_ROUND] = {import_round, .variant = FN_ROUND},
    [OP_RELU] = {import_relu},
    [OP_RECIPROCAL] = {import_reciprocal},
    [OP_SQRT] = {import_float_unary, .variant = FN_SQRT},
    [OP_EXP] = {import_float_unary, .variant = FN_EXP},
    [OP_LOG] = {import_float_unary, .variant = FN_LOG},
    [OP_TANH] = {import_float_unary, .variant = FN_TANH},
    [OP_SIGMOID] = {import_float_unary, .variant = FN_SIGMOID},

    [OP_EQ] = {import_binary, .variant = FN_EQ},
    [OP_NE] = {import_binary, .variant = FN_NE},
    [OP_LT] = {import_binary, .variant = FN_LT},
    [OP_LE] = {import_binary, .variant = FN_LE},
    [OP_GT] = {import_binary, .variant = FN_GT},
    [OP_GE] = {import_binary, .variant = FN_GE},
    [OP_ISNAN] = {import_isnan},
    [OP_LOGICAL_AND] = {import_binary, .variant = FN_LOGICAL_AND},
    [OP_LOGICAL_OR] = {import_binary, .variant = FN_LOGICAL_OR},
    [OP_LOGICAL_XOR] = {import_binary, .variant = FN_LOGICAL_XOR},
    [OP_LOGICAL_NOT] = {import_logical_not},
    [OP_BITWISE_AND] = {import_binary, .variant = FN_AND},
    [OP_BITWISE_OR] = {import_binary, .variant = FN_OR},
    [OP_BITWISE_XOR] = {import_binary, .variant = FN_XOR},
    [OP_BITWISE_NOT] = {import_unary, .variant = FN_INVERT},

    [OP_SUM] = {import_sum, .variant = FN_ADD},
    [OP_PROD] = {import_sum, .variant = FN_MUL},
    [OP_MEAN] = {import_mean},
    [OP_AMAX] = {import_extreme, .variant = FN_MAX},
    [OP_AMIN] = {import_extreme, .variant = FN_MIN},
    [OP_ARGMAX] = {import_arg_extreme, .variant = FN_GT},
    [OP_ARGMIN] = {import_arg_extreme, .variant = FN_LT},
    [OP_ANY] = {import_truth, .variant = FN_OR},
    [OP_ALL] = {import_truth, .variant = FN_AND},
    [OP_CUMSUM] = {import_cumsum},
    [OP_SOFTMAX] = {import_softmax},
    [OP_MATMUL] = {import_matmul},
    [OP_SORT] = {import_sort},

    [OP_ARGSORT] = {import_argsort},

    [OP_COPY] = {import_overwrite},
    [OP_FILL] = {import_overwrite},
    [OP_ZERO] = {import_zero},
};

typedef struct {
    Graph *graph;
    Probe *probe;
    Value *variables;
    const Expr *unpacked; // the last call, if an item was taken of its tuple
    Value tuple;
} Importer;

bool import_knows(OpId op) {
    return op_is_composite(op) || RULES[op].makes || RULES[op].views || RULES[op].evaluates;
}

// Stores the result of an in-place call in its first argument.
static Value write_result(const Call *call, Node *result) {
    Graph *graph = call->graph;
    Node *before = call_node(call, 0);
    result = graph_cast(graph, result, before->dtype);
    // Broadcasting left the sizes as they were, which their symbols may not show.
    if (result->kind == NODE_MAP && result->arg_count > 1)
        result = graph_sized_like(graph, NODE_RESHAPE, before->dtype, result, before);
    view_write(graph, call->args[0].object->view, result);
    return call->args[0];
}

static Value apply_view(const Call *call, NodeRule *rule) {
    Node *step = rule(call);
    Object *object = call->args[0].object;
    if (!object)
        bug("a view of something that is not a tensor");
    View *view = view_derive(call->graph, object->view, step);
    if (!call->expr->in_place)
        return value_of_view(call->graph, view);
    object->view = view;
    return call->args[0];
}

static Value apply(Call *call, OpId op);

static Value own_result(Graph *graph, Value result) {
    if (result.type == TYPE_TENSOR)
        return value_of_view(graph, view_new(graph, value_node(graph, result)));
    if (result.type != TYPE_LIST)
        return result;
    Value *items = ARENA_ARRAY(graph->arena, Value, result.count);
    for (int i = 0; i < result.count; i++)
        items[i] = own_result(graph, result.items[i]);
    return (Value){TYPE_LIST, result.count, .items = items};
}

static Value apply_composite(const Call *call, OpId op) {
    Value result = import_composite(call, apply);
    call->graph->origin = op;
    if (OPS[op].forms & FORM_ALWAYS_WRITES)
        return result;
    if (!call->expr->in_place)
        return OPS[op].forms & FORM_VIEWS ? result : own_result(call->graph, result);
    if (!op_reshapes_in_place(op))
        return write_result(call, value_node(call->graph, result));
    call->args[0].object->view = result.object->view;
    return call->args[0];
}

// Only the item that is taken, if that is all that the program wants.
static Value apply_tuple(Call *call, OpId op) {
    int count = OPS[op].result_count;
    Value *items = ARENA_ARRAY(call->graph->arena, Value, count);
    for (call->result = 0; call->result < count; call->result++)
        if (!call->expr->picks || call->expr->unpacked || call->expr->result == call->result)
            items[call->result] =
                value_of_view(call->graph, view_new(call->graph, RULES[op].makes(call)));
    return (Value){TYPE_LIST, count, .items = items};
}

static Value apply(Call *call, OpId op) {
    call->graph->origin = op;
    call->graph->call++;
    if (op_is_composite(op))
        return apply_composite(call, op);
    const Rule *rule = &RULES[op];
    call->variant = rule->variant;
    if (type_is_scalar(call->expr->type) && OPS[op].group != GROUP_SCALAR)
        return value_of_scalar(import_python_operator(call));
    if (rule->evaluates)
        return rule->evaluates(call);
    if (rule->views)
        return apply_view(call, rule->views);
    if (!rule->makes)
        import_refuse(
            call->graph,
            arena_printf(call->graph->arena, "only PyTorch's own backends take %s", OPS[op].name));
    if (OPS[op].result_count)
        return apply_tuple(call, op);
    Node *result = rule->makes(call);
    if (node_is_scalar(result) && OPS[op].group == GROUP_SCALAR)
        return value_of_scalar(result);
    if (call->expr->in_place && call->args[0].type == TYPE_TENSOR)
        return write_result(call, result);
    return value_of_view(call->graph, view_new(call->graph, result));
}

static Value evaluate(Importer *importer, const Expr *expr);

// Evaluates the arguments from `first` on.
static Call prepare(Importer *importer, const Expr *expr, int first) {
    Call call = {importer->graph, importer->probe, expr};
    for (int k = first; k < MAX_PARAMS; k++)
        call.args[k] = evaluate(importer, k < expr->count ? expr->children[k] : NULL);
    return call;
}

// `t[i] += v`. Where t[i] is a view, the update has reached t already.
static Value update_index(Importer *importer, const Expr *expr) {
    Call read = prepare(importer, expr->children[0], 0);
    Value part = apply(&read, OP_GETITEM);
    Call update = prepare(importer, expr, 1);
    update.args[0] = part;
    apply(&update, expr->op);
    if (!view_shares_storage(part.object->view, read.args[0].object->view)) {
        Call store = {importer->graph, importer->probe, expr, {part, read.args[0], read.args[1]}};
        apply(&store, OP_SETITEM);
    }
    return part;
}

static Value evaluate_literal(Graph *graph, const Expr *expr) {
    if (expr->type == TYPE_DTYPE)
        return (Value){TYPE_DTYPE, .dtype = expr->dtype};
    if (expr->type == TYPE_WORD)
        return (Value){TYPE_WORD, .word = expr->word};
    if (!type_is_scalar(expr->type))
        return (Value){expr->type};
    if (expr->type == TYPE_FLOAT)
        return value_of_scalar(graph_float(graph, expr->real));
    DType dtype = expr->type == TYPE_BOOL ? DTYPE_BOOL : DTYPE_INT64;
    return value_of_scalar(
        graph_add(graph, (Node){NODE_LITERAL, dtype, SCALAR_RANK, .integer = expr->integer}));
}

static Value evaluate_call(Importer *importer, const Expr *expr) {
    Value result = importer->tuple;
    if (!importer->unpacked || !expr_unpacks_after(importer->unpacked, expr)) {
        Call call = prepare(importer, expr, 0);
        result = apply(&call, expr->op);
    }
    importer->unpacked = expr->picks ? expr : NULL;
    importer->tuple = result;
    return !expr->picks
               ? result
               : result.items[expr->result < 0 ? expr->result + result.count : expr->result];
}

static Value evaluate(Importer *importer, const Expr *expr) {
    if (!expr)
        return (Value){TYPE_NONE};
    if (expr->kind == EXPR_LITERAL)
        return evaluate_literal(importer->graph, expr);
    if (expr->kind == EXPR_VARIABLE)
        return importer->variables[expr->variable];
    if (expr_updates_index(expr))
        return update_index(importer, expr);
    if (expr->kind == EXPR_CALL)
        return evaluate_call(importer, expr);
    Value *items = ARENA_ARRAY(importer->graph->arena, Value, expr->count);
    for (int i = 0; i < expr->count; i++)
        items[i] = evaluate(importer, expr->children[i]);
    return (Value){expr->type, expr->count, .items = items};
}

// Binds the inputs, and returns the view that each starts as.
static View **declare_inputs(Importer *importer, const Program *program) {
    Graph *graph = importer->graph;
    View **views = ARENA_ARRAY(graph->arena, View *, program->input_count);
    for (int i = 0; i < program->input_count; i++) {
        const Input *input = &program->inputs[i];
        Node *node = graph_add(graph, (Node){NODE_INPUT, input->dtype, input->rank, .integer = i});
        views[i] = view_new(graph, node);
        importer->variables[input->variable] = value_of_view(graph, views[i]);
    }
    return views;
}

// A later output may write to an earlier one, so none is read until all are evaluated.
static void collect_outputs(Importer *importer, const Program *program) {
    Graph *graph = importer->graph;
    Value *values = ARENA_ARRAY(graph->arena, Value, program->output_count);
    for (int i = 0; i < program->output_count; i++)
        values[i] = evaluate(importer, program->outputs[i]);
    graph->outputs = ARENA_ARRAY(graph->arena, Node *, program->output_count);
    for (int i = 0; i < program->output_count; i++)
        graph->outputs[i] = value_node(graph, values[i]);
}

static void collect_effects(Importer *importer, const Program *program, View **declared) {
    Graph *graph = importer->graph;
    graph->effects = ARENA_ARRAY(graph->arena, InputEffect, program->input_count);
    for (int i = 0; i < program->input_count; i++) {
        Node *contents = view_read(graph, declared[i]);
        View *view = importer->variables[program->inputs[i].variable].object->view;
        if (contents != graph->nodes[i])
            graph->effects[i].contents = contents;
        if (view != declared[i])
            graph->effects[i].reshaped = view_read(graph, view);
    }
}

static void import_program(Importer *importer, const Program *program) {
    View **declared = declare_inputs(importer, program);
    for (int i = 0; i < program->statement_count; i++) {
        const Statement *statement = &program->statements[i];
        Value value = evaluate(importer, statement->value);
        if (statement->variable != NO_VARIABLE)
            importer->variables[statement->variable] = value;
    }
    collect_outputs(importer, program);
    collect_effects(importer, program, declared);
}

static void import_or_refuse(Importer *importer) {
    jmp_buf escape;
    importer->graph->escape = &escape;
    if (!setjmp(escape))
        import_program(importer, &importer->graph->subject->program);
    importer->graph->escape = NULL;
}

Graph *import_case(Arena *arena, const Case *subject) {
    Graph *graph = ARENA_NEW(arena, Graph);
    *graph = (Graph){arena, subject};
    Importer importer = {graph, probe_open(graph),
                         ARENA_ARRAY(arena, Value, subject->program.variable_count)};
    import_or_refuse(&importer);
    probe_close(importer.probe);
    return graph;
}
