#include "generators/reduce/measure.h"

#include <math.h>

#include "corpus/case/aliases.h"
#include "oracles/survey.h"

const DType DTYPES_BY_COST[DTYPE_COUNT] = {
    DTYPE_FLOAT32, DTYPE_INT64, DTYPE_BOOL,  DTYPE_INT32,   DTYPE_FLOAT64,
    DTYPE_UINT8,   DTYPE_INT8,  DTYPE_INT16, DTYPE_FLOAT16, DTYPE_BFLOAT16,
};

// The operators that others are rewritten to, the plainest first.
static const OpId OPS_BY_COST[] = {
    OP_CLONE,  OP_GETITEM, OP_SETITEM,     OP_ADD,          OP_TO,        OP_GT,      OP_SUM,
    OP_ZEROS,  OP_RESHAPE, OP_CAT,         OP_TRIL,         OP_TRANSPOSE, OP_MAXIMUM, OP_AMAX,
    OP_ARGMAX, OP_ANY,     OP_BITWISE_AND, OP_FLOOR_DIVIDE, OP_SIZE,      OP_SORT,
};

enum {
    LARGE = 1 << 20, // above it, only the order of magnitude counts
    FRACTION_COST = 8 * LARGE,
    SPECIAL_COST = 16 * LARGE,
    EMPTY_AXIS_COST = 1 << 30,
};

static int dtype_cost(DType dtype) {
    int cost = 0;
    while (DTYPES_BY_COST[cost] != dtype)
        cost++;
    return cost;
}

static int64_t operator_cost(const Program *program, const Site *site) {
    int place = 0;
    while (place < COUNT_OF(OPS_BY_COST) && OPS_BY_COST[place] != site->expr->op)
        place++;
    bool stands_alone = site_is_statement(program, site) &&
                        program->statements[site->statement].variable == NO_VARIABLE;
    place += op_is_composite(site->expr->op);
    return 3 * place + (site->expr->in_place ? 2 - stands_alone : 0);
}

Spelling canonical_spelling(const Expr *call, bool is_statement) {
    const Expr *const *arguments = call->children;
    if (call->type != TYPE_TENSOR ||
        (call->spelling == SPELL_SYMBOL && op_is_composite(call->op)) || call->op == OP_GETITEM ||
        call->op == OP_SETITEM)
        return call->op == OP_SIZE ? SPELL_SYMBOL : call->spelling;
    if (expr_updates_index(call))
        return SPELL_SYMBOL;
    bool has_keyword = call->count > 2 && arguments[2];
    bool has_tensor = call->count > 1 && arguments[1] && arguments[1]->type == TYPE_TENSOR;
    bool on_tensor =
        arguments[op_self(call->op)] && arguments[op_self(call->op)]->type == TYPE_TENSOR;
    bool updates_name = is_statement && op_has_update_symbol(call->op) && arguments[0] &&
                        arguments[0]->kind == EXPR_VARIABLE;
    if (OP_SYMBOLS[call->op].symbol && !has_keyword && (on_tensor || has_tensor) &&
        (!call->in_place || updates_name))
        return SPELL_SYMBOL;
    if (op_takes_spelling(call->op, SPELL_METHOD, call->in_place) && on_tensor &&
        call->op != OP_WHERE)
        return SPELL_METHOD;
    for (int spelling = 0; spelling < SPELLING_COUNT; spelling++)
        if (spelling != SPELL_METHOD &&
            op_takes_spelling(call->op, (Spelling)spelling, call->in_place))
            return (Spelling)spelling;
    return call->spelling;
}

bool kind_prefers_one(ParamKind kind) {
    return kind == PARAM_OPERAND || kind == PARAM_SCALAR || kind == PARAM_SIZES ||
           kind == PARAM_DATA;
}

// 0, 1, -1, 2, -2... or, with `one_first`, 1, 0, -1, 2, -2...
static int64_t number_cost(double value, bool one_first) {
    if (float_is_special(value))
        return SPECIAL_COST + !isnan(value) + (value < 0);
    if (value != floor(value))
        return FRACTION_COST + (fabs(value) != 0.5) + (value < 0);
    if (one_first && (value == 0 || value == 1))
        value = 1 - value;
    double size = fabs(value) > LARGE ? LARGE + logb(value) : fabs(value);
    return 2 * (int64_t)size + (value < 0);
}

static int64_t literal_cost(const Site *site) {
    const Expr *literal = site->expr;
    if (!type_is_scalar(literal->type))
        return 1;
    double value = literal->type == TYPE_FLOAT ? literal->real : (double)literal->integer;
    return 2 + 2 * number_cost(value, kind_prefers_one(site->kind)) + (literal->type != TYPE_INT);
}

static void measure_site(int64_t *costs, const Program *program, const Site *site) {
    const Expr *expr = site->expr;
    costs[COST_NODES]++;
    costs[COST_TENSOR_READS] += expr->kind == EXPR_VARIABLE && expr->type == TYPE_TENSOR;
    if (expr->kind == EXPR_LITERAL) {
        costs[COST_LITERALS] += literal_cost(site);
        costs[COST_DTYPES] += expr->type == TYPE_DTYPE ? dtype_cost(expr->dtype) : 0;
    } else if (expr->kind == EXPR_CALL) {
        costs[expr->type == TYPE_TENSOR ? COST_OPERATORS : COST_SCALAR_CALLS]++;
        costs[COST_COMPOSITES] += op_can_be_inlined(expr->op);
        costs[COST_OPERATOR_KINDS] += operator_cost(program, site);
        costs[COST_SPELLINGS] +=
            expr->spelling != canonical_spelling(expr, site_is_statement(program, site));
    }
}

static void measure_declaration(int64_t *costs, const Input *input) {
    costs[COST_RANKS] += input->rank ? 2 * input->rank : 3;
    costs[COST_DTYPES] += dtype_cost(input->dtype);
    costs[COST_STORAGE] += input->constant + (input->layout ? 1 + input->layout->offset : 0);
    for (int axis = 0; axis < input->rank; axis++) {
        costs[COST_DYNAMIC_SIZES] += input->dims[axis].name != NULL;
        if (input->layout)
            costs[COST_STORAGE] += (input->layout->order[axis] != axis) +
                                   number_cost((double)input->layout->steps[axis] - 1, false);
    }
}

static void measure_tensor(int64_t *costs, const Tensor *tensor) {
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        int64_t size = tensor->shape.dims[axis];
        costs[COST_SIZES] += size && size < EMPTY_AXIS_COST ? size : EMPTY_AXIS_COST;
    }
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
        costs[COST_DATA] += !dtype_is_float(tensor->dtype) && element_is_special(tensor, at)
                                ? SPECIAL_COST
                                : number_cost(element_value(tensor, at), true);
}

Measure measure_case(const Case *subject, const Sites *sites) {
    const Program *program = &subject->program;
    Measure measure = {{
        [COST_RUNS] = subject->run_count,
        [COST_OUTPUTS] = program->output_count,
        [COST_STATEMENTS] = program->statement_count,
        [COST_INPUTS] = program->input_count,
    }};
    for (int i = 0; i < sites->count; i++)
        measure_site(measure.costs, program, &sites->all[i]);
    for (int input = 0; input < program->input_count; input++) {
        measure_declaration(measure.costs, &program->inputs[input]);
        for (int run = 0; run < subject->run_count; run++) {
            measure_tensor(measure.costs, &subject->runs[run].inputs[input]);
            measure.costs[COST_STORAGE] += run_alias(&subject->runs[run], input).kind;
        }
    }
    return measure;
}

bool measure_less(const Measure *a, const Measure *b) {
    for (int i = 0; i < COST_COUNT; i++)
        if (a->costs[i] != b->costs[i])
            return a->costs[i] < b->costs[i];
    return false;
}
