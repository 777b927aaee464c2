#include "generators/mutate/near_miss.h"

#include "generators/generate/step.h"
#include "generators/mutate/edits.h"
#include "generators/mutate/near_calls.h"
#include "generators/mutate/near_operands.h"
#include "generators/mutate/siblings.h"
#include "generators/reduce/draft.h"

typedef struct {
    const char *name;
    int weight;
    ArgumentTest *suits; // with `change`, for a change in a call
    ArgumentChange *change;
    int everywhere; // how often, in percent, the other calls of that operator change alike
    void (*edit)(Builder *, void *); // for a change in the inputs
} MissKind;

static const MissKind KINDS[MISS_COUNT] = {
    [MISS_NONE] = {"none"},
    [MISS_AXIS] = {"axis", 20, is_axis, change_axis, 30},
    [MISS_KEEPDIM] = {"keepdim", 10, is_keepdim, change_option, 50},
    [MISS_NUMBER] = {"number", 14, is_number, change_number, 10},
    [MISS_INTEGER] = {"integer", 8, holds_integer, change_integer, 20},
    [MISS_SCALAR] = {"scalar or tensor", 6, is_scalar_or_tensor, change_scalar_or_tensor},
    [MISS_ORDER] = {"order", 8, has_rival, change_order},
    [MISS_DTYPE_ARGUMENT] = {"dtype argument", 5, is_dtype_argument, change_dtype_argument},
    [MISS_CAST] = {"cast", 4, is_read_tensor, change_by_cast},
    [MISS_TRANSPOSED] = {"transposed", 5, is_read_tensor, change_by_transposing},
    [MISS_SIBLING] = {"sibling", 9, has_sibling, change_to_sibling, 25},
    [MISS_OPTION] = {"option", 9, is_option, change_option, 15},
    [MISS_WRITE] = {"write", 6, is_read_tensor, change_by_writing},
    [MISS_NO_OP] = {"no-op", 6, is_read_tensor, change_by_no_op},
    [MISS_OMITTED] = {"omitted call", 3, may_be_omitted, change_by_omitting},
    [MISS_SECOND_USER] = {"second user", 7},
    [MISS_DTYPE] = {"dtype", 7, .edit = edit_input_dtype},
    [MISS_BROADCAST] = {"broadcast", 8, .edit = edit_broadcast},
    [MISS_LAYOUT] = {"layout", 4, .edit = edit_layout},
    [MISS_CONSTNESS] = {"constant or argument", 3, .edit = edit_constness},
    [MISS_UNIFORM] = {"uniform constant", 4, .edit = edit_uniform},
    [MISS_SAME_TENSOR] = {"same tensor", 4, .edit = edit_same_tensor},
    [MISS_MASK] = {"mask", 4, .edit = edit_mask},
    [MISS_VALUES] = {"values", 3, .edit = edit_data},
    [MISS_DYNAMIC] = {"dynamic size", 5, .edit = edit_dynamic_size},
    [MISS_EMPTY] = {"empty", 4, .edit = edit_empty_size},
    [MISS_SIZE] = {"size", 4, .edit = edit_size},
};

Miss miss_draw(Random *random) {
    int weights[MISS_COUNT];
    for (int miss = 0; miss < MISS_COUNT; miss++)
        weights[miss] = KINDS[miss].weight;
    return (Miss)random_weighted(random, weights, MISS_COUNT);
}

const char *miss_name(Miss miss) {
    return KINDS[miss].name;
}

bool miss_needs_equal_sizes(Miss miss) {
    return miss == MISS_AXIS || miss == MISS_KEEPDIM || miss == MISS_ORDER ||
           miss == MISS_TRANSPOSED || miss == MISS_BROADCAST || miss == MISS_SAME_TENSOR;
}

typedef struct {
    int statement, slot;
} Place;

// Of an unpacking, only the first statement makes the call.
static bool suits(const MissKind *kind, const Program *program, Place place) {
    const Expr *value = program->statements[place.statement].value;
    return value->kind == EXPR_CALL && OPS[value->op].group != GROUP_SCALAR &&
           OPS[value->op].group != GROUP_GRADIENT &&
           (value->type == TYPE_TENSOR || value->type == TYPE_LIST) && place.slot < value->count &&
           !expr_updates_index(value) &&
           !(place.statement > 0 &&
             expr_unpacks_after(program->statements[place.statement - 1].value, value)) &&
           kind->suits(value, place.slot);
}

static Place draw_place(Graft *graft, const MissKind *kind) {
    Place chosen = {-1};
    int seen = 0;
    for (Place place = {0}; place.statement < graft->program.statement_count; place.statement++)
        for (place.slot = 0; place.slot < MAX_PARAMS; place.slot++)
            if (suits(kind, &graft->program, place) && below(graft->builder, ++seen) == 0)
                chosen = place;
    builder_require(graft->builder, seen > 0);
    return chosen;
}

// Each change draws the same numbers, so that two means both lose the same axis.
static const Expr *changed(Builder *builder, const MissKind *kind, const Expr *value, int slot,
                           Random draws) {
    *builder->random = draws;
    const Expr *result = kind->change(builder, value, slot);
    builder_require(builder, kind == &KINDS[MISS_WRITE] || !expr_equal(result, value));
    return result;
}

static void carry_with_change(Graft *graft, const MissKind *kind) {
    Builder *builder = graft->builder;
    const Program *program = &graft->program;
    Place place = draw_place(graft, kind);
    OpId op = program->statements[place.statement].value->op;
    bool everywhere = chance(builder, kind->everywhere);
    Random draws = random_seeded(random_next(builder->random), 0);
    for (int i = 0; i < program->statement_count; i++) {
        const Expr *value = graft_value(graft, i);
        if (!value)
            continue;
        if (i == place.statement ||
            (everywhere && expr_is_call(value, op) && suits(kind, program, (Place){i, place.slot})))
            value = changed(builder, kind, value, place.slot, draws);
        graft_carry(graft, i, value);
    }
}

static void carry_unchanged(Graft *graft) {
    for (int i = 0; i < graft->program.statement_count; i++) {
        const Expr *value = graft_value(graft, i);
        if (value)
            graft_carry(graft, i, value);
    }
}

// An intermediate value is returned too, or read by one more operator.
static void add_second_user(Builder *builder, VariableSet made) {
    int weights[MAX_VARIABLES] = {0};
    FOR_EACH_VARIABLE (variable, made & ~builder->progress.inputs & ~builder->progress.pending)
        weights[variable] = 1;
    int variable = random_weighted(builder->random, weights, MAX_VARIABLES);
    builder_require(builder, variable >= 0);
    if (chance(builder, 50) || !step_add_on(builder, builder->variables[variable]))
        builder->progress.pending |= variable_bit(variable);
}

// What follows the change is drawn as it would have been.
static void edit_inputs(Graft *graft, const MissKind *kind) {
    int special = graft->builder->swarm.special;
    kind->edit(graft->builder, graft);
    graft->builder->swarm.special = special;
}

void near_miss_graft(Graft *graft, Miss miss) {
    Builder *builder = graft->builder;
    const MissKind *kind = &KINDS[miss];
    VariableSet before = builder->progress.tensors;
    int first = builder->progress.statement_count;
    if (kind->edit)
        edit_inputs(graft, kind);
    if (kind->change)
        carry_with_change(graft, kind);
    else
        carry_unchanged(graft);
    builder->progress.has_near_miss |= kind->change != NULL;
    graft_spare_unused(graft);
    if (miss == MISS_SECOND_USER)
        add_second_user(builder, builder->progress.tensors & ~before);
    builder_note_features(builder, first);
}
