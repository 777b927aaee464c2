#include "tests/support/conformance.h"

#include <ctype.h>

static bool takes_tensor(OpId op) {
    return OPS[op].group != GROUP_CREATE || OPS[op].params[0].kind == PARAM_TENSOR;
}

static bool can_meet_rank_zero(OpId op) {
    return op != OP_ARANGE && op != OP_EYE && op != OP_NARROW && op != OP_SLICE_SCATTER &&
           op != OP_TRIL && op != OP_TRIU && op != OP_CAT && op != OP_DIAGONAL;
}

// PyTorch refuses bool to these.
static bool refuses_bool(OpId op) {
    static const OpId REFUSING[] = {OP_ARANGE,
                                    OP_SUB,
                                    OP_NEG,
                                    OP_ABS,
                                    OP_FLOOR,
                                    OP_CEIL,
                                    OP_TRUNC,
                                    OP_ROUND,
                                    OP_RELU,
                                    OP_ARGMAX,
                                    OP_ARGMIN,
                                    OP_MATMUL,
                                    OP_BITWISE_LEFT_SHIFT,
                                    OP_BITWISE_RIGHT_SHIFT};
    for (int i = 0; i < COUNT_OF(REFUSING); i++)
        if (REFUSING[i] == op)
            return true;
    return false;
}

// Its body is made of primitives, which meet every edge. What is its own is how it is called, and
// how it works out its sizes.
static bool applies_to_composite(OpId op, int column) {
    int weight = OPS[op].recipe.weight;
    return column == COLUMN_PLAIN ? weight > 0 : column == EDGE_DYNAMIC && weight > 1;
}

bool conformance_applies(OpId op, int column) {
    // The included compiler does not take as_strided. Its cases are in tests/targets/pytorch-only.
    if (OPS[op].group == GROUP_SCALAR || op == OP_AS_STRIDED || op == OP_AS_STRIDED_SCATTER)
        return false;
    if (op_is_composite(op))
        return applies_to_composite(op, column);
    switch (column) {
    case EDGE_RANK0:
        return can_meet_rank_zero(op);
    case EDGE_BOOL:
        return !refuses_bool(op);
    case EDGE_DYNAMIC:
        return op != OP_TENSOR;
    case EDGE_STRIDED:
        return takes_tensor(op);
    case EDGE_SPECIAL:
        return takes_tensor(op) || op == OP_FULL || op == OP_TENSOR;
    case EDGE_MASK:
        return op == OP_GETITEM || op == OP_SETITEM || op == OP_INDEX_PUT;
    case EDGE_WRITE:
        return OPS[op].forms & FORM_IN_PLACE;
    default:
        return true;
    }
}

// Where rows share a name, the later ones get a longer one.
static const char *row_name(Arena *arena, OpId op) {
    int number = 1;
    for (int row = op_named(OPS[op].name, strlen(OPS[op].name)); row != (int)op;
         row = OPS[row].next_overload)
        number += OPS[row].group != GROUP_SCALAR;
    if (op == OP_VIEW_DTYPE)
        return "view_dtype";
    // Some file systems do not tell `Tensor` from `tensor`.
    const char *kind = isupper(*OPS[op].name) ? "-upper" : "";
    return number == 1 ? arena_printf(arena, "%s%s", OPS[op].name, kind)
                       : arena_printf(arena, "%s%s-%d", OPS[op].name, kind, number);
}

const char *conformance_name(Arena *arena, OpId op, int column) {
    return arena_printf(arena, "%s.%s.json.gz", row_name(arena, op),
                        column == COLUMN_PLAIN ? "plain" : EDGE_NAMES[column]);
}

bool conformance_fills(const Survey *survey, OpId op, int column) {
    bool alone =
        survey->use_count == 1 || (survey->use_count > 1 && OPS[op].returns != RETURNS_TENSOR);
    for (int i = 0; i < survey->use_count; i++)
        alone &= survey->uses[i].op == op;
    return alone && (column == COLUMN_PLAIN || survey->edges >> column & 1);
}
