// Imports a composite by running its body, with the importer as its host.
#include "backends/compiler/importer.h"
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

static Datum datum_of_value(Graph *graph, Value value) {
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
        items[i] = datum_of_value(graph, value.items[i]);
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
    Call call = {importing->call->graph, importing->call->probe, expr};
    for (int k = 0; k < MAX_PARAMS; k++)
        call.args[k] =
            k < expr->count ? value_of_datum(call.graph, arguments[k]) : (Value){TYPE_NONE};
    return datum_of_value(call.graph, importing->apply(&call, expr->op));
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

Value import_composite(const Call *call, Applier *apply) {
    Graph *graph = call->graph;
    ImportHost importing = {{graph->arena, apply_for_body, decide, reject}, call, apply};
    Datum arguments[MAX_PARAMS];
    for (int k = 0; k < call->expr->count; k++)
        arguments[k] = datum_of_value(graph, call->args[k]);
    return value_of_datum(graph, expand_composite(&importing.host, call->expr->op, arguments));
}
