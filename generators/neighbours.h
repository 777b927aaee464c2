// The cases of `--around` and `--inputs-of`, which stay near one that the user has given.
#ifndef EDGEWISE_NEIGHBOURS_H
#define EDGEWISE_NEIGHBOURS_H

#include "generators/generate.h"

// Fails, naming the limit, if mutants could not hold the whole case.
bool neighbours_check_mutable(const Case *parent, Diagnostic *diagnostic);

// As generate_case, which it calls unless the options have a parent.
bool generate_or_derive(Arena *arena, const GeneratorOptions *options, uint64_t seed,
                        uint64_t index, Generated *generated, Diagnostic *diagnostic);

#endif
