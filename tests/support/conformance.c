#include "tests/support/conformance.h"

static bool takes_tensor(OpId op) {
    return OPS[op].group != GROUP_CREATE || OPS[op].params[0].kind == PARAM_TENSOR;
}

static bool can_meet_rank_zero(OpId op) {
    return op != OP_ARANGE && op != OP_EYE && op != OP_NARROW && op != OP_SLICE_SCATTER &&
           op != OP_TRIL && op != OP_TRIU && op != OP_CAT && op != OP_DIAGONAL;
}

// PyTorch refuses bool to these.
static bool refuses_bool(OpId op) {
    static const OpId REFUSING[] = {OP_ARANGE, OP_SUB,   OP_NEG,  OP_ABS,    OP_FLOOR,  OP_CEIL,
                                    OP_TRUNC,  OP_ROUND, OP_RELU, OP_ARGMAX, OP_ARGMIN, OP_MATMUL};
    for (int i = 0; i < COUNT_OF(REFUSING); i++)
        if (REFUSING[i] == op)
            return true;
    return false;
}

bool conformance_applies(OpId op, int column) {
    if (OPS[op].group == GROUP_SCALAR)
        return false;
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

// Where two rows share a name, the second gets a longer one.
static const char *row_name(OpId op) {
    return op == OP_VIEW_DTYPE ? "view_dtype"

                               : OPS[op].name;
}

const char *conformance_name(Arena *arena, OpId op, int column) {
    return arena_printf(arena, "%s.%s.json.gz", row_name(op),
                        column == COLUMN_PLAIN ? "plain" : EDGE_NAMES[column]);
}

bool conformance_fills(const Survey *survey, OpId op, int column) {
    return survey->use_count == 1 && survey->uses[0].op == op &&
           (column == COLUMN_PLAIN || survey->edges >> column & 1);
}
