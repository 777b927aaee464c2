#include "generators/motifs/check.h"

#include "generators/generate/finish.h"
#include "generators/generate/values.h"
#include "generators/motifs/insert.h"
#include "generators/motifs/instance.h"

enum { CASES = 12, TRIES_PER_CASE = 12, MOST_EXPLAINED = 1 << 16 };

static Builder *start(Arena *arena, Random *random, const GeneratorOptions *options) {
    Builder *builder = ARENA_NEW(arena, Builder);
    builder_start(builder, arena, random, options);
    return builder;
}

bool motif_fits(const Motif *motif, const GeneratorOptions *options) {
    GeneratorOptions plain = *options;
    plain.profile = options->profile == PROFILE_STATIC ? PROFILE_STATIC : PROFILE_ALL;
    Arena arena = {0};
    Random random = random_seeded(0, 0);
    bool fits = false;
    for (int i = 0; i < CASES && !fits; i++, arena_reset(&arena)) {
        Builder *builder = start(&arena, &random, &plain);
        Generated generated;
        fits = motif_insert(builder, &(Insertion){motif, .tries = TRIES_PER_CASE}) &&
               finish_case(builder, &generated);
    }
    arena_free(&arena);
    return fits;
}

static bool parses(Arena *arena, const Shapes *shapes, Diagnostic *diagnostic) {
    Program program;
    for (Chooser chooser = {.turns = 1}; chooser.turn < chooser.turns; chooser.turn++)
        if (!instance_parse(arena, shapes, &chooser, &program, diagnostic))
            return false;
    return true;
}

typedef struct {
    const Shapes *shapes;
    const char *cause;
} Explanation;

static const char *describe_inputs(Arena *arena, const Case *instance) {
    Text text = {arena};
    for (int i = 0; i < instance->program.input_count; i++) {
        const Tensor *tensor = &instance->runs[0].inputs[i];
        text_printf(&text, "%s%s: %s%s", i ? ", " : "with ",
                    program_input_name(&instance->program, i), dtype_name(tensor->dtype),
                    shape_text(arena, &tensor->shape));
    }
    return text.length ? text_string(&text) : "as it stands";
}

// The builder's reference writes no messages, so one instance is put through the ordinary one.
static void explain(Builder *builder, void *context) {
    Explanation *explanation = context;
    const Motif *motif = explanation->shapes->motif;
    Arena *arena = builder->arena;
    DType dtypes[MOST_MOTIF_PARAMS];
    for (int i = 0; i < motif->param_count; i++)
        dtypes[i] = motif->params[i].dtypes & dtype_bit(DTYPE_FLOAT32) ? DTYPE_FLOAT32
                    : motif->params[i].dtypes & dtype_bit(DTYPE_INT64)
                        ? DTYPE_INT64
                        : (DType)__builtin_ctz(motif->params[i].dtypes);
    Program program = {0};
    Diagnostic cause;
    explanation->cause = "its tensors are too large";
    builder_require(
        builder, shapes_largest(explanation->shapes) <= MOST_EXPLAINED &&
                     instance_parse(arena, explanation->shapes, &(Chooser){0}, &program, &cause));
    explanation->cause = "its positions do not fit below their bound";
    Case instance = instance_fill(builder, explanation->shapes, dtypes, program);
    Expectation expectation;
    const char *why =
        reference_expect_within(arena, &instance, MOST_EXPLAINED, &expectation, &cause)
            ? expectation_inconclusive(&instance, &expectation)
            : cause.message;
    why = why ? why : expectation_vague(arena, &instance, &expectation);
    explanation->cause =
        why ? arena_printf(arena, "%s, %s", describe_inputs(arena, &instance), why)
            : "it computes nothing, is too long or too large, reads a float as a Python number, or "
              "makes a call that eager PyTorch gets wrong";
}

bool motif_check(const Motif *motif, Diagnostic *diagnostic) {
    static const GeneratorOptions EVERYTHING = {.pytorch_only = true, .runs = 1};
    Arena arena = {0};
    Random random = random_seeded(0, 0);
    Builder *builder = start(&arena, &random, &EVERYTHING);
    Shapes shapes = {motif};
    shapes_draw(builder, &shapes, (SizeWishes){.least = 2});
    bool is_good = parses(&arena, &shapes, diagnostic);
    if (is_good && !motif_fits(motif, &EVERYTHING)) {
        Explanation explanation = {&shapes};
        builder_attempt(builder, explain, &explanation);
        is_good = diagnose(diagnostic, "%s: it cannot be grafted for any sizes that were tried: %s",
                           motif_place(&arena, motif, motif->line), explanation.cause);
    }
    arena_free(&arena);
    return is_good;
}
