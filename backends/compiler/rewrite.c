#include "backends/compiler/rewrite.h"

static Node *moved_or_null(const Rewriting *rewriting, const Node *old) {
    return old ? rewriting->moved[old->id] : NULL;
}

static void move_results(const Rewriting *rewriting) {
    const Graph *old = rewriting->old;
    const Program *program = &old->subject->program;
    Graph *graph = rewriting->graph;
    graph->outputs = ARENA_ARRAY(graph->arena, Node *, program->output_count);
    graph->effects = ARENA_ARRAY(graph->arena, InputEffect, program->input_count);
    for (int i = 0; i < program->output_count; i++)
        graph->outputs[i] = rewriting->moved[old->outputs[i]->id];
    for (int i = 0; i < program->input_count; i++) {
        Node *contents = moved_or_null(rewriting, old->effects[i].contents);
        graph->effects[i] = (InputEffect){contents && contents->id == i ? NULL : contents,
                                          moved_or_null(rewriting, old->effects[i].reshaped)};
    }
}

Rewriting rewrite_graph(const Graph *old, Terms *terms, NodeRewriter *rewriter, void *context) {
    Arena *arena = old->arena;
    Rewriting rewriting = {old, ARENA_NEW(arena, Graph), ARENA_NEW(arena, Shapes),
                           ARENA_ARRAY(arena, Node *, old->node_count)};
    *rewriting.graph = (Graph){arena, old->subject, .item_count = old->item_count};
    rewriting.shapes->terms = terms;
    for (int id = 0; id < old->node_count; id++) {
        rewriting.at = old->nodes[id];
        rewriting.graph->origin = rewriting.at->origin;
        Node *node = graph_add(rewriting.graph, *rewriting.at);
        for (int k = 0; k < node->arg_count; k++)
            node->args[k] = rewriting.moved[node->args[k]->id];
        rewriting.moved[id] = node->kind == NODE_INPUT ? node : rewriter(&rewriting, node, context);
    }
    move_results(&rewriting);
    shapes_infer(rewriting.shapes, rewriting.graph);
    return rewriting;
}

int rewrite_drop_dead(Graph *graph, Shapes *shapes) {
    bool *live = graph_mark_results(graph);
    for (int id = graph->node_count - 1; id >= 0; id--)
        for (int k = 0; live[id] && k < graph->nodes[id]->arg_count; k++)
            live[graph->nodes[id]->args[k]->id] = true;
    int before = graph->node_count, kept = 0;
    for (int id = 0; id < before; id++) {
        if (!live[id] && graph->nodes[id]->kind != NODE_INPUT)
            continue;
        shapes->by_node[kept] = shapes->by_node[id];
        graph->nodes[kept] = graph->nodes[id];
        graph->nodes[kept]->id = kept;
        kept++;
    }
    graph->node_count = shapes->count = kept;
    return before - kept;
}
