// The backend that `-b ./libmine.so` names: a library behind edgewise_plugin.h.
#ifndef EDGEWISE_PLUGIN_BACKEND_H
#define EDGEWISE_PLUGIN_BACKEND_H

#include "backends/backend.h"

extern const Backend PLUGIN_BACKEND;

// Whether a compiler is linked into this program, as into a user's fuzz target. It then stands in
// for whatever library is named.
bool plugin_is_linked(void);

#endif
