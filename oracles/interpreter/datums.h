// The reference's values as the library's.
#ifndef EDGEWISE_INTERPRETER_DATUMS_H
#define EDGEWISE_INTERPRETER_DATUMS_H

#include "corpus/library/datum.h"
#include "oracles/interpreter/call.h"

typedef struct {
    Host host;
    Machine *machine;
} ReferenceHost;

static inline Machine *machine_of(Host *host) {
    return ((ReferenceHost *)host)->machine;
}

static inline Datum datum_of_view(View *view) {
    return datum_tensor(view, view->dtype, view->shape.rank);
}

Datum datum_of_value(Machine *machine, Value value);
Value value_of_datum(Machine *machine, Datum datum);
// Another object over the same elements, and a row-major copy. A gradient flows through both.
Datum alias_of(Machine *machine, Datum tensor);
Datum copy_of(Machine *machine, Datum tensor);

#endif
