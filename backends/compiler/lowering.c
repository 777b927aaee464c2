// Building kernels and addressing elements, for the rules of the lowering pass.
#include "backends/compiler/lowering.h"

static Term *new_variable(Lowering *lowering, TermKind kind, DType type) {
    return kernel_variable(lowering->terms, lowering->kernel, kind, type);
}

int lowering_allocate(Lowering *lowering, DType dtype, Term *count) {
    Loops *loops = lowering->loops;
    loops_add(loops, (Step){STEP_ALLOCATE, loops->buffer_count, count});
    ARENA_PUSH(loops->terms->arena, loops->buffers, loops->buffer_count, dtype);
    return loops->buffer_count - 1;
}

Point kernel_begin(Lowering *lowering, Term *const *extents, int rank) {
    Arena *arena = lowering->terms->arena;
    Kernel *kernel = lowering->kernel = ARENA_NEW(arena, Kernel);
    *kernel =
        (Kernel){lowering->node, rank, ARENA_ARRAY(arena, Term *, rank),
                 term_product(lowering->terms, extents, rank), ARENA_ARRAY(arena, Term *, rank)};
    lowering->block = &kernel->body;

    kernel->position =
        rank ? new_variable(lowering, TERM_INDEX, DTYPE_INT64) : term_int(lowering->terms, 0);
    Point point = {0};
    for (int axis = 0; axis < rank; axis++) {
        kernel->extents[axis] = extents[axis];
        kernel->point[axis] = point.at[axis] =
            rank == 1 ? kernel->position : new_variable(lowering, TERM_INDEX, DTYPE_INT64);
    }
    if (!term_is(kernel->count, 0))
        loops_add(lowering->loops, (Step){STEP_KERNEL, .kernel = kernel});
    return point;
}

Point kernel_over(Lowering *lowering, const Node *tensor) {
    return kernel_begin(lowering, sizes_of(lowering, tensor), tensor->rank);
}

Term *kernel_over_flat(Lowering *lowering, const Node *tensor) {
    Term *count = shapes_count(lowering->shapes, tensor);
    kernel_begin(lowering, &count, !term_is(count, 1));
    return lowering->kernel->position;
}

Term *kernel_sweep(Lowering *lowering, Term *limit) {
    Loops *loops = lowering->loops;
    Term *stride = term_symbol(lowering->terms, NULL, -1);
    if (!term_is(lowering->kernel->count, 0))
        loops->steps[loops->step_count - 1] =
            (Step){STEP_SWEEP, .value = limit, .symbol = stride, .kernel = lowering->kernel};
    return stride;
}

static void add_line(Lowering *lowering, Line line) {
    block_add(lowering->terms->arena, lowering->block, line);
}

void kernel_add(Lowering *lowering, LineKind kind, Term *target, Term *value) {
    add_line(lowering, (Line){kind, target, value});
}

Term *kernel_define(Lowering *lowering, Term *value) {
    Term *local = new_variable(lowering, TERM_LOCAL, value->type);
    kernel_add(lowering, LINE_DEFINE, local, value);
    return local;
}

Term *kernel_loop(Lowering *lowering, Term *extent) {
    Line loop = {LINE_LOOP, new_variable(lowering, TERM_INDEX, DTYPE_INT64), extent,
                 ARENA_NEW(lowering->terms->arena, Block)};
    add_line(lowering, loop);
    lowering->block = loop.body;
    return loop.target;
}

void kernel_if(Lowering *lowering, Term *condition) {
    Line branch = {LINE_IF, NULL, condition, ARENA_NEW(lowering->terms->arena, Block)};
    add_line(lowering, branch);
    lowering->block = branch.body;
}

void kernel_store(Lowering *lowering, Term *position, Term *element) {
    kernel_add(lowering, LINE_STORE, element_at(lowering, lowering->node, position), element);
}

void kernel_store_value(Lowering *lowering, Term *position, Term *value) {
    kernel_store(lowering, position, numeric_pack(lowering->terms, value, lowering->node->dtype));
}

void kernel_copy(Lowering *lowering, const Node *source) {
    Term *position = kernel_over_flat(lowering, source);
    kernel_store(lowering, position, element_at(lowering, source, position));
}

int buffer_of(const Lowering *lowering, const Node *tensor) {
    int buffer = lowering->buffers[tensor->id];
    if (buffer == NO_BUFFER)
        bug("a %s is read before it is lowered", NODE_KINDS[tensor->kind].name);
    return buffer;
}

static bool is_own_point(const Lowering *lowering, const Node *tensor, const Point *point) {
    const Kernel *kernel = lowering->kernel;
    bool own = kernel->rank == tensor->rank;
    for (int axis = 0; axis < tensor->rank && own; axis++)
        own = point->at[axis] == kernel->point[axis] &&
              sizes_of(lowering, tensor)[axis] == kernel->extents[axis];
    return own;
}

Term *position_of(const Lowering *lowering, const Node *tensor, const Point *point) {
    if (is_own_point(lowering, tensor, point))
        return lowering->kernel->position;
    Terms *terms = lowering->terms;
    Term *position = term_int(terms, 0);
    for (int axis = 0; axis < tensor->rank; axis++)
        position = term_join(terms, position, sizes_of(lowering, tensor)[axis], point->at[axis]);
    return position;
}

Point point_broadcast(const Lowering *lowering, const Node *tensor, int spared, Term *const *at,
                      Term *const *sizes, int rank) {
    Point point = {0};
    for (int own = 0; own < tensor->rank - spared; own++) {
        int axis = own + rank - (tensor->rank - spared);
        Term *size = sizes_of(lowering, tensor)[own];
        Term *moves = term_with(lowering->terms, FN_NE, size, 1);
        point.at[own] =
            size == sizes[axis] ? at[axis] : term_apply(lowering->terms, FN_MUL, at[axis], moves);
    }
    return point;
}

Term *element_at(const Lowering *lowering, const Node *tensor, Term *position) {
    return term_load(lowering->terms, buffer_of(lowering, tensor), tensor->dtype, position);
}

Term *element_of(const Lowering *lowering, const Node *tensor, const Point *point) {
    return element_at(lowering, tensor, position_of(lowering, tensor, point));
}

Term *value_at(const Lowering *lowering, const Node *tensor, Term *position, DType dtype) {
    Term *element = element_at(lowering, tensor, position);
    return numeric_cast(lowering->terms, numeric_unpack(lowering->terms, element, tensor->dtype),
                        tensor->dtype, dtype);
}

Term *index_wrapped(Terms *terms, Term *index, Term *size) {
    Term *lift = term_apply(terms, FN_MUL, term_with(terms, FN_LT, index, 0), size);
    return term_apply(terms, FN_ADD, index, lift);
}
