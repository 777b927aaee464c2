// Views and writes, made functional. A storage holds the node with its latest contents; a view
// holds the step that leads to it from its parent. Reading replays the steps over the latest
// contents, and writing undoes them one by one up to the storage.
#ifndef EDGEWISE_ALIAS_H
#define EDGEWISE_ALIAS_H

#include "backends/compiler/graph.h"

typedef struct View View;

// The whole of a new storage.
View *view_new(Graph *graph, Node *contents);
// `step` is a node whose first argument is view_read(parent), or that very node.
View *view_derive(Graph *graph, View *parent, Node *step);
View *view_as_dtype(Graph *graph, View *parent, DType dtype);

Node *view_read(Graph *graph, View *view);
// `value` has the view's dtype and sizes.
void view_write(Graph *graph, View *view, Node *value);

bool view_shares_storage(const View *a, const View *b);

#endif
