// The state of one run of the reference interpreter: PyTorch's model of strided views over shared
// storage. An operator that cannot go on calls machine_reject or machine_give_up, which jump back
// to the statement in interpreter.c; everything lives in the arena, so nothing leaks.
#ifndef EDGEWISE_MACHINE_H
#define EDGEWISE_MACHINE_H

#include <setjmp.h>

#include "oracles/floats/interval.h"
#include "oracles/reference.h"

// Why an element, such as a position that sort gives, has no right answer. It matters only if the
// element is read.
typedef enum { DOUBT_NONE, DOUBT_TIE = 1 + DTYPE_COUNT, DOUBT_OVERLAP, DOUBT_UNSPECIFIED } Doubt;

typedef struct {
    void *data;
    int64_t length; // in elements of the dtype that it was made for
    int64_t width;  // of those, in bytes
    // Both NULL until an inexact float or a Doubt is stored. A mark is 0, 1 + the dtype of that
    // bound, or the Doubt.
    uint8_t *marks;
    Bound *bounds;
    double *values; // of the marked floats, before rounding; NULL unless the machine is sampling
    bool constant;
    bool has_gaps;     // some elements belong to no tensor, as in an input with a layout
    const void *share; // the Share of the tensor that it was made for
} Storage;

// Whether reshape, flatten, contiguous or a cast copies is left open. So its result gets a Share of
// its own, and after a write through one Share, the others of that family may not be read.
typedef struct {
    int64_t *family_writes;
    int64_t writes_seen;
} Share;

// A tensor object. Several names may point to the same one.
typedef struct {
    DType dtype;
    Shape shape;
    int64_t strides[MAX_RANK];
    int64_t offset;
    Storage *storage;
    Share *share;
    bool expanded;       // comes from an expand that repeats elements
    bool layout_unknown; // PyTorch's strides may be other than these
    bool maybe_twin;     // PyTorch may have one object for this and another View
} View;

typedef struct Value Value;
struct Value {
    Type type; // TYPE_NONE for an omitted argument
    int count; // of a list's items, or a slice's three; for an inexact float, see `intervals`
    union {
        int64_t integer;
        double real;
        DType dtype;
        const char *word;
        View *view;
        Value *items;
    };
};

typedef enum {
    STATUS_OK,
    STATUS_INVALID,   // PyTorch rejects it, or it breaks a rule or a limit of the language
    STATUS_UNDEFINED, // it has no right answer
} Status;

typedef struct Machine Machine;

// A call whose arguments have been evaluated.
typedef struct {
    Machine *machine;
    const Expr *expr;
    Value args[MAX_PARAMS];
    const Shape *selection; // set by a write by index
    int result;             // which item of its tuple a primitive is to give
} Call;

typedef struct Undo Undo;

// The call whose tuple a statement has just taken an item of, for the next in the same unpacking.
typedef struct {
    Call call; // its `expr` is NULL if there is none
    Value tuple;
    int taken;
} Unpacking;

// What an evaluation for oracles/regrouping.h has met.
typedef struct {
    bool widens;             // given: whether it admits the roundings, or only takes notes
    bool only_terms;         // other arithmetic on long numbers keeps its bounds
    double largest_term;     // of a product or a mean
    bool has_product;        // of float matrices
    bool has_long_operand;   // outside of those: one whose product with a weight may be rounded
    bool has_factor;         // a multiplication or a division outside of those
    bool has_long_term;      // a product's own operand is long
    bool has_odd_factor;     // a factor that is no power of two, and so rounds a long term
    bool has_huge_operand;   // one whose product with a weight may overflow
    bool has_mean, has_root; // as a norm has, when it is spelled out
    double lowest_exponent;  // of the program's own calls of exp, or 0
    bool has_softplus;       // a logarithm that may be of 1 plus such a result
} Regrouping;

enum { REGROUPING_ULPS = 2 };

struct Machine {
    Arena *arena;
    Arena *scratch; // NULL, or for what an operator needs only until it returns or gives up
    int variable_capacity;
    Value *variables;
    int64_t bytes_used;
    int64_t most_elements;   // of any tensor; 0 leaves only the language's own limit
    uint64_t type_trace;     // hashes the rank and dtype of every result so far
    double vagueness;        // the widest bound stored so far, relative to its value or to 1
    bool has_doubts;         // some element has been given a Doubt
    bool has_signalling_nan; // one has been read
    bool has_tolerated;      // a malformed call that PyTorch lets through
    const char *composite;   // the name of the one whose body is under way, or NULL
    Unpacking unpacking;
    bool has_other_items; // a float or a bool has been read as a Python number
    int interval_count;
    Real *intervals;   // of inexact Python floats, whose `count` is 1 + the position here
    int64_t *narrowed; // if set, no composite gives float64, and this counts those that would have
    bool narrows_body;
    struct Sampling *sampling; // NULL, except in an evaluation of the second oracle
    Regrouping *regrouping;    // if set, arithmetic on floats admits the roundings of that
    // If set, a division that truncates has the error of a plain one before it does so, and this
    // counts the results that are then open.
    int64_t *open_quotients;
    struct Tape *tape; // NULL until a tensor requires a gradient

    // For a generator: keeps an undo log, writes no messages, and also rejects what PyTorch
    // accepts only because it skips a check on empty tensors.
    bool exploring;
    Undo *undo;

    void (*watch)(void *context, const Call *call, Value result); // optional; after each call
    void *watch_context;

    jmp_buf escape;
    Status status;
    const char *message;
};

_Noreturn void machine_reject(Machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void machine_give_up(Machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);
// Call where PyTorch lets a malformed call through.
void machine_tolerate(Machine *machine);

// Call before changing bytes that exist already.
void machine_will_change(Machine *machine, void *place, size_t size);

typedef struct {
    Undo *undo;
    int64_t bytes_used;
    uint64_t type_trace;
} Checkpoint;

// Only while exploring.
Checkpoint machine_checkpoint(const Machine *machine);
void machine_roll_back(Machine *machine, Checkpoint checkpoint);

#endif
