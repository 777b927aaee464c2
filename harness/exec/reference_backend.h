// The reference interpreter as a backend. It is here because backends/ may not include oracles/.
#ifndef EDGEWISE_EXEC_REFERENCE_BACKEND_H
#define EDGEWISE_EXEC_REFERENCE_BACKEND_H

#include "backends/backend.h"

extern const Backend REFERENCE_BACKEND;

#endif
