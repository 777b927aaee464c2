// What the files of the import pass share. import.c evaluates expressions and holds the table of
// rules; the rules themselves are in import_*.c, by group.
#ifndef EDGEWISE_IMPORTER_H
#define EDGEWISE_IMPORTER_H

#include "backends/compiler/alias.h"
#include "backends/compiler/probe.h"

// A Python tensor object. `t_()` and its kin point it at another view, under all its names.
typedef struct {
    View *view;
} Object;

// What an expression evaluates to. An omitted argument is None.
typedef struct Value Value;
struct Value {
    Type type;
    int count; // of a list, or the three bounds of a slice
    union {
        Object *object;
        Node *scalar;
        const Value *items;
        DType dtype;
        const char *word;
    };
    Node *recast; // or NULL: the cast to its own dtype by which the program got this tensor
};

// A call with its arguments evaluated, in the order of ops.def.
typedef struct {
    Graph *graph;
    Probe *probe;
    const Expr *expr;
    Value args[MAX_PARAMS];
    int variant;       // from the table: a Function, a DType or a number
    int result;        // which item of its tuple a primitive is to give
    struct Tape *tape; // NULL unless the program takes a gradient
} Call;

static inline bool value_given(Value value) {
    return value.type != TYPE_NONE;
}

// Ends the import of a valid program that the compiler cannot take.
_Noreturn void import_refuse(Graph *graph, const char *reason);

Value value_of_view(Graph *graph, View *view);
Value value_of_scalar(Node *scalar);
// A scalar, the present contents of a tensor, or NULL for None.
Node *value_node(Graph *graph, Value value);

// Argument k: as by value_node; with an integer for None; a list's nodes.
Node *call_node(const Call *call, int k);
Node *call_node_or(const Call *call, int k, int64_t omitted);
Node **call_nodes(const Call *call, int k);
// Argument k, which is the same in every run.
int64_t call_constant(const Call *call, int k, int64_t omitted);
int call_axis(const Call *call, int k, int omitted);
DType call_dtype(const Call *call, int k, DType omitted);
// Fills `axes` from an axis or a list of them, or with all those of `x` for None; returns how many.
// A tensor of rank 0 has none, whatever the program calls them.
int call_axes(const Call *call, int k, const Node *x, int *axes);

// A rule returns the node of its result, and the table says what becomes of that.
typedef Node *NodeRule(const Call *call);
// These few deal in values themselves.
typedef Value ValueRule(const Call *call);

typedef struct {
    NodeRule *makes; // a scalar, or a tensor with a storage of its own
    NodeRule *views; // a view of the first argument
    ValueRule *evaluates;
    int variant;
} Rule;

// An operator without a rule is `unsupported`.
extern const Rule IMPORT_RULES[PRIMITIVE_COUNT];

// import_create.c
ValueRule import_shape;
NodeRule import_size, import_numel, import_item, import_filled, import_full, import_arange,
    import_eye, import_tensor, import_filled_like, import_full_like, import_new_filled,
    import_new_full, import_overwrite, import_zero;

// import_index.c
ValueRule import_getitem, import_setitem;
NodeRule import_narrow, import_select, import_slice_scatter, import_select_scatter,
    import_index_select, import_index_put, import_gather, import_scatter, import_masked_select,
    import_masked_scatter, import_nonzero;

// import_arrange.c
NodeRule import_reshape, import_flatten, import_transpose, import_permute, import_t, import_squeeze,
    import_unsqueeze, import_expand, import_flip, import_roll, import_repeat,
    import_repeat_interleave, import_cat, import_stack, import_pad, import_clone, import_triangle;

// import_strided.c
ValueRule import_view_dtype, import_diagonal, import_unfold;

// import_math.c
ValueRule import_to, import_cast;
NodeRule import_python_operator, import_binary, import_div, import_unary, import_float_unary,
    import_float_binary, import_rounding, import_round, import_clamp, import_relu,
    import_reciprocal, import_isnan, import_logical_not, import_where, import_masked_fill;

// import_reduce.c
NodeRule import_sum, import_mean, import_extreme, import_arg_extreme, import_truth,
    import_count_nonzero, import_scan, import_softmax, import_matmul, import_sort, import_argsort;

// import_composite.c. `apply` is for the calls in its body.
typedef Value Applier(Call *call, OpId op);
Value import_composite(const Call *call, Applier *apply);

// import_record.c. Applies the call, and records it if the graph asks for that.
Value import_recorded(Call *call, OpId op, Applier *apply);

#endif
