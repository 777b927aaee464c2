// What the reference provides to the bodies of composites.
#ifndef EDGEWISE_INTERPRETER_HOST_H
#define EDGEWISE_INTERPRETER_HOST_H

#include "oracles/interpreter/datums.h"

// `apply` is the host's own.
ReferenceHost reference_host(Machine *machine, Datum (*apply)(Host *, const Expr *, const Datum *));

#endif
