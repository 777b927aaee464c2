// The statements of a function of the library.
#ifndef EDGEWISE_LIBRARY_PARSE_BODY_H
#define EDGEWISE_LIBRARY_PARSE_BODY_H

#include "corpus/library/syntax.h"

// Parses it the first time.
const Parsed *routine_parsed(Routine *routine);

#endif
