// The differential target: holds a compiler in this very process against the reference.
#ifndef EDGEWISE_ENGINES_DIFFERENTIAL_H
#define EDGEWISE_ENGINES_DIFFERENTIAL_H

#include "generators/options.h"
#include "harness/exec/judge.h"
#include "oracles/survey.h"

// False for what is no fair test: bytes that are no valid case, a case without one right answer, or
// one that the options rule out.
bool differential_read(Arena *arena, const void *bytes, size_t length,
                       const GeneratorOptions *options, CheckedCase *checked, Survey *survey);

typedef struct {
    const Backend *backend;
    void *session;
    void (*announce)(const char *phase); // told each phase before it is entered
} Contestant;

Outcome differential_judge(Arena *arena, const Contestant *contestant, const CheckedCase *checked);

#endif
