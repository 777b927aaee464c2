// The import pass: evaluates the program as Python would, over graph nodes instead of numbers.
// Each primitive is a row of import_rules.c.
#include "backends/compiler/import.h"

#include "backends/compiler/import_composite.h"

typedef struct {
    Graph *graph;
    Probe *probe;
    Value *variables;
    const Expr *unpacked; // the last call, if an item was taken of its tuple
    Value tuple;
    Tape *tape;
} Importer;

bool import_knows(OpId op) {
    return op_is_composite(op) || IMPORT_RULES[op].makes || IMPORT_RULES[op].views ||
           IMPORT_RULES[op].evaluates;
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

static Value own_result(const Call *call, Value result) {
    Graph *graph = call->graph;
    if (result.type == TYPE_TENSOR) {
        Value own = value_of_view(graph, view_new(graph, value_node(graph, result)));
        if (call->tape)
            tape_note_copy(call->tape, import_datum(graph, result), import_datum(graph, own));
        return own;
    }
    if (result.type != TYPE_LIST)
        return result;
    Value *items = ARENA_ARRAY(graph->arena, Value, result.count);
    for (int i = 0; i < result.count; i++)
        items[i] = own_result(call, result.items[i]);
    return (Value){TYPE_LIST, result.count, .items = items};
}

static Value apply_composite(const Call *call, OpId op) {
    Value result = import_composite(call, apply);
    call->graph->origin = op;
    if (OPS[op].forms & FORM_ALWAYS_WRITES)
        return result;
    if (!call->expr->in_place)
        return OPS[op].forms & FORM_VIEWS ? result : own_result(call, result);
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
        if (!call->expr->picks || call->expr->unpacked || call->expr->result == call->result ||
            call->tape)
            items[call->result] =
                value_of_view(call->graph, view_new(call->graph, IMPORT_RULES[op].makes(call)));
    return (Value){TYPE_LIST, count, .items = items};
}

static Value apply_rule(Call *call, OpId op) {
    call->graph->origin = op;
    call->graph->call++;
    if (op_is_composite(op))
        return apply_composite(call, op);
    const Rule *rule = &IMPORT_RULES[op];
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

static Value apply(Call *call, OpId op) {
    if (!call->tape)
        return import_recorded(call, op, apply_rule);
    Expr expr = *call->expr;
    expr.op = op;
    Datum arguments[MAX_PARAMS];
    for (int k = 0; k < OPS[op].param_count; k++)
        arguments[k] = import_datum(call->graph, call->args[k]);
    TapedCall *taped = tape_before(call->tape, &expr, arguments);
    Value result = import_recorded(call, op, apply_rule);
    tape_after(taped, import_datum(call->graph, result));
    return result;
}

static Value evaluate(Importer *importer, const Expr *expr);

// Evaluates the arguments from `first` on.
static Call prepare(Importer *importer, const Expr *expr, int first) {
    Call call = {importer->graph, importer->probe, expr, .tape = importer->tape};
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
        Call store = {importer->graph,
                      importer->probe,
                      expr,
                      {part, read.args[0], read.args[1]},
                      .tape = importer->tape};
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

static Graph *import_into(Graph start) {
    Arena *arena = start.arena;
    const Case *subject = start.subject;
    Graph *graph = arena_copy(arena, &start, sizeof start);
    Importer importer = {graph, probe_open(graph),
                         ARENA_ARRAY(arena, Value, subject->program.variable_count)};
    importer.tape = import_tape(graph, importer.probe, apply);
    import_or_refuse(&importer);
    probe_close(importer.probe);
    return graph;
}

Graph *import_case(Arena *arena, const Case *subject) {
    return import_into((Graph){arena, subject});
}

Graph *import_as_written(Arena *arena, const Case *subject, OpFilter *recorded) {
    return import_into((Graph){arena, subject, .as_written = true, .recorded = recorded});
}
