// Runs the functions of the library on a host. Start reading at datum.h.
#ifndef EDGEWISE_LIBRARY_EXPAND_H
#define EDGEWISE_LIBRARY_EXPAND_H

#include "corpus/library/datum.h"

// `arguments` has one for each parameter, and None where the default holds.
Datum expand_routine(Host *host, Routine *routine, const Datum *arguments);
// The same for a composite's body.
Datum expand_composite(Host *host, OpId op, const Datum *arguments);
// Runs a function of one argument or none for its local variables: each that is named as a
// parameter of `op` goes into that slot. Returns those slots, a bit for each.
unsigned expand_recipe(Host *host, Routine *routine, Datum argument, OpId op, Datum *slots);

#endif
