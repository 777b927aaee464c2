// Builds the operator table: the rows of ops.def, then one for each composite.
#include <string.h>

#include "corpus/case/name_table.h"
#include "corpus/case/ops.h"
#include "corpus/library/entries.h"

// clang-format off
#define ARG(kind, name) {name, PARAM_##kind}
#define OPT(kind, name) {name, PARAM_##kind, .optional = true}
#define KEY(kind, name) {name, PARAM_##kind, .optional = true, .keyword_only = true}
#define ONE_OR_MORE(kind, name, is_optional) {name, PARAM_##kind, is_optional, .takes_bare = true}
#define CHOICE(name, ...) {name, PARAM_WORD, true, true, .choices = (const char *const[]){__VA_ARGS__, NULL}}
#define ONE_OF(name, ...) {name, PARAM_WORD, .choices = (const char *const[]){__VA_ARGS__, NULL}}
// clang-format on

#define INPUT ARG(TENSOR, "input")
#define OTHER ARG(OPERAND, "other")
#define OPERANDS ARG(OPERAND, "input"), OTHER
#define DIM ARG(CONSTANT, "dim")
#define DIMS ONE_OR_MORE(DIMS, "dim", true)
#define KEEPDIM OPT(FLAG, "keepdim")
#define DTYPE KEY(DTYPE, "dtype")
#define STRIDES ARG(SIZES, "size"), ARG(SIZES, "stride"), OPT(INT, "storage_offset")
#define ORDER OPT(CONSTANT, "dim"), OPT(FLAG, "descending"), KEY(FLAG, "stable")

enum {
    FUNCTION = FORM_FUNCTION,
    METHOD = FORM_METHOD,
    BOTH = FORM_FUNCTION | FORM_METHOD,
    FUNCTIONAL = FORM_FUNCTIONAL,
    SPECIAL = 1 << SPELL_SPECIAL,
    IN_PLACE = FORM_IN_PLACE,
    IN_PLACE_BOTH = FORM_IN_PLACE | FORM_IN_PLACE_FUNCTION,
    ALWAYS_WRITES = FORM_ALWAYS_WRITES,
    SPREADS = FORM_SPREADS,
    IN_PLACE_FUNCTIONAL = FORM_IN_PLACE_FUNCTIONAL,
    SECOND_IS_SELF = FORM_SECOND_IS_SELF,
};

static OpInfo rows[MAX_OPS] = {
#define ROW(returns, id, name, group, forms, ...)                                                  \
    {name,                                                                                         \
     GROUP_##group,                                                                                \
     forms,                                                                                        \
     RETURNS_##returns,                                                                            \
     sizeof((Param[]){__VA_ARGS__}) / sizeof(Param),                                               \
     {__VA_ARGS__},                                                                                \
     RETURNS_##returns == RETURNS_PAIR ? 2 : 0},
#include "corpus/case/ops.def"
#undef ROW
};
static int row_count = PRIMITIVE_COUNT;
static NameTable first_rows;

const OpInfo *const OPS = rows;

int op_count(void) {
    return row_count;
}

int op_named(const char *name, size_t length) {
    char whole[64];
    if (length >= sizeof whole)
        return NO_OP;
    memcpy(whole, name, length);
    whole[length] = '\0';
    return name_table_get(&first_rows, whole);
}

__attribute__((constructor)) static void fill_table(void) {
    row_count += entries_read(rows + row_count, MAX_OPS - row_count);
    first_rows.arena = library_arena();
    for (int op = row_count - 1; op >= 0; op--) {
        rows[op].next_overload = name_table_get(&first_rows, rows[op].name);
        name_table_set(&first_rows, rows[op].name, op);
    }
}
