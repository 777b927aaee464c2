// The hosted functions of corpus/operators/gradients.ops, by which the reference keeps a tape and
// finds out whether a gradient is unique.
#ifndef EDGEWISE_INTERPRETER_GRADIENTS_H
#define EDGEWISE_INTERPRETER_GRADIENTS_H

#include "corpus/library/datum.h"

Datum gradients_detached(Host *host, const Datum *args);
Datum gradients_detach_in_place(Host *host, const Datum *args);
Datum gradients_set_requires_grad(Host *host, const Datum *args);
Datum gradients_are_needed(Host *host, const Datum *args);
Datum gradients_walk_back(Host *host, const Datum *args);
Datum gradients_fills_storage(Host *host, const Datum *args);
Datum gradients_at_kink(Host *host, const Datum *args);

#endif
