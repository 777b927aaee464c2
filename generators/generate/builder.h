// A case under construction. Each statement is evaluated in every run as it is added, so rules see
// real shapes and values, and need only guess well: what the reference refuses, or finds no right
// answer to, abandons the attempt and is taken back.
#ifndef EDGEWISE_BUILDER_H
#define EDGEWISE_BUILDER_H

#include "generators/generate/form.h"
#include "generators/generate/swarm.h"
#include "oracles/interpreter/interpreter.h"

enum { MAX_VARIABLES = 64, MAX_GENERATED_STATEMENTS = 64, MAX_GENERATED_RANK = 5 };

// A bit for each variable, and for each dtype.
typedef uint64_t VariableSet;
typedef unsigned DTypeSet;

enum {
    BOOLS = 1 << DTYPE_BOOL,
    INTEGERS = (1 << DTYPE_FLOAT16) - (1 << DTYPE_UINT8),
    FLOATS = (1 << DTYPE_COUNT) - (1 << DTYPE_FLOAT16),
    NUMBERS = INTEGERS | FLOATS,
    ALL_DTYPES = BOOLS | NUMBERS,
};

// An expression that has been evaluated. All but `expr` is unset unless it is a tensor.
typedef struct {
    const Expr *expr;
    DType dtype;
    Form form;
    const View *views[MAX_RUNS];
} Operand;

// What an abandoned attempt puts back.
typedef struct {
    int variable_count, input_count, statement_count, dynamic_count;
    VariableSet tensors; // those that can be read
    VariableSet inputs;
    VariableSet pending;   // nothing depends on their present values yet
    VariableSet leaves;    // made by builder_leaf
    VariableSet spare;     // may stay unused, as an item of an unpacking does
    VariableSet constants; // numbers and lists that may be an axis or a flag
    int64_t least_room;    // for results, where a motif needs more than the swarm gives
    bool has_near_miss;
    const char *origin; // names the motifs, or is NULL
    unsigned profiles;  // bit 1 << Profile: the case has what that profile asks for
} Progress;

typedef struct {
    Arena *arena;
    Random *random;
    const GeneratorOptions *options;
    Swarm swarm;
    Machine machines[MAX_RUNS];
    Progress progress;
    const Operand *variables[MAX_VARIABLES];
    Input inputs[MAX_VARIABLES];
    const Tensor *input_data[MAX_VARIABLES]; // per input, a tensor per run
    Statement statements[MAX_GENERATED_STATEMENTS];
    Extent dynamic_sizes[MAX_VARIABLES]; // of the inputs' named dimensions
    int new_leaves; // how often, in percent, a new float input gives way to a leaf made of it
    // A motif may pass through values that no step would start from: of a high rank, vague, or not
    // yet written. Its results are checked at its end.
    bool in_motif;
    jmp_buf *escape;
} Builder;

void builder_start(Builder *builder, Arena *arena, Random *random, const GeneratorOptions *options);

// Runs `step`. If that is abandoned, undoes all that it added and returns false.
bool builder_attempt(Builder *builder, void (*step)(Builder *, void *), void *context);
// The same, for a step that may go on after builder_write.
bool builder_attempt_whole(Builder *builder, void (*step)(Builder *, void *), void *context);
_Noreturn void builder_abandon(Builder *builder);

static inline void builder_require(Builder *builder, bool condition) {
    if (!condition)
        builder_abandon(builder);
}

// Evaluates a tensor expression that writes nothing, and adds no statement.
const Operand *builder_probe(Builder *builder, const Expr *value);
// These two likewise, for a scalar, which counts as 0 if it is a float, and for a call that gives a
// tuple.
Extent builder_integers(Builder *builder, const Expr *scalar);
int builder_tuple_length(Builder *builder, const Expr *call);
// Adds `variable = value`, and returns the variable.
const Operand *builder_define(Builder *builder, const Expr *value);
// Adds an in-place call on `target`. Must be the last thing that an attempt does.
void builder_write(Builder *builder, const Expr *call, const Operand *target);
// The same, for a call that writes to each tensor of its first argument.
void builder_write_list(Builder *builder, const Expr *call);
// Adds a call that only asserts something.
void builder_check(Builder *builder, const Expr *call);
// Declares an input that holds `data`, a tensor per run. The variable is filled in.
const Operand *builder_declare(Builder *builder, Input input, const Tensor *data);

// Adds `variable = source.detach().requires_grad_()`.
const Operand *builder_leaf(Builder *builder, const Operand *source);
bool builder_needs_gradient(Builder *builder, const Operand *operand);

// Whether its elements have a right value in every run.
bool builder_can_read(Builder *builder, const Operand *operand);

// Whether, beyond that, their bounds are narrow enough for it to be returned.
bool builder_is_sharp(Builder *builder, const Operand *operand);
// What the last statement on tensors has made, or the tensor that it has written; or NULL.
const Operand *builder_newest(const Builder *builder);

// The most elements that a result may have.
static inline int64_t builder_room(const Builder *builder) {
    int64_t room = 4 * builder->swarm.room;
    return room > builder->progress.least_room ? room : builder->progress.least_room;
}

static inline int builder_most_rank(const Builder *builder) {
    return builder->in_motif ? MAX_RANK : MAX_GENERATED_RANK;
}

static inline bool builder_allows(const Builder *builder, OpId op) {
    return !builder->options->skip_op[op];
}

static inline OpId op_called_just(const char *name) {
    return (OpId)op_named(name, strlen(name));
}

static inline bool builder_allows_dtype(const Builder *builder, DType dtype) {
    return !builder->options->skip_dtype[dtype];
}

static inline void builder_note(Builder *builder, Profile profile) {
    builder->progress.profiles |= 1U << profile;
}

// Notes what the statements from `first` on give a profile, where no rule has written them.
void builder_note_features(Builder *builder, int first);
// `miss` names the change to it, or is NULL.
void builder_note_motif(Builder *builder, const char *name, const char *miss);

static inline VariableSet variable_bit(int variable) {
    return (VariableSet)1 << variable;
}

static inline DTypeSet dtype_bit(DType dtype) {
    return 1U << dtype;
}

static inline bool chance(Builder *builder, int percent) {
    return random_percent(builder->random, percent);
}

// From 0 to count - 1.
static inline int below(Builder *builder, int count) {
    return random_below(builder->random, count);
}

#define ONE_OF(builder, Type, ...) RANDOM_PICK((builder)->random, ((const Type[]){__VA_ARGS__}))

// Declares `variable` and steps it through a VariableSet.
#define FOR_EACH_VARIABLE(variable, set)                                                           \
    for (VariableSet variable##_left = (set); variable##_left;                                     \
         variable##_left &= variable##_left - 1)                                                   \
        for (int(variable) = __builtin_ctzll(variable##_left); (variable) >= 0; (variable) = -1)

#endif
