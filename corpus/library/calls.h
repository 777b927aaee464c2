// Applies operators to data: binds the arguments to a row, and does on its own what needs no host.
#ifndef EDGEWISE_LIBRARY_CALLS_H
#define EDGEWISE_LIBRARY_CALLS_H

#include "corpus/library/datum.h"

typedef struct {
    int count, positional_count;
    Datum *values;         // the positional ones first
    const char **keywords; // one for each of the others
} Arguments;

// Takes the first overload that the arguments fit.
Datum host_call(Host *host, OpId first, Spelling spelling, bool in_place,
                const Arguments *arguments);
// Applies that very row. `slots` has an argument for each of its parameters, of the right kind.
Datum host_apply(Host *host, OpId op, Spelling spelling, bool in_place, const Datum *slots);
// These put arguments in the form that their parameters take; false if one does not fit.
bool host_fits(Host *host, const Param *param, Datum *datum);
bool host_normalize(Host *host, OpId op, Datum *slots);
// `a SYMBOL b`, with None for `b` if the operator is unary.
Datum host_symbol(Host *host, OpId op, Datum a, Datum b);
// A primitive, on one or two Python numbers.
Datum host_math(Host *host, OpId op, Type result, Datum a, Datum b);
// A bool, which is opaque if it depends on opaque scalars.
Datum host_equal(Host *host, Datum a, Datum b);

#define DATA(...) ((Datum[MAX_PARAMS]){__VA_ARGS__})

#endif
