// Start here, then read generate/builder.h and generate/rules.h. A case is a series of steps; each
// draws an operator, and that operator's rule draws its arguments, adding what it needs for them.
// generate/outline.h says where motifs come in.
#include "generators/generate.h"

#include "generators/generate/aliasing.h"
#include "generators/generate/finish.h"
#include "generators/generate/outline.h"

enum { TRIES_PER_CASE = 1000, TRIES_PER_OUTLINE = 4, ALIASED_PERCENT = 5 };

static bool has_constant(const Builder *builder) {
    for (int i = 0; i < builder->progress.input_count; i++)
        if (builder->inputs[i].constant)
            return true;
    return false;
}

bool generate_case(Arena *arena, const GeneratorOptions *options, uint64_t seed, uint64_t index,
                   Generated *generated, Diagnostic *diagnostic) {
    Random random = random_seeded(seed, index);
    Builder *builder = ARENA_NEW(arena, Builder);
    Outline outline;
    for (int tries = 0; tries < TRIES_PER_CASE; tries++) {
        // The options may rule out a motif, or all of them.
        int turn = tries / TRIES_PER_OUTLINE;
        if (tries % TRIES_PER_OUTLINE == 0)
            outline = outline_draw(&random, options, seed + (uint64_t)turn, index + (uint64_t)turn);
        builder_start(builder, arena, &random, options);
        // Some operators take no input, and then nothing can be a constant.
        bool needs_constant = options->constants && tries < TRIES_PER_CASE / 10;
        if (!outline_follow(builder, &outline) || (needs_constant && !has_constant(builder)) ||
            !finish_case(builder, generated))
            continue;
        aliasing_add(builder, ALIASED_PERCENT, generated);
        return true;
    }
    if (options->required_count)
        return diagnose(diagnostic,
                        "--require-op: no program that fits the other flags calls %s%s; to test "
                        "what the generator never writes, give a case to --around",
                        OPS[options->required[0]].name,
                        options->required_count > 1 ? " or another of those" : "");
    return diagnose(diagnostic,
                    "no program fits these operators, dtypes and profile together; note that "
                    "--dtypes covers masks (bool) and indices (int64) too");
}
