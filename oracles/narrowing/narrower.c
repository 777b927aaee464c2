#include "oracles/narrowing/narrower.h"

#include <float.h>
#include <math.h>

#include "oracles/reference.h"

static const WideCall *find_wide_call(const Narrower *narrower, const Expr *call) {
    for (int i = 0; i < narrower->wide_call_count; i++)
        if (narrower->wide_calls[i].call == call)
            return &narrower->wide_calls[i];
    return NULL;
}

static void note_wide_call(void *context, const Observation *observation) {
    Narrower *narrower = context;
    if (!dtype_holds(DTYPE_INT32, observation->integer) &&
        !find_wide_call(narrower, observation->call))
        ARENA_PUSH(narrower->arena, narrower->wide_calls, narrower->wide_call_count,
                   (WideCall){observation->call, observation->integer});
}

Narrower narrower_for(Arena *arena, const Case *subject) {
    Narrower narrower = {arena};
    Arena scratch = {0};
    reference_observe(&scratch, subject, note_wide_call, &narrower);
    arena_free(&scratch);
    return narrower;
}

static int64_t narrow_integer(Narrower *narrower, int64_t integer) {
    if (dtype_holds(DTYPE_INT32, integer))
        return integer;
    narrower->integers++;
    switch (narrower->stand_in) {
    case STAND_IN_NONE:
        return integer;
    case STAND_IN_NEAREST:
        return integer > 0 ? INT32_MAX : INT32_MIN;
    case STAND_IN_WRAPPED:
        return (int32_t)integer;
    case STAND_IN_MOST:
        return INT32_MAX;
    case STAND_IN_LEAST:
        return INT32_MIN;
    case STAND_IN_ZERO:
        return 0;
    case STAND_IN_SCATTERED:
        return (int32_t)text_hash(&narrower->integers, sizeof narrower->integers);
    }
    bug("stand-in %d is not in the list", narrower->stand_in);
}

void narrow_integers(Narrower *narrower, void *int64_data, int64_t count) {
    for (int64_t at = 0; at < count; at++)
        dtype_store_int(DTYPE_INT64, int64_data, at,
                        narrow_integer(narrower, dtype_load_int(DTYPE_INT64, int64_data, at)));
}

static double narrow_float(const Narrower *narrower, double value) {
    return narrower->saturates && fabs(value) > FLT_MAX ? copysign(FLT_MAX, value) : value;
}

Tensor narrow_values(Narrower *narrower, const Tensor *tensor) {
    int64_t count = tensor_count(tensor);
    Tensor copy = tensor_copy(narrower->arena, tensor);
    if (tensor->dtype == DTYPE_INT64)
        narrow_integers(narrower, copy.data, count);
    for (int64_t at = 0; tensor->dtype == DTYPE_FLOAT64 && at < count; at++)
        tensor_set_float(&copy, at, narrow_float(narrower, tensor_float(tensor, at)));
    return copy;
}

Tensor narrow_tensor(Narrower *narrower, const Tensor *tensor) {
    Tensor wide = narrow_values(narrower, tensor);
    if (wide.dtype != DTYPE_FLOAT64)
        return wide;
    narrower->floats++;
    Tensor rounded = tensor_new(narrower->arena, DTYPE_FLOAT32, &wide.shape);
    for (int64_t at = 0, count = tensor_count(&wide); at < count; at++)
        tensor_set_float(&rounded, at, tensor_float(&wide, at));
    return rounded;
}

static const Expr *narrow_literal(Narrower *narrower, const Expr *literal) {
    if (literal->type == TYPE_INT)
        return expr_int(narrower->arena, narrow_integer(narrower, literal->integer));
    if (literal->type == TYPE_FLOAT)
        return expr_float(narrower->arena, narrow_float(narrower, literal->real));
    if (literal->type != TYPE_DTYPE || literal->dtype != DTYPE_FLOAT64)
        return literal;
    narrower->floats++;
    return expr_dtype(narrower->arena, DTYPE_FLOAT32);
}

// A dtype may also be given by a variable.
static bool may_name(const Expr *call, OpId op, DType dtype) {
    return expr_is_call(call, op) &&
           (call->children[1]->kind != EXPR_LITERAL || call->children[1]->dtype == dtype);
}

static const Expr *copying_cast(Arena *arena, const Expr *tensor, const Expr *dtype) {
    return expr_call(arena, OP_TO, SPELL_METHOD, false,
                     ARGUMENTS(tensor, dtype, expr_bool(arena, true)));
}

// A cast between float32 and float64 made a copy, which a later write may rely on. `call` has the
// narrowed arguments of `original`.
static const Expr *narrow_cast(Narrower *narrower, const Expr *original, const Expr *call) {
    Arena *arena = narrower->arena;
    narrower->floats += expr_is_call(call, OP_DOUBLE);
    if (expr_is_call(call, OP_DOUBLE) || expr_is_call(call, OP_FLOAT))
        return copying_cast(arena, call->children[0], expr_dtype(arena, DTYPE_FLOAT32));
    bool views_64_bits = may_name(original, OP_VIEW_DTYPE, DTYPE_FLOAT64) ||
                         may_name(original, OP_VIEW_DTYPE, DTYPE_INT64);
    if (may_name(call, OP_TO, DTYPE_FLOAT32) || (views_64_bits && narrower->converts_bits))
        return copying_cast(arena, call->children[0], call->children[1]);
    return call;
}

// A slice's bounds are clamped, not stored: `x[:2 ** 62]` needs no 64 bits.
static const Expr *narrow_expr(Narrower *narrower, const Expr *expr, bool is_bound) {
    if (!expr || expr->kind == EXPR_VARIABLE)
        return expr;
    if (expr->kind == EXPR_LITERAL)
        return is_bound ? expr : narrow_literal(narrower, expr);
    const WideCall *wide = is_bound ? NULL : find_wide_call(narrower, expr);
    if (wide && narrower->stand_in != STAND_IN_NONE)
        return expr_int(narrower->arena, narrow_integer(narrower, wide->result));
    narrower->integers += wide != NULL;
    bool holds_bounds = expr->kind == EXPR_SLICE || (is_bound && expr->type != TYPE_TENSOR);
    const Expr **children = ARENA_ARRAY(narrower->arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        children[i] = narrow_expr(narrower, expr->children[i], holds_bounds);
    return narrow_cast(narrower, expr, expr_with_children(narrower->arena, expr, children));
}

Program narrow_program(Narrower *narrower, const Program *program) {
    Program narrow = *program;
    narrow.statements = ARENA_ARRAY(narrower->arena, Statement, program->statement_count);
    narrow.outputs = ARENA_ARRAY(narrower->arena, const Expr *, program->output_count);
    for (int i = 0; i < program->statement_count; i++)
        narrow.statements[i] =
            (Statement){program->statements[i].variable,
                        narrow_expr(narrower, program->statements[i].value, false)};
    for (int i = 0; i < program->output_count; i++)
        narrow.outputs[i] = narrow_expr(narrower, program->outputs[i], false);
    return narrow;
}
