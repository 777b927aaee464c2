#include "generators/generate/recipe.h"

#include "corpus/library/calls.h"
#include "corpus/library/expand.h"
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/sizes.h"
#include "generators/reduce/draft.h"

typedef struct {
    Host host;
    Builder *builder;
} RecipeHost;

// An integer or a bool that differs between runs. It is written down only if a call takes it.
typedef struct {
    Extent extent;
    const Expr *expr; // or NULL
} Varying;

static Builder *builder_of(Host *host) {
    return ((RecipeHost *)host)->builder;
}

static Datum datum_of_operand(const Operand *operand) {
    return datum_tensor((void *)operand, operand->dtype, operand->form.rank);
}

static Datum datum_of_extent(Builder *builder, Type type, Extent extent, const Expr *expr) {
    if (extent_is_constant(extent) && (!expr || expr->kind == EXPR_LITERAL))
        return (Datum){type, .integer = extent.in[0]};
    return (Datum){type, .opaque = true,
                   .handle = arena_copy(builder->arena, &(Varying){extent, expr}, sizeof(Varying))};
}

// One that has been written down already.
static Datum datum_of_scalar(Builder *builder, const Expr *scalar) {
    if (scalar->kind == EXPR_LITERAL)
        return datum_of_literal(scalar);
    return datum_of_extent(builder, scalar->type, builder_integers(builder, scalar), scalar);
}

static Extent extent_of(Builder *builder, Datum datum) {
    builder_require(builder, datum_is_integral(datum));
    return datum.opaque ? ((const Varying *)datum.handle)->extent : extent_constant(datum.integer);
}

static Form form_of(Builder *builder, Datum sizes) {
    builder_require(builder, sizes.type == TYPE_LIST && sizes.count <= MAX_GENERATED_RANK);
    Form form = {sizes.count};
    double count = 1;
    for (int axis = 0; axis < form.rank; axis++) {
        form.dims[axis] = extent_of(builder, sizes.items[axis]);
        builder_require(builder, extent_least(form.dims[axis]) >= 0);
        count *= fmax((double)extent_most(form.dims[axis]), 1);
    }
    builder_require(builder,
                    count <= INT32_MAX && extent_most(form_count(&form)) <= builder_room(builder));
    return form;
}

static Datum datum_of_form(Builder *builder, const Form *form) {
    Datum *sizes = ARENA_ARRAY(builder->arena, Datum, form->rank);
    for (int axis = 0; axis < form->rank; axis++)
        sizes[axis] = datum_of_extent(builder, TYPE_INT, form->dims[axis], NULL);
    return datum_list(sizes, form->rank);
}

static const Expr *expr_of_handle(void *builder, Datum datum) {
    if (datum.type == TYPE_TENSOR)
        return ((const Operand *)datum.handle)->expr;
    const Varying *varying = datum.handle;
    builder_require(builder, varying->expr || datum.type == TYPE_INT);
    return varying->expr ? varying->expr : integer_exactly(builder, varying->extent);
}

static const Expr *expr_of(Builder *builder, Datum datum) {
    return datum_as_expr(builder->arena, datum, expr_of_handle, builder);
}

// Small integers, in each run on their own.
static Datum apply_to_extents(Host *host, const Expr *call, const Datum *arguments) {
    Builder *builder = builder_of(host);
    bool unary = arguments[1].type == TYPE_NONE;
    builder_require(builder,
                    call->type != TYPE_FLOAT && (arguments[0].opaque || arguments[1].opaque));
    Extent a = extent_of(builder, arguments[0]), b = unary ? a : extent_of(builder, arguments[1]),
           result;
    FOR_EACH_RUN (run)
        result.in[run] = call->op == OP_LONG
                             ? a.in[run]
                             : host_math(host, call->op, call->type, datum_int(a.in[run]),
                                         unary ? datum_none() : datum_int(b.in[run]))
                                   .integer;
    return datum_of_extent(builder, call->type, result, NULL);
}

static Datum apply_to_numbers(Host *host, const Expr *call, const Datum *arguments) {
    Builder *builder = builder_of(host);
    if (arguments[0].opaque || arguments[1].opaque)
        return apply_to_extents(host, call, arguments);
    const Expr *operands[MAX_PARAMS] = {0};
    for (int i = 0; i < 2 && arguments[i].type != TYPE_NONE; i++)
        operands[i] = expr_of(builder, arguments[i]);
    Expr on_literals = *call;
    on_literals.children = operands;
    Value value;
    builder_require(builder,
                    interpreter_execute(builder->machines, &(Statement){NO_VARIABLE, &on_literals},
                                        &value) == STATUS_OK);
    return value.type == TYPE_FLOAT ? datum_float(value.real)
                                    : (Datum){value.type, .integer = value.integer};
}

static Datum measure(Builder *builder, OpId op, const Datum *arguments) {
    const Form *form = &((const Operand *)arguments[0].handle)->form;
    if (op == OP_SHAPE)
        return datum_of_form(builder, form);
    if (op == OP_NUMEL)
        return datum_of_extent(builder, TYPE_INT, form_count(form), NULL);
    int64_t dim = arguments[1].integer;
    builder_require(builder, dim >= -form->rank && dim < form->rank);
    return datum_of_extent(builder, TYPE_INT, form->dims[dim < 0 ? dim + form->rank : dim], NULL);
}

// An operator on tensors becomes a statement of the case.
static Datum apply(Host *host, const Expr *call, const Datum *arguments) {
    Builder *builder = builder_of(host);
    if (call->op == OP_SHAPE || call->op == OP_SIZE || call->op == OP_NUMEL)
        return measure(builder, call->op, arguments);
    if (type_is_scalar(call->type) && !op_is_composite(call->op) && call->op != OP_ITEM)
        return apply_to_numbers(host, call, arguments);
    builder_require(builder, call->type == TYPE_TENSOR && !call->in_place);
    const Expr *children[MAX_PARAMS] = {0};
    for (int slot = 0; slot < call->count; slot++)
        children[slot] =
            arguments[slot].type == TYPE_NONE ? NULL : expr_of(builder, arguments[slot]);
    return datum_of_operand(call_define(builder, call->op, children));
}

static int64_t decide(Host *host, Datum scalar) {
    Extent extent = extent_of(builder_of(host), scalar);
    builder_require(builder_of(host), extent_is_constant(extent));
    return extent.in[0];
}

static void reject(Host *host, const char *message) {
    (void)message;
    builder_abandon(builder_of(host));
}

static bool holds(Host *host, Datum condition) {
    return extent_least(extent_of(builder_of(host), condition)) > 0;
}

#define DRAW(name) static Datum name(Host *host, const Datum *args __attribute__((unused)))

DRAW(draw_chance) {
    return datum_bool(chance(builder_of(host), (int)host_integer(host, args[0])));
}

DRAW(one_of) {
    builder_require(builder_of(host), args[0].type == TYPE_LIST && args[0].count > 0);
    return args[0].items[below(builder_of(host), args[0].count)];
}

DRAW(least_of) {
    return datum_int(extent_least(extent_of(builder_of(host), args[0])));
}

DRAW(most_of) {
    return datum_int(extent_most(extent_of(builder_of(host), args[0])));
}

DRAW(some_int) {
    Builder *builder = builder_of(host);
    int64_t low = extent_most(extent_of(builder, args[0])),
            high = extent_least(extent_of(builder, args[1]));
    builder_require(builder, low <= high);
    return datum_int(random_between(builder->random, low, high));
}

DRAW(some_between) {
    Builder *builder = builder_of(host);
    Extent low = extent_of(builder, args[0]);
    return datum_of_scalar(builder, integer_between(builder, low, extent_of(builder, args[1])));
}

DRAW(some_size) {
    Builder *builder = builder_of(host);
    Extent size = draw_size(builder, host_integer(host, args[0]));
    int64_t least = args[1].type == TYPE_NONE ? 0 : host_integer(host, args[1]);
    FOR_EACH_RUN (run)
        size.in[run] = size.in[run] < least ? least + size.in[run] : size.in[run];
    return datum_of_extent(builder, TYPE_INT, size, NULL);
}

DRAW(some_shape) {
    Builder *builder = builder_of(host);
    int64_t rank = host_integer(host, args[0]);
    builder_require(builder, rank >= 0 && rank <= MAX_GENERATED_RANK);
    Form form = draw_form(builder, (int)rank);
    return datum_of_form(builder, &form);
}

DRAW(some_dim) {
    int rank = args[0].type == TYPE_TENSOR ? args[0].count : (int)host_integer(host, args[0]);
    return datum_of_literal(dim_literal(builder_of(host), draw_axis(builder_of(host), rank), rank));
}

DRAW(some_dims) {
    Builder *builder = builder_of(host);
    int rank = args[0].type == TYPE_TENSOR ? args[0].count : (int)host_integer(host, args[0]);
    int count =
        args[1].type == TYPE_NONE ? 1 + draw_axis(builder, rank) : (int)host_integer(host, args[1]);
    builder_require(builder, rank <= MAX_RANK && (count <= rank || count == 1));
    const Expr *dims = dim_list(builder, count, rank);
    Datum *items = host_items(host, count);
    for (int i = 0; i < count; i++)
        items[i] = datum_of_literal(dims->children[i]);
    return datum_list(items, count);
}

static Role role_of(Datum word) {
    if (word.type != TYPE_WORD)
        return ROLE_DATA;
    return word_is(word.word, "nonzero") ? ROLE_DIVISOR : ROLE_COUNT;
}

static Fit fit_of(Datum word) {
    if (word.type != TYPE_WORD)
        return FIT_EXACT;
    return word_is(word.word, "into") ? FIT_INTO : FIT_BROADCAST;
}

DRAW(some_dtype) {
    bool floats = args[0].type == TYPE_WORD && word_is(args[0].word, "floats");
    return datum_dtype(draw_dtype(builder_of(host), floats ? FLOATS : ALL_DTYPES));
}

DRAW(some_scalar) {
    return datum_of_literal(draw_literal(builder_of(host), args[0].dtype, role_of(args[1])));
}

// A tensor that the program has could hold any values, so one with a role is a new input.
DRAW(some_tensor) {
    Builder *builder = builder_of(host);
    Form form = form_of(builder, args[0]);
    const Operand *like = args[1].type == TYPE_TENSOR ? args[1].handle : NULL;
    if (args[3].type == TYPE_NONE)
        return datum_of_operand(operand_fitting(builder, dtype_bit(args[1].dtype), fit_of(args[2]),
                                                &form, ROLE_DATA, like));
    form = draw_form_fitting(builder, fit_of(args[2]), &form);
    return datum_of_operand(input_of_data(builder, args[1].dtype, &form, role_of(args[3])));
}

// Multiples of 1/8, where those lie in the range.
DRAW(some_tensor_within) {
    Builder *builder = builder_of(host);
    Form form = form_of(builder, args[0]);
    DType dtype = args[1].dtype;
    double unit = dtype_is_float(dtype) ? 8 : 1, ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = unit * (args[2 + i].type == TYPE_FLOAT ? args[2 + i].real
                                                         : (double)host_integer(host, args[2 + i]));
    builder_require(builder,
                    ceil(ends[0]) <= floor(ends[1]) && builder_allows_dtype(builder, dtype));
    Tensor *data = ARENA_ARRAY(builder->arena, Tensor, builder->swarm.runs);
    for (int run = 0; run < builder->swarm.runs; run++) {
        Shape shape = form_shape(&form, run);
        data[run] = tensor_new(builder->arena, dtype, &shape);
        for (int64_t at = 0; at < tensor_count(&data[run]); at++)
            element_set(&data[run], at,
                        (double)random_between(builder->random, (int64_t)ceil(ends[0]),
                                               (int64_t)floor(ends[1])) /
                            unit);
    }
    return datum_of_operand(
        input_adopted(builder, (Input){.dtype = dtype, .rank = form.rank}, data));
}

DRAW(some_mask) {
    Form form = form_of(builder_of(host), args[0]);
    return datum_of_operand(operand_mask(builder_of(host), fit_of(args[1]), &form));
}

DRAW(some_positions) {
    Builder *builder = builder_of(host);
    Positions positions = {extent_of(builder, args[0]), host_truth(host, args[3]), false,
                           args[2].type == TYPE_NONE ? REPEATS_ALLOWED
                                                     : (int)host_integer(host, args[2])};
    if (args[1].type == TYPE_NONE)
        return datum_of_operand(operand_positions(builder, NULL, &positions));
    Form form = form_of(builder, args[1]);
    builder_require(builder,
                    positions.distinct >= REPEATS_ALLOWED && positions.distinct < form.rank);
    Extent count = form_count(&form);
    Extent apart = positions.distinct >= 0              ? form.dims[positions.distinct]
                   : positions.distinct == ALL_DISTINCT ? count
                                                        : extent_constant(1);
    FOR_EACH_RUN (run)
        builder_require(builder, count.in[run] == 0 || apart.in[run] <= positions.size.in[run]);
    return datum_of_operand(operand_positions(builder, &form, &positions));
}

static const Hosted FUNCTIONS[] = {
    {"chance", draw_chance},
    {"one_of", one_of},
    {"least_of", least_of},
    {"most_of", most_of},
    {"some_int", some_int},
    {"some_between", some_between},
    {"some_size", some_size},
    {"some_shape", some_shape},
    {"some_dim", some_dim},
    {"some_dims", some_dims},
    {"some_dtype", some_dtype},
    {"some_scalar", some_scalar},
    {"some_tensor", some_tensor},
    {"some_tensor_within", some_tensor_within},
    {"some_mask", some_mask},
    {"some_positions", some_positions},
    {NULL},
};

unsigned recipe_draw(Builder *builder, OpId op, const Operand *self, const Expr **arguments) {
    RecipeHost host = {{builder->arena, apply, decide, reject, holds, FUNCTIONS}, builder};
    Datum slots[MAX_PARAMS];
    unsigned decided = expand_recipe(&host.host, OPS[op].recipe.routine,
                                     self ? datum_of_operand(self) : datum_none(), op, slots);
    for (int slot = 0; slot < OPS[op].param_count; slot++) {
        const Param *param = &OPS[op].params[slot];
        if (!(decided >> slot & 1))
            continue;
        Datum datum = slots[slot];
        if (datum.type == TYPE_NONE) {
            builder_require(builder, param->optional || param->takes_none);
            arguments[slot] = NULL;
            continue;
        }
        builder_require(builder, host_fits(&host.host, param, &datum));
        arguments[slot] = expr_of(builder, datum);
    }
    return decided;
}
