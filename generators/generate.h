// The seeded generator. It evaluates while it generates, so every case is valid and conclusive.
#ifndef EDGEWISE_GENERATE_H
#define EDGEWISE_GENERATE_H

#include "generators/generate/generated.h"
#include "generators/options.h"

// Case `index` depends only on the version, the seed, the options and the index. Fails only when
// the options admit no program, such as `--ops bitwise_and --dtypes float32`.
bool generate_case(Arena *arena, const GeneratorOptions *options, uint64_t seed, uint64_t index,
                   Generated *generated, Diagnostic *diagnostic);

#endif
