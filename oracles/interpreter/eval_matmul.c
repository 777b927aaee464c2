// Products of matrices.
#include "oracles/floats/dot.h"
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/pointwise.h"

// From this many terms on, a product is too slow for arithmetic that notices an exact result.
static const double MANY_TERMS = 1 << 20;
enum { BLOCK_ELEMENTS = 1 << 17 };

static Element dot(Machine *machine, const View *row, const View *column) {
    Pointwise multiply = {machine, OP_MUL, row->dtype, .is_term = true};
    Total total = {row->dtype};
    FOR_EACH_INDEX (index, &row->shape) {
        Element pair[3] = {
            view_get(machine, row, index), view_get(machine, column, index), {.real = {0}}};
        total_add(&total, pointwise_apply(&multiply, pair));
    }
    return total_result(machine, &total);
}

// One operand of a matrix product over the result's shape, with its inner axis taken out as `lane`.
static View matmul_starts(Machine *machine, const View *matrix, int inner, const Shape *shape,
                          View *lane) {
    *lane = *matrix;
    lane->shape = (Shape){1, {matrix->shape.dims[inner]}};
    lane->strides[0] = matrix->strides[inner];
    View starts = *matrix;
    starts.shape.dims[inner] = 1;
    return view_broadcast(machine, &starts, shape);
}

// The vectors along one axis of a float operand, each read once.
typedef struct {
    Real *elements;
    VectorKind *kinds;
    View numbers; // over the result's shape: view_at gives the number of a vector
} Vectors;

static Vectors read_vectors(Machine *machine, const View *matrix, int inner, const Shape *shape) {
    View starts = *matrix;
    int64_t length = matrix->shape.dims[inner], number = 0;
    starts.shape.dims[inner] = 1;
    Arena *scratch = machine->scratch;
    Vectors vectors = {ARENA_ARRAY(scratch, Real, view_count(matrix)),
                       ARENA_ARRAY(scratch, VectorKind, view_count(&starts)),
                       {.shape = starts.shape}};
    FOR_EACH_INDEX (index, &starts.shape) {
        Real *vector = vectors.elements + number * length;
        for (int64_t at = 0, start = view_at(&starts, index); at < length; at++)
            vector[at] =
                real_flushed(matrix->dtype,
                             view_load(machine, matrix, start + at * matrix->strides[inner]).real);
        vectors.kinds[number++] = vector_kind(vector, length);
    }
    layout_strides(NULL, &starts.shape, vectors.numbers.strides);
    vectors.numbers = view_broadcast(machine, &vectors.numbers, shape);
    return vectors;
}

// real_dot rounds its ends to the nearest double, which a narrower type's own error hides.
static bool takes_fast_dots(const Machine *machine, const View *result, int64_t length) {
    if (!machine->scratch || !dtype_is_float(result->dtype) || view_count(result) == 0)
        return false;
    return machine->sampling || ((double)view_count(result) * (double)length >= MANY_TERMS &&
                                 result->dtype != DTYPE_FLOAT64 && !machine->regrouping);
}

static void multiply_into(Machine *machine, View *result, const View *a, const View *b, bool fast) {
    int a_inner = a->shape.rank - 1, b_inner = b->shape.rank - 2;
    const Shape *shape = &result->shape;
    View row, column;
    View row_starts = matmul_starts(machine, a, a_inner, shape, &row);
    View column_starts = matmul_starts(machine, b, b_inner, shape, &column);
    int64_t length = a->shape.dims[a_inner];
    if (fast)
        arena_reset(machine->scratch);
    Vectors left = fast ? read_vectors(machine, a, a_inner, shape) : (Vectors){0};
    Vectors right = fast ? read_vectors(machine, b, b_inner, shape) : (Vectors){0};
    FOR_EACH_INDEX (index, shape) {
        int64_t i = view_at(&left.numbers, index), k = view_at(&right.numbers, index);
        if (fast && dot_suits(left.kinds[i], right.kinds[k])) {
            Real sum =
                real_dot(a->dtype, left.elements + i * length, right.elements + k * length, length);
            view_set(machine, result, index, (Element){.real = sum});
            continue;
        }
        row.offset = view_at(&row_starts, index);
        column.offset = view_at(&column_starts, index);
        view_set(machine, result, index, dot(machine, &row, &column));
    }
}

// Halves the larger operand until both are small, since read_vectors takes ten times their room.
static void multiply_in_blocks(Machine *machine, View *result, const View *a, const View *b) {
    bool splits_rows = view_count(a) > view_count(b);
    const View *larger = splits_rows ? a : b;
    int from_end = splits_rows ? 2 : 1;
    int64_t size = larger->shape.dims[larger->shape.rank - from_end];
    if (view_count(larger) <= BLOCK_ELEMENTS || size == 1) {
        multiply_into(machine, result, a, b, true);
        return;
    }
    for (int half = 0; half < 2; half++) {
        View part = *larger, block = *result;
        int64_t start = half * (size / 2), count = half ? size - start : size / 2;
        view_narrow(&part, part.shape.rank - from_end, start, count, 1);
        view_narrow(&block, block.shape.rank - from_end, start, count, 1);
        multiply_in_blocks(machine, &block, splits_rows ? &part : a, splits_rows ? b : &part);
    }
}

static View *matrix_product(Machine *machine, const View *a, const View *b) {
    int a_inner = a->shape.rank - 1, b_inner = b->shape.rank - 2;
    if (a->shape.dims[a_inner] != b->shape.dims[b_inner])
        machine_reject(machine, "shapes %s and %s cannot be multiplied",
                       shape_text(machine->arena, &a->shape),
                       shape_text(machine->arena, &b->shape));
    Shape rows = a->shape, columns = b->shape;
    rows.dims[a_inner] = columns.dims[b_inner] = 1;
    Shape shape = shape_broadcast(machine, &rows, &columns);
    View *result = view_fresh(machine, a->dtype, &shape, NULL);
    if (takes_fast_dots(machine, result, a->shape.dims[a_inner]))
        multiply_in_blocks(machine, result, a, b);
    else
        multiply_into(machine, result, a, b, false);
    return result;
}

View *evaluate_matmul(Call *call) {
    Machine *machine = call->machine;
    View a = *call->args[0].view, b = *call->args[1].view;
    bool a_is_vector = a.shape.rank == 1, b_is_vector = b.shape.rank == 1;
    if (a.shape.rank == 0 || b.shape.rank == 0)
        machine_reject(machine, "matmul needs rank 1 or more");
    require_same_dtype(call, &a, &b);
    if (a.dtype == DTYPE_BOOL)
        reject_dtype(call, a.dtype);
    if (a_is_vector)
        view_insert_axis(machine, &a, 0);
    if (b_is_vector)
        view_insert_axis(machine, &b, 1);
    View *result = matrix_product(machine, &a, &b);
    if (a_is_vector)
        view_remove_axis(result, result->shape.rank - 2);
    if (b_is_vector)
        view_remove_axis(result, result->shape.rank - 1);
    return result;
}
