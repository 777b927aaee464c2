// The values that a composite's body computes with, and the host that computes for it. The
// reference, the included compiler and the generator are hosts, each with tensors of its own.
#ifndef EDGEWISE_LIBRARY_DATUM_H
#define EDGEWISE_LIBRARY_DATUM_H

#include "corpus/case/expr.h"

typedef struct Datum Datum;
struct Datum {
    Type type;
    int count;   // of a list's items, a slice's three bounds, or a tensor's axes
    DType dtype; // of a tensor, or the dtype that this is
    bool opaque; // a scalar that is known only at run time, and so has a handle
    union {
        int64_t integer; // bool too
        double real;
        const char *word;
        const Datum *items;
        void *handle; // the host's own, of a tensor or an opaque scalar
    };
};

typedef struct Host Host;

// A function that the library declares as @hosted. It gets an argument for each parameter.
typedef struct {
    const char *name;
    Datum (*call)(Host *host, const Datum *arguments);
} Hosted;

struct Host {
    Arena *arena;
    // Applies an operator. `call` has no children: `arguments` has one for each parameter, of the
    // right kind, and None where it is omitted. If its type is a scalar's, so are all of those.
    Datum (*apply)(Host *host, const Expr *call, const Datum *arguments);
    // The value of an opaque integer or bool on which the body's course depends.
    int64_t (*decide)(Host *host, Datum scalar);
    // For a call that is not valid. It does not return.
    void (*reject)(Host *host, const char *message);
    // NULL if calls are known to be valid: assertions are then not evaluated.
    bool (*holds)(Host *host, Datum condition);
    const Hosted *functions; // ends with a NULL name
};

static inline Datum datum_none(void) {
    return (Datum){TYPE_NONE};
}

static inline Datum datum_int(int64_t value) {
    return (Datum){TYPE_INT, .integer = value};
}

static inline Datum datum_bool(bool value) {
    return (Datum){TYPE_BOOL, .integer = value};
}

static inline Datum datum_float(double value) {
    return (Datum){TYPE_FLOAT, .real = value};
}

static inline Datum datum_dtype(DType dtype) {
    return (Datum){TYPE_DTYPE, .dtype = dtype};
}

static inline Datum datum_list(const Datum *items, int count) {
    return (Datum){TYPE_LIST, count, .items = items};
}

static inline Datum datum_tensor(void *handle, DType dtype, int rank) {
    return (Datum){TYPE_TENSOR, rank, dtype, .handle = handle};
}

static inline bool datum_is_integral(Datum datum) {
    return datum.type == TYPE_INT || datum.type == TYPE_BOOL;
}

// The value of a literal.
Datum datum_of_literal(const Expr *literal);
// And back. `of_handle` writes a tensor or an opaque scalar.
typedef const Expr *HandleWriter(void *context, Datum datum);
const Expr *datum_as_expr(Arena *arena, Datum datum, HandleWriter *of_handle, void *context);
_Noreturn void host_reject(Host *host, const char *format, ...) PRINTF_LIKE(2, 3);
// An integer or a bool, which must be the same in every run.
int64_t host_integer(Host *host, Datum datum);
// As Python's `if` sees it.
bool host_truth(Host *host, Datum datum);
// Room for a list, within the limit on its length.
Datum *host_items(Host *host, int64_t count);

#endif
