// What a user may ask of the included compiler: `-b cpu:disable=fuse+cse,dump=memory`.
#ifndef EDGEWISE_COMPILER_OPTIONS_H
#define EDGEWISE_COMPILER_OPTIONS_H

#include "backends/backend.h"
#include "backends/compiler/simplify.h"

// In their order.
typedef enum {
    STAGE_IMPORT,
    STAGE_SHAPES,
    STAGE_SIMPLIFY,
    STAGE_LOWER,
    STAGE_FUSE,
    STAGE_MEMORY,
    STAGE_BLOCK,
    STAGE_GRID, // only for a GPU
    STAGE_SCHEDULE,
} Stage;

enum { STAGE_COUNT = STAGE_SCHEDULE + 1 };

// A set of stages, a bit for each.
typedef unsigned Stages;

// Those that can be switched off.
enum {
    OPTIMIZING_STAGES = 1 << STAGE_SIMPLIFY | 1 << STAGE_FUSE | 1 << STAGE_MEMORY | 1 << STAGE_BLOCK
};

extern const char *const STAGE_NAMES[STAGE_COUNT];

static inline bool stages_have(Stages stages, int stage) {
    return stages >> stage & 1;
}

// Zeroed, it asks for every pass and no dump.
typedef struct {
    Stages disabled, dumped;
    Rules disabled_rules;
} CompilerOptions;

// For the `option_keys` of a backend that uses the included compiler.
#define COMPILER_OPTION_KEYS "disable", "dump", "rule-counts"

bool compiler_options_parse(const BackendConfig *config, CompilerOptions *options,
                            Diagnostic *diagnostic);

#endif
