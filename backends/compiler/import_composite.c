#include "backends/compiler/import_composite.h"

#include "corpus/library/expand.h"

typedef struct {
    Host host;
    const Call *call;
    Applier *apply;
} ImportHost;

static Datum datum_of_scalar(Value value) {
    const Node *node = value.scalar;
    if (node->kind != NODE_LITERAL)
        return (Datum){value.type, .opaque = true, .handle = value.scalar};
    return value.type == TYPE_FLOAT ? datum_float(node->real)
                                    : (Datum){value.type, .integer = node->integer};
}

Datum import_datum(Graph *graph, Value value) {
    if (value.type == TYPE_TENSOR) {
        const Node *node = value_node(graph, value);
        return datum_tensor(value.object, node->dtype, node->rank);
    }
    if (type_is_scalar(value.type))
        return datum_of_scalar(value);
    if (value.type == TYPE_DTYPE)
        return datum_dtype(value.dtype);
    if (value.type == TYPE_WORD)
        return (Datum){TYPE_WORD, .word = value.word};
    Datum *items = value.count ? ARENA_ARRAY(graph->arena, Datum, value.count) : NULL;
    for (int i = 0; i < value.count; i++)
        items[i] = import_datum(graph, value.items[i]);
    return (Datum){value.type, value.count, .items = items};
}

static Node *scalar_of_datum(Graph *graph, Datum datum) {
    if (datum.opaque)
        return datum.handle;
    if (datum.type == TYPE_FLOAT)
        return graph_float(graph, datum.real);
    return graph_add(graph, (Node){NODE_LITERAL, datum.type == TYPE_BOOL ? DTYPE_BOOL : DTYPE_INT64,
                                   SCALAR_RANK, .integer = datum.integer});
}

static Value value_of_datum(Graph *graph, Datum datum) {
    if (datum.type == TYPE_TENSOR)
        return (Value){TYPE_TENSOR, .object = datum.handle};
    if (type_is_scalar(datum.type))
        return value_of_scalar(scalar_of_datum(graph, datum));
    if (datum.type == TYPE_DTYPE)
        return (Value){TYPE_DTYPE, .dtype = datum.dtype};
    if (datum.type == TYPE_WORD)
        return (Value){TYPE_WORD, .word = datum.word};
    Value *items = datum.count ? ARENA_ARRAY(graph->arena, Value, datum.count) : NULL;
    for (int i = 0; i < datum.count; i++)
        items[i] = value_of_datum(graph, datum.items[i]);
    return (Value){datum.type, datum.count, .items = items};
}

static Datum apply_for_body(Host *host, const Expr *expr, const Datum *arguments) {
    const ImportHost *importing = (ImportHost *)host;
    Call call = {importing->call->graph, importing->call->probe, expr,
                 .tape = importing->call->tape};
    for (int k = 0; k < MAX_PARAMS; k++)
        call.args[k] =
            k < expr->count ? value_of_datum(call.graph, arguments[k]) : (Value){TYPE_NONE};
    return import_datum(call.graph, importing->apply(&call, expr->op));
}

static int64_t decide(Host *host, Datum scalar) {
    const Call *call = ((ImportHost *)host)->call;
    int64_t value;
    if (!probe_every_run(call->probe, scalar.handle, &value))
        import_refuse(call->graph,
                      arena_printf(host->arena, "%s takes another form from run to run",
                                   OPS[call->expr->op].name));
    return value;
}

static void reject(Host *host, const char *message) {
    bug("the compiler rejects a valid %s: %s", OPS[((ImportHost *)host)->call->expr->op].name,
        message);
}

static Tape *tape_of(Host *host) {
    return ((ImportHost *)host)->call->tape;
}

static Datum in_every_run(Host *host, const Datum *args) {
    int64_t value;
    if (!args[0].opaque)
        return args[0];
    return datum_bool(probe_every_run(((ImportHost *)host)->call->probe, args[0].handle, &value) &&
                      value);
}

static Datum pieces_needed(Host *host, const Datum *args) {
    const Call *call = ((ImportHost *)host)->call;
    int64_t count;
    bool picks_one = call->expr->picks && !call->expr->unpacked && call->expr->result >= 0;
    if (!picks_one || !args[0].opaque || probe_every_run(call->probe, args[0].handle, &count))
        return args[0];
    return datum_int(call->expr->result + 2);
}

static Datum stride_of(Host *host, const Datum *args) {
    (void)args;
    import_refuse(((ImportHost *)host)->call->graph, "only PyTorch's own backends take stride");
}

static Datum detached(Host *host, const Datum *args) {
    if (tape_of(host))
        tape_detach(tape_of(host), args[0], true);
    return args[0];
}

static Datum detach_in_place(Host *host, const Datum *args) {
    if (tape_of(host))
        tape_detach_in_place(tape_of(host), args[0]);
    return args[0];
}

static Datum set_requires_grad(Host *host, const Datum *args) {
    if (tape_of(host))
        tape_set_requires_grad(tape_of(host), args[0], host_truth(host, args[1]));
    return args[0];
}

static Datum walk_back(Host *host, const Datum *args) {
    Backward request = backward_of(host, args);
    return tape_backward(tape_of(host), &request);
}

static const Hosted FUNCTIONS[] = {
    {"in_every_run", in_every_run},
    {"pieces_needed", pieces_needed},
    {"stride_of", stride_of},
    {"detached", detached},
    {"detach_in_place", detach_in_place},
    {"set_requires_grad", set_requires_grad},
    {"walk_back", walk_back},
    {NULL},
};

static ImportHost host_for(const Call *call, Applier *apply) {
    return (ImportHost){
        {call->graph->arena, apply_for_body, decide, reject, .functions = FUNCTIONS}, call, apply};
}

Value import_composite(const Call *call, Applier *apply) {
    Graph *graph = call->graph;
    ImportHost importing = host_for(call, apply);
    Datum arguments[MAX_PARAMS];
    for (int k = 0; k < call->expr->count; k++)
        arguments[k] = import_datum(graph, call->args[k]);
    return value_of_datum(graph, expand_composite(&importing.host, call->expr->op, arguments));
}

static bool shares_storage(Datum a, Datum b) {
    return view_shares_storage(((Object *)a.handle)->view, ((Object *)b.handle)->view);
}

static void give_up(Host *host, const char *message) {
    import_refuse(((ImportHost *)host)->call->graph, message);
}

Tape *import_tape(Graph *graph, Probe *probe, Applier *apply) {
    OpId grad = (OpId)op_named("grad", strlen("grad"));
    if (!program_calls(&graph->subject->program, grad))
        return NULL;
    struct Recorder {
        Expr expr;
        Call call;
        ImportHost host;
    } *recorder = ARENA_NEW(graph->arena, struct Recorder);
    recorder->expr = (Expr){EXPR_CALL, .op = grad};
    recorder->call = (Call){graph, probe, &recorder->expr};
    recorder->host = host_for(&recorder->call, apply);
    return recorder->call.tape =
               tape_new((TapeOwner){&recorder->host.host, shares_storage, give_up});
}
