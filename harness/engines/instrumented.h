// The fuzz target as a backend, one process a case. It serves to confirm and reduce a failure that
// only the instrumented build shows, such as a sanitizer's report.
#ifndef EDGEWISE_ENGINES_INSTRUMENTED_H
#define EDGEWISE_ENGINES_INSTRUMENTED_H

#include "harness/engines/engine.h"

// Has the label of `plain`, under which its findings are filed.
Target instrumented_target(Arena *arena, const Engine *engine, const Target *plain);

#endif
