#include "generators/runs/draw_run.h"

#include <string.h>

#include "corpus/case/name_table.h"
#include "generators/generate/values.h"

// A named size may make an input this large, or twice as large as the model's.
enum { MOST_DRAWN_ELEMENTS = 4096, MOST_COMPUTED_ELEMENTS = 1 << 18, GROWTH = 16 };

// Those of a run, as far as they are settled.
typedef struct {
    int count;
    int64_t *items;  // with room for all
    bool have_grown; // one is larger than the model's
    bool has_drawn_zero;
} Sizes;

int64_t draw_edge_size(Random *random, int64_t usual, const int64_t *others, int count) {
    int64_t other = count ? others[random_below(random, count)] : usual;
    int64_t small = 2 + random_below(random, 8);
    int64_t wide = RANDOM_PICK(random, ((const int64_t[]){15, 16, 17, 31, 32, 33, 63, 65, 129}));
    int64_t size = RANDOM_PICK(
        random, ((const int64_t[]){0, 0, 1, 1, other, other, other, other + 1, other - 1, small,
                                   small, wide, wide, usual + 1, usual - 1, 2 * usual}));
    return size < 0 ? 0 : size;
}

static Sizes static_sizes(Arena *arena, const Program *program) {
    Sizes sizes = {0, ARENA_ARRAY(arena, int64_t, program->input_count * MAX_RANK)};
    for (const Input *input = program->inputs; input < program->inputs + program->input_count;
         input++)
        for (int axis = 0; axis < input->rank; axis++)
            if (!input->dims[axis].name)
                sizes.items[sizes.count++] = input->dims[axis].size;
    return sizes;
}

static int64_t draw_named_size(const RunRecipe *recipe, int input, int axis, Sizes *sizes) {
    Builder *builder = recipe->builder;
    int64_t usual =
        recipe->model ? recipe->model->inputs[input].shape.dims[axis] : 2 + below(builder, 7);
    int64_t size = chance(builder, recipe->daring)
                       ? draw_edge_size(builder->random, usual, sizes->items, sizes->count)
                       : usual;
    // Nothing can be picked from nothing, so one empty input often needs another.
    if (sizes->has_drawn_zero && chance(builder, 40))
        size = 0;
    sizes->has_drawn_zero |= size == 0 && usual > 0;
    sizes->have_grown |= !recipe->model || size > usual;
    return size;
}

static Shape *draw_shapes(Arena *arena, const RunRecipe *recipe, Sizes *sizes) {
    const Program *program = recipe->program;
    Shape *shapes = ARENA_ARRAY(arena, Shape, program->input_count);
    NameTable places = {arena}; // in `sizes`
    for (int i = 0; i < program->input_count; i++) {
        shapes[i].rank = program->inputs[i].rank;
        for (int axis = 0; axis < shapes[i].rank; axis++) {
            const Dim *dim = &program->inputs[i].dims[axis];
            if (dim->name && name_table_get(&places, dim->name) < 0) {
                int64_t size = draw_named_size(recipe, i, axis, sizes);
                name_table_set(&places, dim->name, sizes->count);
                sizes->items[sizes->count++] = size;
            }
            shapes[i].dims[axis] =
                dim->name ? sizes->items[name_table_get(&places, dim->name)] : dim->size;
            sizes->have_grown |= !dim->name && recipe->model &&
                                 dim->size > recipe->model->inputs[i].shape.dims[axis];
        }
    }
    return shapes;
}

// In their order, or each by lot. Either way they keep their range, as positions must.
static void copy_elements(Builder *builder, const Tensor *model, bool shuffles, Tensor *tensor) {
    size_t bytes = dtype_size(tensor->dtype);
    int64_t most = tensor_count(model);
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++) {
        int64_t from = shuffles ? random_between(builder->random, 0, most - 1) : at % most;
        memcpy((char *)tensor->data + (size_t)at * bytes,
               (const char *)model->data + (size_t)from * bytes, bytes);
    }
}

// What may be positions along one of the axes, or bounds of a slice of it.
static void draw_positions(Builder *builder, const Sizes *sizes, Tensor *tensor) {
    int64_t size = sizes->count ? sizes->items[below(builder, sizes->count)] : 1;
    int64_t least = chance(builder, 25) ? -size : 0;
    int64_t most = size > 0 && chance(builder, 70) ? size - 1 : size;
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++) {
        int64_t inner = random_between(builder->random, least, most);
        int64_t position = ONE_OF(builder, int64_t, least, most, inner, inner);
        tensor_set_int(tensor, at, dtype_holds(tensor->dtype, position) ? position : 0);
    }
}

// As weights are, so that a model of several layers stays far from overflow.
static void draw_small_floats(Builder *builder, Tensor *tensor) {
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
        tensor_set_float(tensor, at, (below(builder, 33) - 16) / 32.0);
}

static void draw_afresh(const RunRecipe *recipe, const Sizes *sizes, Tensor *tensor) {
    Builder *builder = recipe->builder;
    builder->swarm.special = chance(builder, recipe->daring / 3) ? 15 : 0;
    if (dtype_is_integer(tensor->dtype) && chance(builder, 55))
        draw_positions(builder, sizes, tensor);
    else if (dtype_is_integer(tensor->dtype))
        draw_elements(builder, tensor, ONE_OF(builder, Role, ROLE_DATA, ROLE_DIVISOR, ROLE_COUNT));
    else if (dtype_is_float(tensor->dtype) && recipe->is_deep)
        draw_small_floats(builder, tensor);
    else
        draw_elements(builder, tensor, ROLE_DATA);
}

static Tensor draw_input(Arena *arena, const RunRecipe *recipe, int input, const Shape *shape,
                         const Sizes *sizes) {
    const Input *declared = &recipe->program->inputs[input];
    if (declared->constant && recipe->earlier)
        return recipe->earlier->inputs[input];
    Builder *builder = recipe->builder;
    Tensor tensor = tensor_new(arena, declared->dtype, shape);
    const Tensor *model = recipe->model ? &recipe->model->inputs[input] : NULL;
    if (model && tensor_count(model) > 0 && !chance(builder, recipe->daring))
        copy_elements(builder, model, chance(builder, 2 * recipe->daring), &tensor);
    else
        draw_afresh(recipe, sizes, &tensor);
    return tensor;
}

// What is declared static is the user's to answer for.
static bool is_modest(const RunRecipe *recipe, int input, const Shape *shape) {
    const Input *declared = &recipe->program->inputs[input];
    double count = 1, usual = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        count *= (double)shape->dims[axis];
        usual *= recipe->model               ? (double)recipe->model->inputs[input].shape.dims[axis]
                 : declared->dims[axis].name ? 4
                                             : (double)shape->dims[axis];
    }
    return count <= MOST_DRAWN_ELEMENTS ||
           (count <= 2 * usual && count * (double)dtype_size(declared->dtype) <= MAX_TEXT_BYTES);
}

static bool evaluate(Arena *arena, const RunRecipe *recipe, Run *run, const Sizes *sizes,
                     RunExpectation *expected, Diagnostic *diagnostic) {
    const Case subject = {*recipe->program, 1, run};
    int64_t most = MOST_COMPUTED_ELEMENTS;
    for (int i = 0; i < subject.program.input_count; i++)
        if (GROWTH * tensor_count(&run->inputs[i]) > most)
            most = GROWTH * tensor_count(&run->inputs[i]);
    Expectation expectation;
    if (!(sizes->have_grown
              ? reference_expect_within(arena, &subject, most, &expectation, diagnostic)
              : reference_expect(arena, &subject, &expectation, diagnostic)))
        return false;
    if (recipe->is_deep)
        expectation_deepen(arena, &subject, &expectation);
    const char *doubt = expectation_inconclusive(&subject, &expectation);
    doubt = doubt ? doubt : expectation_vague(arena, &subject, &expectation);
    *expected = expectation.runs[0];
    return !doubt || diagnose(diagnostic, "%s", doubt);
}

bool draw_run(Arena *arena, const RunRecipe *recipe, Run *run, RunExpectation *expected,
              Diagnostic *diagnostic) {
    const Program *program = recipe->program;
    Sizes sizes = static_sizes(arena, program);
    const Shape *shapes = draw_shapes(arena, recipe, &sizes);
    *run = (Run){ARENA_ARRAY(arena, Tensor, program->input_count)};
    for (int i = 0; i < program->input_count; i++) {
        if (!is_modest(recipe, i, &shapes[i]))
            return diagnose(diagnostic, "%s would be too large", program_input_name(program, i));
        run->inputs[i] = draw_input(arena, recipe, i, &shapes[i], &sizes);
    }
    return evaluate(arena, recipe, run, &sizes, expected, diagnostic);
}
