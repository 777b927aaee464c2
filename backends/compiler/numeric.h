// The arithmetic of dtypes, spelled out as terms.
#ifndef EDGEWISE_NUMERIC_H
#define EDGEWISE_NUMERIC_H

#include "backends/compiler/term.h"

// What a tensor of dtype `to` holds of a value of dtype `from`: wrapped, truncated or rounded.
Term *numeric_cast(Terms *terms, Term *value, DType from, DType to);
// Between a value and an element as it is stored. Storing wraps an integer by itself.
Term *numeric_pack(Terms *terms, Term *value, DType dtype);
Term *numeric_unpack(Terms *terms, Term *element, DType dtype);
// What a load as `element` gives of a stored integer.
Term *numeric_reloaded(Terms *terms, Term *stored, DType element);
// As term_apply, for the functions of the graph too.
Term *numeric_apply(Terms *terms, Function function, Term *a, Term *b);

#endif
