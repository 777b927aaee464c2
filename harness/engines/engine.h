// The coverage-guided engines, as a campaign sees them: docs/engines.md.
#ifndef EDGEWISE_ENGINES_ENGINE_H
#define EDGEWISE_ENGINES_ENGINE_H

#include "harness/exec/target.h"

typedef enum { ENGINE_RANDOM, ENGINE_LIBFUZZER, ENGINE_AFL } EngineKind;

// Zeroed, it is the random engine, which needs none of the rest.
typedef struct {
    EngineKind kind;
    const char *fuzz_target;   // the instrumented program
    const char *afl_mutator;   // a shared library
    const char *stored_corpus; // NULL with --no-corpus

    // Set by engine_begin.
    const char *corpus; // what the engines have grown, kept from one run to the next
    const char *work;   // for the files of this run
    uint64_t history;
} Engine;

const char *engine_name(const Engine *engine);

// `spec` is the value of --engine, or NULL. Fails unless the engine is built and suits the targets.
bool engine_choose(Arena *arena, const char *spec, bool no_corpus, const Targets *targets,
                   Engine *engine, Diagnostic *diagnostic);

// Before and after the workers run, with the campaign folder locked. `history` is a number that
// changes from one run on the folder to the next. They do nothing for the random engine.
bool engine_begin(Arena *arena, Engine *engine, const char *folder, uint64_t history,
                  Diagnostic *diagnostic);
bool engine_end(const Engine *engine, int *corpus_size, Diagnostic *diagnostic);

#endif
