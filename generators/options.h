// What narrows a campaign: --ops, --skip-ops, --require-op, --dtypes and --profile.
#ifndef EDGEWISE_GENERATOR_OPTIONS_H
#define EDGEWISE_GENERATOR_OPTIONS_H

#include "generators/generate/generated.h"

typedef enum {
    PROFILE_ALL,
    PROFILE_MASKS,
    PROFILE_SLICES,
    PROFILE_DYNAMIC,
    PROFILE_BOOL,
    PROFILE_MUTATION,
    PROFILE_STATIC, // no size or integer differs between runs
    PROFILE_COMPOSITES,
    PROFILE_PRIMITIVES, // never the full mix
    PROFILE_MOTIFS,
    PROFILE_EXACT_MOTIFS, // each motif in turn, alone and unchanged
} Profile;

static inline bool profile_is_of_motifs(Profile profile) {
    return profile == PROFILE_MOTIFS || profile == PROFILE_EXACT_MOTIFS;
}

enum { MOST_GENERATED_RUNS = 8, MOST_REQUIRED_OPS = 64 };

// Zeroed options give the lean mix of everything that every backend takes.
typedef struct {
    bool skip_op[MAX_OPS];
    bool skip_dtype[DTYPE_COUNT];
    Profile profile;
    bool pytorch_only; // also draws the operators that only PyTorch's own compilers take
    bool skip_aliases;
    bool many_composites; // and gradients, which makes a case about three times as dear
    bool full_mix;        // also the built-in motifs, and a few large cases
    bool large;           // some tensor has thousands of elements, enough for several threads
    bool constants;       // some input is a constant of the model
    int runs;             // 0 leaves it to chance
    int steps; // operators drawn for a case, each with what it needs; 0 leaves it to chance
    const struct MotifList *own_motifs; // the user's, or NULL
    int required_count;
    OpId required[MOST_REQUIRED_OPS]; // each case calls one of these, unless there are none
    const Generated *parent;          // NULL, or the case that all are to be near: neighbours.h
    bool keeps_program;               // of that
} GeneratorOptions;

// The flags' values as the user typed them, each NULL if not given; lists are comma-separated.
typedef struct {
    const char *ops, *skip_ops, *dtypes, *profile, *require_op;
} GeneratorFlags;

// Refuses an unknown name, giving the nearest, and a choice that leaves nothing to generate.
bool generator_options_parse(const GeneratorFlags *flags, GeneratorOptions *options,
                             Diagnostic *diagnostic);

int generator_options_skipped_ops(const GeneratorOptions *options);
// Whether any flag rules out some cases.
bool generator_options_are_narrowed(const GeneratorOptions *options);

bool generator_options_require(const GeneratorOptions *options, OpId op);
// Whether the program has what --require-op asks for.
bool generator_options_are_met(const GeneratorOptions *options, const Program *program);

// Turns to the full mix, unless the profile is `primitives`.
void generator_options_widen(GeneratorOptions *options);

#endif
