// Views and writes, made functional: see alias.h.
#include "backends/compiler/alias.h"

#include "backends/compiler/reinterpret.h"

// A view further than this from its frame goes through a table of positions instead of its
// steps, so that a long chain costs a fixed number of nodes an access.
enum { MAX_REPLAYED_STEPS = 8 };

typedef struct {
    Node *contents;
    int version; // counts the writes
} Storage;

struct View {
    Storage *storage;
    View *parent; // NULL for the whole storage
    Node *step;
    int depth, calls; // how many steps lead to it from its frame, and calls from the storage
    Node *value;      // as of `version`
    int version;
    // The nearest view, this one included, that is the whole storage or has changed the width of
    // the elements; and the positions of this view's elements in that one, NULL until needed.
    View *frame;
    Node *positions;
    // It lies below a NODE_INDEX. Undoing that step would store windows that overlap, stale ones
    // too, so a write goes by position.
    bool is_picked;
};

View *view_new(Graph *graph, Node *contents) {
    View *view = ARENA_NEW(graph->arena, View);
    view->storage = ARENA_NEW(graph->arena, Storage);
    view->storage->contents = view->value = contents;
    view->frame = view;
    return view;
}

View *view_derive(Graph *graph, View *parent, Node *step) {
    if (step == parent->value)
        return parent;
    int calls = parent->calls + (!parent->step || parent->step->call != step->call);
    View view = {parent->storage,          parent,       step, parent->depth + 1, calls, step,
                 parent->storage->version, parent->frame};
    view.is_picked = parent->is_picked || step->kind == NODE_INDEX;
    return arena_copy(graph->arena, &view, sizeof view);
}

View *view_as_dtype(Graph *graph, View *parent, DType dtype) {
    Node *x = view_read(graph, parent);
    View *view = view_derive(graph, parent, graph_reinterpret(graph, x, dtype));
    if (dtype_size(dtype) != dtype_size(x->dtype)) {
        view->frame = view;
        view->is_picked = false;
        view->depth = 0;
    }
    return view;
}

bool view_shares_storage(const View *a, const View *b) {
    return a->storage == b->storage;
}

static Node *replay(Graph *graph, const Node *step, Node *parent) {
    Node *node = graph_add(graph, *step);
    node->args[0] = parent;
    if (step->kind != NODE_BITCAST)
        node->dtype = parent->dtype;
    return node;
}

static Node *undo_permute(Graph *graph, const Node *step, Node *value) {
    int axes[MAX_AXES];
    for (int k = 0; k < step->rank; k++)
        axes[node_axis(step, k)] = k;
    return graph_add(
        graph, (Node){NODE_PERMUTE, value->dtype, step->rank, NODE_ARGS(value), step->rank, axes});
}

// The parent's contents once the view that `step` takes of it holds `value`.
static Node *undo(Graph *graph, const Node *step, Node *parent, Node *value) {
    Node update = {NODE_UNEXPAND,    parent->dtype, parent->rank, NODE_ARGS(parent, value),
                   step->axis_count, step->axes};
    switch (step->kind) {
    case NODE_SLICE:
    case NODE_SELECT:
        update.kind = step->kind == NODE_SLICE ? NODE_SLICE_SCATTER : NODE_SELECT_SCATTER;
        return graph_add_with(graph, update, step->args + 1, step->arg_count - 1);
    case NODE_EXPAND:
        return graph_add(graph, update);
    case NODE_PERMUTE:
        return undo_permute(graph, step, value);
    case NODE_BITCAST:
        return graph_bitcast(graph, value, parent->dtype);
    case NODE_RESHAPE:
    case NODE_SQUEEZE:
    case NODE_UNSQUEEZE:
        return graph_sized_like(graph, NODE_RESHAPE, parent->dtype, value, parent);
    default:
        bug("%s is not a view", NODE_KINDS[step->kind].name);
    }
}

static Node *own_positions(Graph *graph, View *view) {
    if (view != view->frame) {
        Node *inherited = view->parent->positions;
        return view->step->kind == NODE_BITCAST ? inherited : replay(graph, view->step, inherited);
    }
    Node *whole = view_read(graph, view);
    Node *start = graph_int(graph, 0), *step = graph_int(graph, 1);
    Node *end = graph_size_product(graph, whole, 0, whole->rank);
    Node *all = graph_add(graph, (Node){NODE_ARANGE, DTYPE_INT64, 1, NODE_ARGS(start, end, step)});
    return graph_sized_like(graph, NODE_RESHAPE, DTYPE_INT64, all, whole);
}

// A NODE_INDEX that picks the view's elements from its flattened frame.
static Node *pick_by_position(Graph *graph, View *view) {
    View **pending = NULL;
    int count = 0;
    for (View *link = view; link != view->frame->parent && !link->positions; link = link->parent)
        ARENA_PUSH(graph->arena, pending, count, link);
    while (count--)
        pending[count]->positions = own_positions(graph, pending[count]);
    Node *flat = graph_flatten(graph, view_read(graph, view->frame));
    return graph_index(graph, flat, &view->positions, (int[]){0}, 1);
}

Node *view_read(Graph *graph, View *view) {
    if (view->version == view->storage->version)
        return view->value;
    if (!view->parent)
        view->value = view->storage->contents;
    else if (view == view->frame)
        view->value = graph_reinterpret(graph, view_read(graph, view->parent), view->step->dtype);
    else if (view->depth <= MAX_REPLAYED_STEPS)
        view->value = replay(graph, view->step, view_read(graph, view->parent));
    else
        view->value = graph_bitcast(graph, pick_by_position(graph, view), view->step->dtype);
    view->version = view->storage->version;
    return view->value;
}

// The contents of the view's frame once the view holds `value`.
static Node *put_by_position(Graph *graph, View *view, Node *value) {
    Node *whole = view_read(graph, view->frame);
    Node *picked = pick_by_position(graph, view);
    Node *flat = graph_index_put(graph, picked, graph_bitcast(graph, value, whole->dtype), false);
    return graph_sized_like(graph, NODE_RESHAPE, whole->dtype, flat, whole);
}

static void write_through(Graph *graph, View *view, Node *value, int views) {
    Storage *storage = view->storage;
    if (!view->parent) {
        Write write = {storage->contents, value, views};
        ARENA_PUSH(graph->arena, graph->writes, graph->write_count, write);
        storage->contents = value;
        storage->version++;
    } else if (view == view->frame) {
        Node *bytes = graph_reinterpret(graph, value, view->parent->value->dtype);
        write_through(graph, view->parent, bytes, views);
    } else if (view->is_picked || view->depth > MAX_REPLAYED_STEPS) {
        write_through(graph, view->frame, put_by_position(graph, view, value), views);
    } else {
        Node *parent = view_read(graph, view->parent);
        write_through(graph, view->parent, undo(graph, view->step, parent, value), views);
    }
    view->value = value;
    view->version = storage->version;
}

void view_write(Graph *graph, View *view, Node *value) {
    write_through(graph, view, value, view->calls);
}
