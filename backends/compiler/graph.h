// The functional graph: what import makes of a program. A node is a value that never changes, with
// a dtype and a rank but no sizes. Axes and slice bounds stand as the program wrote them.
#ifndef EDGEWISE_GRAPH_H
#define EDGEWISE_GRAPH_H

#include <setjmp.h>

#include "backends/compiler/function.h"
#include "corpus/case/case.h"
#include "corpus/library/datum.h"

enum {
    SCALAR_RANK = -1, // a Python scalar: bool, int64 or float64
    MAX_AXES = 32,    // on the way to its result, an index may pass MAX_RANK
};

// The comments give the arguments, then after a semicolon the other fields that matter.
typedef enum {
    NODE_LITERAL,        // ; integer or real
    NODE_SIZE,           // x; axis
    NODE_ITEM,           // x; integer, a number of its own. The one source of data-dependent sizes.
    NODE_SCALAR,         // scalars; function, compute
    NODE_INPUT,          // ; integer. Node k is input k.
    NODE_FULL,           // value, sizes
    NODE_ARANGE,         // start, end, step
    NODE_LIST,           // scalars, as a vector
    NODE_MAP,            // operands, broadcast; function, compute. A third scales an addend.
    NODE_BITCAST,        // x
    NODE_RESHAPE,        // x, sizes (one may be -1)
    NODE_SQUEEZE,        // x; axes, of which those of size 1 go; `rank` tells how many
    NODE_UNSQUEEZE,      // x; axis
    NODE_PERMUTE,        // x; axes
    NODE_EXPAND,         // x, sizes (-1 keeps one)
    NODE_UNEXPAND,       // x, y: x as y, an expansion of it, shows it; x itself if y is empty
    NODE_SLICE,          // x, start, stop, step; axis
    NODE_SELECT,         // x, index; axis
    NODE_SLICE_SCATTER,  // x, source, start, stop, step; axis
    NODE_SELECT_SCATTER, // x, source, index; axis
    NODE_FLIP,           // x; axes
    NODE_ROLL,           // x, shift; axis
    NODE_REPEAT,         // x, repeats
    NODE_PAD,            // x, value, then before and after for each axis from the last
    NODE_CAT,            // tensors; axis
    NODE_TRIANGLE,       // x, diagonal; function: FN_LE keeps the lower part, FN_GE the upper
    NODE_MASK,           // mask, count: the row-major positions of its non-zero elements
    NODE_NONZERO,        // a NODE_MASK: those positions as coordinates
    NODE_RUNS,           // repeats, total: each position k, repeats[k] times
    NODE_INDEX,          // x, indices; axes. A NODE_MASK index spans the axes of its mask.
    NODE_INDEX_PUT,      // x, values shaped like that NODE_INDEX, indices; axes, accumulate
    NODE_GATHER,         // x, index; axis
    NODE_SCATTER,        // x, source, index; axis, accumulate, and the function that does so
    NODE_REDUCE,         // x; axes, keepdim, function, compute
    NODE_MEAN,           // as NODE_REDUCE
    NODE_ARG_REDUCE,     // x; one axis or all, keepdim, function: FN_GT or FN_LT
    NODE_CUMSUM,         // x; axis, compute, function: FN_ADD, or FN_MUL for a running product
    NODE_ARGSORT, // x; axis, function: FN_LT ascends, FN_GT descends. Stable; NaN is largest.
    NODE_MATMUL,  // a, b, both of rank 2 or more
} NodeKind;

enum { NODE_KIND_COUNT = NODE_MATMUL + 1 };

typedef struct {
    const char *name;
    // A letter per argument: t tensor, d tensor of the node's dtype, x integer tensor, s scalar,
    // i integer scalar, o tensor or scalar. A letter before '*' stands any number of times.
    const char *signature;
} NodeKindInfo;

extern const NodeKindInfo NODE_KINDS[NODE_KIND_COUNT];

typedef struct Node Node;
struct Node {
    NodeKind kind;
    DType dtype;
    int rank;
    int arg_count;
    Node **args;
    int axis_count;
    const int *axes;
    Function function;
    DType compute; // the operands are converted to this first
    bool keepdim, accumulate;
    union {
        int64_t integer;
        double real;
    };
    int id;      // its place in the graph, after its arguments
    OpId origin; // of the call that was being imported
    int call;    // that call's number, until the graph is rewritten
};

// What the program leaves of an input; NULL where nothing changed.
typedef struct {
    Node *contents; // after writes, in the declared shape
    Node *reshaped; // after in-place changes of shape
} InputEffect;

// The contents of a storage on either side of a write to it.
typedef struct {
    Node *before, *after;
    int views; // how many calls made the view that was written through
} Write;

// A call, for a target that has an operator of its own for it. Each handle is a Node.
typedef struct {
    OpId op;
    Datum *arguments; // one for each parameter, as they were before the call
    Datum result;
    int first_node, end_node; // the call made those from the one to before the other
} CallRecord;

typedef bool OpFilter(OpId op);

typedef struct {
    Arena *arena;
    const Case *subject;
    OpId origin; // these two are given to new nodes
    int call;
    int node_count;
    Node **nodes;
    Node **outputs;       // one per output of the program
    InputEffect *effects; // one per input
    int item_count;
    int write_count; // in the program's order; only import knows them, and a rewrite drops them
    Write *writes;
    bool as_written; // see import_as_written, which alone sets these four
    OpFilter *recorded;
    int record_count; // a call comes after those of its body
    CallRecord *records;
    const char *unsupported; // NULL, or why import has given up; the rest is then unfinished
    jmp_buf *escape;         // during import
} Graph;

// Fields of a Node for graph_add, which copies both arrays.
#define NODE_ARGS(...)                                                                             \
    .arg_count = COUNT_OF(((Node *[]){__VA_ARGS__})), .args = ((Node *[]){__VA_ARGS__})
#define NODE_AXIS(axis) .axis_count = 1, .axes = ((int[]){axis})

Node *graph_add(Graph *graph, Node node);
// Adds a node whose arguments go on with `more`.
Node *graph_add_with(Graph *graph, Node node, Node *const *more, int count);

Node *graph_int(Graph *graph, int64_t value);
Node *graph_float(Graph *graph, double value);
// Arithmetic on two integer scalars.
Node *graph_arithmetic(Graph *graph, Function function, Node *a, Node *b);
Node *graph_size(Graph *graph, Node *x, int axis);
// The product of the sizes of axes `from` to `to`, the latter left out.
Node *graph_size_product(Graph *graph, Node *x, int from, int to);
Node *graph_item(Graph *graph, Node *x);
// A place on an axis of `size`, where a negative one counts from the end.
Node *graph_from_front(Graph *graph, Node *place, Node *size);

// An elementwise node over up to three operands; the unused ones are NULL.
Node *graph_map(Graph *graph, Function function, DType compute, Node *a, Node *b, Node *c);
// These three return `x` itself where it is already so.
Node *graph_cast(Graph *graph, Node *x, DType dtype);
Node *graph_bitcast(Graph *graph, Node *x, DType dtype);
Node *graph_flatten(Graph *graph, Node *x);
Node *graph_unsqueeze(Graph *graph, Node *x, int axis);
// The bounds are start, stop and step.
Node *graph_slice(Graph *graph, Node *x, int axis, Node *const bounds[3]);
// Drops an axis that has size 1 in every run.
Node *graph_squeeze(Graph *graph, Node *x, int axis);
// A NODE_RESHAPE, NODE_EXPAND or NODE_FULL of `x` to the sizes of `like`.
Node *graph_sized_like(Graph *graph, NodeKind kind, DType dtype, Node *x, Node *like);
// `x`, but with every size 0 if it is empty. Its other sizes may be huge, and what is made of them
// on the way to an empty result must not be.
Node *graph_shrunk_if_empty(Graph *graph, Node *x);
// A scalar or a tensor, cast and broadcast to the sizes of `like`. Surplus leading axes go.
Node *graph_broadcast(Graph *graph, Node *value, DType dtype, Node *like);
// Reduces over every axis.
Node *graph_total(Graph *graph, Node *x, DType compute);
Node *graph_mask(Graph *graph, Node *mask);
// A NODE_INDEX, where `indices[k]` addresses the axis `axes[k]` of x.
Node *graph_index(Graph *graph, Node *x, Node *const *indices, const int *axes, int count);
// The NODE_INDEX_PUT that replaces, or adds to, what `index` reads.
Node *graph_index_put(Graph *graph, Node *index, Node *values, bool accumulate);

// What the program leaves of an input, in its final shape; NULL if nothing changed.
static inline const Node *graph_input_after(const Graph *graph, int input) {
    const InputEffect *effect = &graph->effects[input];
    return effect->reshaped ? effect->reshaped : effect->contents;
}

// A flag for each node, set for the outputs and for what the program leaves of its inputs.
bool *graph_mark_results(const Graph *graph);

// A set of axes, a bit for each.
typedef uint64_t Axes;

static inline bool axes_have(Axes axes, int axis) {
    return axes >> axis & 1;
}

static inline bool node_is_scalar(const Node *node) {
    return node->rank == SCALAR_RANK;
}

// Axis k of a node, counted from the front, and all of them.
int node_axis(const Node *node, int k);
Axes node_axes(const Node *node);

// How a NODE_INDEX or NODE_INDEX_PUT arranges the elements that it picks: the axes of x that are
// not indexed, with one block among them to which all the indices broadcast.
typedef struct {
    Node *const *indices;
    Axes indexed;
    int block_at, block_rank;
    int rank;
} IndexLayout;

IndexLayout node_index_layout(const Node *node);
// How many axes of x an index addresses.
int node_index_span(const Node *index);

#endif
