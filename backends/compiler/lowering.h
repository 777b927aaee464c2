// What the files of the lowering pass share. lower.c drives it and holds the table of rules,
// lowering.c builds kernels, and the rules are in lower_*.c.
#ifndef EDGEWISE_LOWERING_H
#define EDGEWISE_LOWERING_H

#include "backends/compiler/loops.h"
#include "backends/compiler/numeric.h"
#include "backends/compiler/shapes.h"

typedef struct Lowering Lowering;

struct Lowering {
    const Graph *graph;
    const Shapes *shapes;
    Terms *terms;
    Loops *loops;
    int node_count;
    int *buffers; // by node

    const Node *node; // being lowered; its buffer is allocated before its rule is called
    Kernel *kernel;   // being built
    Block *block;     // where its lines go
    bool on_grid;     // the points of a kernel will be threads
};

// An element of a tensor, by its coordinates.
typedef struct {
    Term *at[MAX_AXES];
} Point;

int lowering_allocate(Lowering *lowering, DType dtype, Term *count);

// Starts a kernel, and returns the point that its body is run for.
Point kernel_begin(Lowering *lowering, Term *const *extents, int rank);
// A kernel with a point for each element of a tensor: by coordinates, or by position alone.
Point kernel_over(Lowering *lowering, const Node *tensor);
Term *kernel_over_flat(Lowering *lowering, const Node *tensor);
// Has the kernel just begun run for each stride of 1, 2, 4... below `limit`, and returns the
// stride. The host cannot compute on it: a term made of it must also hold an index or a local.
Term *kernel_sweep(Lowering *lowering, Term *limit);

void kernel_add(Lowering *lowering, LineKind kind, Term *target, Term *value);
Term *kernel_define(Lowering *lowering, Term *value);
// Returns the index of a new loop, into which lines go until `block` is set back.
Term *kernel_loop(Lowering *lowering, Term *extent);
void kernel_if(Lowering *lowering, Term *condition);
// Stores an element of the node being lowered, which is in its stored form already.
void kernel_store(Lowering *lowering, Term *position, Term *element);
// Stores a value there, converted to the node's dtype.
void kernel_store_value(Lowering *lowering, Term *position, Term *value);
// A whole kernel, which copies `source` into the node being lowered.
void kernel_copy(Lowering *lowering, const Node *source);

static inline Term **sizes_of(const Lowering *lowering, const Node *tensor) {
    return shapes_sizes(lowering->shapes, tensor);
}

// The value of scalar argument k of the node being lowered.
static inline Term *scalar_argument(const Lowering *lowering, int k) {
    return shapes_scalar(lowering->shapes, lowering->node->args[k]);
}

// The tensor has been lowered.
int buffer_of(const Lowering *lowering, const Node *tensor);
Term *position_of(const Lowering *lowering, const Node *tensor, const Point *point);
// The element of `tensor` that broadcasting puts at `at`, in a shape of `rank` axes.
Point point_broadcast(const Lowering *lowering, const Node *tensor, int spared, Term *const *at,
                      Term *const *sizes, int rank);
// An element in its stored form, and as a value of the given dtype.
Term *element_at(const Lowering *lowering, const Node *tensor, Term *position);
Term *element_of(const Lowering *lowering, const Node *tensor, const Point *point);
Term *value_at(const Lowering *lowering, const Node *tensor, Term *position, DType dtype);
// Counts a negative index from the end.
Term *index_wrapped(Terms *terms, Term *index, Term *size);

typedef void LowerRule(Lowering *lowering);

// lower_arrange.c
LowerRule lower_permute, lower_expand, lower_unexpand, lower_slice, lower_select,
    lower_slice_scatter, lower_select_scatter, lower_flip, lower_roll, lower_repeat, lower_pad,
    lower_cat, lower_triangle;

// lower_index.c
LowerRule lower_runs, lower_nonzero, lower_index, lower_index_put, lower_gather, lower_scatter;

// lower_math.c
LowerRule lower_full, lower_arange, lower_list, lower_map, lower_reduce, lower_arg_reduce,
    lower_cumsum, lower_matmul;

// lower_sort.c
LowerRule lower_argsort;

#endif
