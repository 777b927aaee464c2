// The near miss that calls an operator of the same family, on the same arguments.
#ifndef EDGEWISE_MUTATE_SIBLINGS_H
#define EDGEWISE_MUTATE_SIBLINGS_H

#include "generators/mutate/near_calls.h"

ArgumentTest has_sibling;
ArgumentChange change_to_sibling;

// Each is a row of names, with a space before and after every one. NULL ends them.
extern const char *const FAMILIES[];

#endif
