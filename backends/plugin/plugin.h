// The backend that `-b ./libmine.so` names: a library behind edgewise_plugin.h.
#ifndef EDGEWISE_PLUGIN_BACKEND_H
#define EDGEWISE_PLUGIN_BACKEND_H

#include "backends/backend.h"

extern const Backend PLUGIN_BACKEND;

#endif
