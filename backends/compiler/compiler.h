// The included compiler, as the rest of edgewise sees it: docs/compiler.md.
#ifndef EDGEWISE_COMPILER_H
#define EDGEWISE_COMPILER_H

#include "backends/backend.h"

// What a valid case compiles to. `form` is "ir", "c", "opencl", "cuda" or "triton"; the IR is a
// GPU's if `on_grid`. Where the option `dump` names passes, their dumps come in place of the form.
// NULL on failure.
const char *compiler_show(Arena *arena, const Case *subject, const char *form,
                          const BackendConfig *config, bool on_grid, Diagnostic *diagnostic);

#endif
