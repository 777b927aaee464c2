// Keeps the arguments and the results of calls: see CallRecord.
#include "backends/compiler/import_composite.h"

// The datum holds the present contents of each tensor, which a later write does not change.
static Datum snapshot(Graph *graph, Value value) {
    if (value.type == TYPE_TENSOR) {
        Node *node = value_node(graph, value);
        return datum_tensor(node, node->dtype, node->rank);
    }
    if (value.type != TYPE_LIST)
        return import_datum(graph, value);
    Datum *items = ARENA_ARRAY(graph->arena, Datum, value.count);
    for (int i = 0; i < value.count; i++)
        items[i] = snapshot(graph, value.items[i]);
    return datum_list(items, value.count);
}

Value import_recorded(Call *call, OpId op, Applier *apply) {
    Graph *graph = call->graph;
    if (!graph->recorded || !graph->recorded(op))
        return apply(call, op);
    CallRecord record = {op, ARENA_ARRAY(graph->arena, Datum, OPS[op].param_count)};
    for (int k = 0; k < OPS[op].param_count; k++)
        record.arguments[k] = snapshot(graph, call->args[k]);
    record.first_node = graph->node_count;
    Value result = apply(call, op);
    record.result = snapshot(graph, result);
    record.end_node = graph->node_count;
    ARENA_PUSH(graph->arena, graph->records, graph->record_count, record);
    return result;
}
