// Start here, then read generate/builder.h and generate/rules.h. A case is a series of steps; each
// draws an operator, and that operator's rule draws its arguments, adding what it needs for them.
#include "generators/generate.h"

#include "generators/generate/aliasing.h"
#include "generators/generate/finish.h"
#include "generators/generate/gradient.h"
#include "generators/generate/step.h"

enum { TRIES_PER_CASE = 1000, ALIASED_PERCENT = 5 };

bool generate_case(Arena *arena, const GeneratorOptions *options, uint64_t seed, uint64_t index,
                   Generated *generated, Diagnostic *diagnostic) {
    Random random = random_seeded(seed, index);
    Builder *builder = ARENA_NEW(arena, Builder);
    for (int tries = 0; tries < TRIES_PER_CASE; tries++) {
        builder_start(builder, arena, &random, options);
        int steps = builder->swarm.takes_gradient ? gradient_add(builder) : 0;
        while (steps < builder->swarm.steps && step_add(builder))
            steps++;
        if (!finish_case(builder, generated))
            continue;
        aliasing_add(builder, ALIASED_PERCENT, generated);
        return true;
    }
    return diagnose(diagnostic,
                    "no program fits these operators, dtypes and profile together; note that "
                    "--dtypes covers masks (bool) and indices (int64) too");
}
