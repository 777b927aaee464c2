// Thins out a kept corpus. libFuzzer's set cover chooses the cases, whichever engine grew them.
#ifndef EDGEWISE_ENGINES_DISTILL_H
#define EDGEWISE_ENGINES_DISTILL_H

#include "harness/engines/engine.h"

// Paths of files in the corpus.
typedef struct {
    Lines kept, dropped;
} Distillate;

// Between engine_begin and engine_end. Changes nothing in the corpus.
bool distill_choose(Arena *arena, const Engine *engine, const Target *target,
                    Distillate *distillate, Diagnostic *diagnostic);

#endif
