// Each tensor that differs is evaluated again in 32 bits, from only the statements that it depends
// on. So what narrowing does to one tensor is no excuse for another.
#include "oracles/narrowing/forgive.h"

#include <float.h>
#include <string.h>

#include "corpus/case/aliases.h"
#include "oracles/compare.h"
#include "oracles/estimate.h"
#include "oracles/narrowing/narrower.h"
#include "oracles/narrowing/slice.h"

// Inputs are cast, not rounded beforehand: a backend may keep them wide for a part of the way.
static Program with_casts(Arena *arena, const Slice *slice) {
    const Program *program = &slice->program;
    Program cast = *program;
    cast.statements = NULL;
    cast.statement_count = 0;
    for (const Input *input = program->inputs; input < program->inputs + program->input_count;
         input++) {
        if (input->dtype != DTYPE_FLOAT64 || !slice->uses[input->variable])
            continue;
        const Expr *wide = expr_variable(arena, input->variable, TYPE_TENSOR);
        ARENA_PUSH(arena, cast.statements, cast.statement_count,
                   (Statement){input->variable,
                               expr_call(arena, OP_DOUBLE, SPELL_METHOD, false, ARGUMENTS(wide))});
    }
    for (int i = 0; i < program->statement_count; i++)
        ARENA_PUSH(arena, cast.statements, cast.statement_count, program->statements[i]);
    return cast;
}

static void narrow_result(void *context, const Call *call, Value result) {
    (void)call;
    if (result.type != TYPE_TENSOR || result.view->dtype != DTYPE_INT64)
        return;
    const Storage *storage = result.view->storage; // it may have been made for a narrower dtype
    narrow_integers(context, storage->data,
                    storage->length * storage->width / (int64_t)sizeof(int64_t));
}

// False if in 32 bits there is no right answer, as when a value comes too near a jump.
static bool evaluate_narrowly(Narrower *narrower, const Slice *slice, const Run *run,
                              Expected *expected) {
    Arena *arena = narrower->arena;
    Program cast = with_casts(arena, slice), program = narrow_program(narrower, &cast);
    Tensor *inputs = ARENA_ARRAY(arena, Tensor, program.input_count);
    for (int i = 0; i < program.input_count; i++)
        inputs[i] = slice->uses[program.inputs[i].variable]
                        ? narrow_values(narrower, &run->inputs[i])
                        : run->inputs[i];
    Evaluation evaluation = {
        {arena, .narrowed = &narrower->floats, .watch = narrow_result, .watch_context = narrower}};
    RunExpectation found;
    if ((narrower->estimates ? estimate_run : evaluation_run)(&evaluation, &program, &(Run){inputs},
                                                              &found) != STATUS_OK)
        return false;
    *expected = found.outputs[0];
    return true;
}

static bool is_same_element(const Tensor *a, const Tensor *b, int64_t at) {
    size_t width = dtype_size(a->dtype), offset = (size_t)at * width;
    return memcmp((const char *)a->data + offset, (const char *)b->data + offset, width) == 0;
}

// What narrowing may make of one tensor.
typedef struct {
    bool anything;      // no right answer is left, or the shape changes
    Expected in_floats; // with float32 for float64
    bool *unsure;       // by element: it hangs on what becomes of a number that does not fit
    bool sizes_may_change;
} Leeway;

// Marks the elements that come out otherwise with this narrower.
static void try_variant(Narrower narrower, const Slice *slice, const Run *run, Leeway *leeway) {
    Arena scratch = {0};
    narrower.arena = &scratch;
    const Tensor *plain = &leeway->in_floats.tensor;
    Expected other;
    leeway->anything = !evaluate_narrowly(&narrower, slice, run, &other) ||
                       !shape_equal(&other.tensor.shape, &plain->shape);
    for (int64_t at = 0; !leeway->anything && at < tensor_count(plain); at++)
        leeway->unsure[at] |= !is_same_element(plain, &other.tensor, at);
    arena_free(&scratch);
}

// False if the slice has nothing to narrow.
static bool find_leeway(Narrower narrower, const Slice *slice, const Run *run, Leeway *leeway) {
    *leeway = (Leeway){0};
    leeway->anything = !evaluate_narrowly(&narrower, slice, run, &leeway->in_floats);
    leeway->sizes_may_change = slice->sized_by_data || narrower.integers > 0;
    if (leeway->anything)
        return narrower.floats > 0 || narrower.integers > 0;
    leeway->unsure = ARENA_ARRAY(narrower.arena, bool, tensor_count(&leeway->in_floats.tensor));
    Narrower saturating = narrower;
    saturating.saturates = true;
    if (narrower.floats > 0)
        try_variant(saturating, slice, run, leeway);
    for (int stand_in = STAND_IN_NONE + 1;
         stand_in < STAND_IN_COUNT && narrower.integers > 0 && !leeway->anything; stand_in++) {
        narrower.stand_in = (StandIn)stand_in;
        try_variant(narrower, slice, run, leeway);
    }
    return narrower.floats > 0 || narrower.integers > 0;
}

static bool is_saturation(const Expected *in_floats, const Tensor *got, int64_t at) {
    double value = tensor_float(got, at), own = tensor_float(&in_floats->tensor, at);
    const Bound *bound = in_floats->bounds ? &in_floats->bounds[at] : &(Bound){own, own};
    return (value == FLT_MAX && bound->high > FLT_MAX) ||
           (value == -FLT_MAX && bound->low < -FLT_MAX);
}

static bool explains(const Leeway *leeway, const Tensor *got, int64_t at) {
    return leeway->anything || leeway->unsure[at] || compare_accepts(&leeway->in_floats, got, at) ||
           (got->dtype == DTYPE_FLOAT64 && is_saturation(&leeway->in_floats, got, at));
}

// In the expected dtype, which `got` has unless it is float32 for float64.
static Tensor forgiven(Arena *arena, const Leeway *leeway, const Expected *expected,
                       const Tensor *got) {
    if (!shape_equal(&got->shape, &expected->tensor.shape))
        return leeway->anything && leeway->sizes_may_change ? expected->tensor : *got;
    Tensor tensor = tensor_copy(arena, &expected->tensor);
    for (int64_t at = 0; at < tensor_count(got); at++) {
        if (!compare_accepts(expected, got, at) && explains(leeway, got, at))
            continue;
        if (dtype_is_float(got->dtype))
            tensor_set_float(&tensor, at, tensor_float(got, at));
        else
            tensor_set_int(&tensor, at, tensor_int(got, at));
    }
    return tensor;
}

static bool is_right(const Expected *expected, const Tensor *got) {
    bool right =
        got->dtype == expected->tensor.dtype && shape_equal(&got->shape, &expected->tensor.shape);
    for (int64_t at = 0; right && at < tensor_count(got); at++)
        right = compare_accepts(expected, got, at);
    return right;
}

static Tensor forgive_tensor(Arena *arena, const Case *single, bool in_input, int position,
                             const Expected *expected, const Tensor *got) {
    const Tensor *wanted = &expected->tensor;
    bool narrowed_dtype = wanted->dtype == DTYPE_FLOAT64 && got->dtype == DTYPE_FLOAT32;
    if (!got->data || is_right(expected, got) || (got->dtype != wanted->dtype && !narrowed_dtype))
        return *got;
    Arena scratch = {0};
    Slice slice = slice_for(&scratch, &single->program, single->runs, in_input, position);
    Leeway leeway;
    Narrower narrower = narrower_for(&scratch, single);
    narrower.estimates = expected->estimated;
    bool has_leeway = find_leeway(narrower, &slice, single->runs, &leeway);
    Tensor tensor = has_leeway ? forgiven(arena, &leeway, expected, got) : *got;
    arena_free(&scratch);
    return tensor;
}

RunResult forgive_narrowing(Arena *arena, const Case *subject, const Expectation *expectation,
                            int run, const RunResult *result) {
    const Program *program = &subject->program;
    if (result->output_count != program->output_count)
        return *result;
    const Case single = aliases_inlined(arena, &(Case){*program, 1, &subject->runs[run]}, 0);
    const InlinedPlace *places = aliases_inlined_places(arena, program, &subject->runs[run]);
    const RunExpectation *expected = &expectation->runs[run];
    RunResult rest = {program->output_count, ARENA_ARRAY(arena, Tensor, program->output_count),
                      ARENA_ARRAY(arena, Tensor, program->input_count)};
    for (int i = 0; i < program->output_count; i++)
        rest.outputs[i] =
            forgive_tensor(arena, &single, false, i, &expected->outputs[i], &result->outputs[i]);
    for (int i = 0; i < program->input_count; i++)
        rest.inputs_after[i] =
            forgive_tensor(arena, &single, places[i].in_input, places[i].position,
                           &expected->inputs_after[i], &result->inputs_after[i]);
    return rest;
}
