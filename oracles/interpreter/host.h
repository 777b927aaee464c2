// The reference's values as the library's, and what it provides to the bodies of composites.
#ifndef EDGEWISE_INTERPRETER_HOST_H
#define EDGEWISE_INTERPRETER_HOST_H

#include "corpus/library/datum.h"
#include "oracles/interpreter/call.h"

typedef struct {
    Host host;
    Machine *machine;
} ReferenceHost;

static inline Machine *machine_of(Host *host) {
    return ((ReferenceHost *)host)->machine;
}

// `apply` is the host's own.
ReferenceHost reference_host(Machine *machine, Datum (*apply)(Host *, const Expr *, const Datum *));
Datum datum_of_value(Machine *machine, Value value);
Value value_of_datum(Machine *machine, Datum datum);

#endif
