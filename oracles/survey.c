#include "oracles/survey.h"

#include <math.h>

#include "oracles/estimate.h"
#include "oracles/interpreter/selection.h"

const char *const EDGE_NAMES[EDGE_COUNT] = {"empty",   "rank0",   "bool", "dynamic",
                                            "strided", "special", "mask", "write"};

// Every run makes the same calls in the same order, so a call is known by its place in that order.
typedef struct {
    Arena *arena;
    Survey survey;
    int shapes_count;
    uint64_t *shapes; // per use: a hash of all its shapes in the first run that reached it
    int next;
} Surveyor;

typedef struct {
    Arena *arena;
    unsigned edges;
    uint64_t shapes;
    bool takes_scalar, empties;
} Sighting;

static void mark(Sighting *sighting, Edge edge, bool holds) {
    sighting->edges |= (unsigned)holds << edge;
}

bool float_is_special(double value) {
    return !isfinite(value) || (value == 0 && signbit(value));
}

bool element_is_special(const Tensor *tensor, int64_t at) {
    if (dtype_is_float(tensor->dtype))
        return float_is_special(tensor_float(tensor, at));
    const DTypeInfo *info = &DTYPES[tensor->dtype];
    int64_t value = tensor_int(tensor, at);
    return info->min < 0 && (value == info->min || value == info->max);
}

static bool holds_special(const Tensor *tensor) {
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
        if (element_is_special(tensor, at))
            return true;
    return false;
}

static void see_shape(Sighting *sighting, const Shape *shape) {
    mark(sighting, EDGE_EMPTY, shape_count(shape) == 0);
    sighting->shapes =
        sighting->shapes * 31 + text_hash(shape->dims, sizeof(int64_t) * (size_t)shape->rank);
}

static void see_tensor(Sighting *sighting, const View *view) {
    see_shape(sighting, &view->shape);
    mark(sighting, EDGE_RANK0, view->shape.rank == 0);
    mark(sighting, EDGE_BOOL, view->dtype == DTYPE_BOOL);
    Tensor contents = view_snapshot(sighting->arena, view);
    mark(sighting, EDGE_SPECIAL, holds_special(&contents));
}

static void see_operand(Sighting *sighting, Value value, bool in_index) {
    for (int i = 0; value.type == TYPE_LIST && i < value.count; i++)
        see_operand(sighting, value.items[i], in_index);
    if (value.type != TYPE_TENSOR)
        return;
    const View *view = value.view;
    see_tensor(sighting, view);
    mark(sighting, EDGE_STRIDED,
         view_count(view) > 0 && (view->offset || !view_is_contiguous(view)));
    mark(sighting, EDGE_MASK, in_index && is_mask(view));
}

static Sighting see_call(const Call *call, const View *result) {
    const Expr *expr = call->expr;
    Sighting sighting = {call->machine->arena};
    for (int i = 0; i < expr->count; i++)
        see_operand(&sighting, call->args[i],
                    OPS[expr->op].params[i].kind == PARAM_INDEX ||
                        OPS[expr->op].params[i].kind == PARAM_INDICES ||
                        (expr->op == OP_INDEX_PUT && i == 1));
    for (int i = 0; i < expr->count; i++)
        sighting.takes_scalar |=
            OPS[expr->op].params[i].kind == PARAM_OPERAND && type_is_scalar(call->args[i].type);
    unsigned of_operands = sighting.edges;
    see_tensor(&sighting, result);
    if (call->selection)
        see_shape(&sighting, call->selection);
    sighting.empties = (sighting.edges & ~of_operands) >> EDGE_EMPTY & 1;
    mark(&sighting, EDGE_WRITE, expr->in_place);
    return sighting;
}

static void watch_call(void *context, const Call *call, Value result) {
    Surveyor *surveyor = context;
    Survey *survey = &surveyor->survey;
    if (result.type == TYPE_LIST && result.count)
        result = result.items[0];
    if (result.type != TYPE_TENSOR || OPS[call->expr->op].group == GROUP_SCALAR)
        return;
    Sighting sighting = see_call(call, result.view);
    int place = surveyor->next++;
    if (place == survey->use_count) {
        ARENA_PUSH(surveyor->arena, survey->uses, survey->use_count,
                   (Use){call->expr->op, result.view->dtype, .rank = result.view->shape.rank,
                         sighting.takes_scalar});
        ARENA_PUSH(surveyor->arena, surveyor->shapes, surveyor->shapes_count, sighting.shapes);
    }
    mark(&sighting, EDGE_DYNAMIC, sighting.shapes != surveyor->shapes[place]);
    survey->uses[place].edges |= sighting.edges;
    survey->uses[place].empties |= sighting.empties;
    survey->edges |= sighting.edges;
}

// To see a call twice changes nothing.
static bool watch_run(Surveyor *surveyor, Arena *scratch, const Program *program, const Run *run,
                      RunExpectation *expected) {
    const Evaluation fresh = {{scratch, .watch = watch_call, .watch_context = surveyor}};
    Evaluation evaluation = fresh;
    surveyor->next = 0;
    Status status = evaluation_run(&evaluation, program, run, expected);
    if (status != STATUS_UNDEFINED)
        return status == STATUS_OK;
    evaluation = fresh;
    surveyor->next = 0;
    return estimate_values(&evaluation, program, run, expected) == STATUS_OK;
}

Survey survey_case(Arena *arena, const Case *subject) {
    const Program *program = &subject->program;
    Surveyor surveyor = {arena, {.only_empty_outputs = true}};
    Survey *survey = &surveyor.survey;
    for (int i = 0; i < program->input_count; i++)
        survey->bool_boundary |= program->inputs[i].dtype == DTYPE_BOOL;
    Arena scratch = {0};
    for (int run = 0; run < subject->run_count; run++) {
        arena_reset(&scratch);
        // A call is seen after it has run, when it may have overwritten them.
        for (int i = 0; i < program->input_count; i++) {
            survey->special_inputs |= holds_special(&subject->runs[run].inputs[i]);
            survey->edges |= (unsigned)survey->special_inputs << EDGE_SPECIAL;
        }
        RunExpectation expected;
        if (!watch_run(&surveyor, &scratch, program, &subject->runs[run], &expected))
            continue;
        for (int i = 0; i < program->output_count; i++) {
            survey->bool_boundary |= expected.outputs[i].tensor.dtype == DTYPE_BOOL;
            survey->only_empty_outputs &= tensor_count(&expected.outputs[i].tensor) == 0;
        }
    }
    arena_free(&scratch);
    return *survey;
}
