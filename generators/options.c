#include "generators/options.h"

#include <string.h>

static const char *const PROFILE_NAMES[] = {
    [PROFILE_ALL] = "all",
    [PROFILE_MASKS] = "masks",
    [PROFILE_SLICES] = "slices",
    [PROFILE_DYNAMIC] = "dynamic",
    [PROFILE_BOOL] = "bool",
    [PROFILE_MUTATION] = "mutation",
    [PROFILE_STATIC] = "static",
    [PROFILE_COMPOSITES] = "composites",
    [PROFILE_PRIMITIVES] = "primitives",
    [PROFILE_MOTIFS] = "motifs",
    [PROFILE_EXACT_MOTIFS] = "exact-motifs",
};

enum { LONGEST_NAME = 63 };

// The names that a flag takes. Several entries may have one name.
typedef struct {
    const char *flag, *noun;
    const char *const *names;
    int count;
} Vocabulary;

static bool refuse(const Vocabulary *vocabulary, const char *name, Diagnostic *diagnostic) {
    const char *nearest = text_nearest(name, vocabulary->names, vocabulary->count);
    if (!nearest)
        return diagnose(diagnostic, "%s: unknown %s '%s'", vocabulary->flag, vocabulary->noun,
                        name);
    return diagnose(diagnostic, "%s: unknown %s '%s'; did you mean '%s'?", vocabulary->flag,
                    vocabulary->noun, name, nearest);
}

static bool mark_name(const Vocabulary *vocabulary, const char *name, bool *named) {
    bool found = false;
    for (int i = 0; i < vocabulary->count; i++)
        if (strcmp(vocabulary->names[i], name) == 0)
            found = named[i] = true;
    return found;
}

static const char *op_name_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (strncmp(name, "torch.", 6) == 0 || strncmp(name, "F.", 2) == 0) ? dot + 1 : name;
}

static const char *dtype_name_of(const char *name) {
    DType dtype;
    return dtype_parse(name, strlen(name), &dtype) ? dtype_name(dtype) : name;
}

// `canonical` turns another way of writing a name into the vocabulary's.
static bool mark_list(const Vocabulary *vocabulary, const char *list,
                      const char *(*canonical)(const char *), bool *named, Diagnostic *diagnostic) {
    static const char SEPARATORS[] = ", ";
    const char *next = list + strspn(list, SEPARATORS);
    if (!*next)
        return diagnose(diagnostic, "%s names no %s", vocabulary->flag, vocabulary->noun);
    while (*next) {
        char name[LONGEST_NAME + 1] = {0};
        size_t length = strcspn(next, SEPARATORS);
        memcpy(name, next, length < LONGEST_NAME ? length : LONGEST_NAME);
        if (!mark_name(vocabulary, canonical(name), named))
            return refuse(vocabulary, name, diagnostic);
        next += length + strspn(next + length, SEPARATORS);
    }
    return true;
}

static bool parse_required(const Vocabulary *operators, const char *list, bool *named,
                           GeneratorOptions *options, Diagnostic *diagnostic) {
    bool required[MAX_OPS] = {0};
    if (!mark_list(operators, list, op_name_of, required, diagnostic))
        return false;
    for (int op = 0; op < operators->count; op++) {
        if (!required[op])
            continue;
        if (options->required_count == MOST_REQUIRED_OPS)
            return diagnose(diagnostic, "--require-op takes up to %d operators", MOST_REQUIRED_OPS);
        options->required[options->required_count++] = (OpId)op;
        named[op] = true;
    }
    return true;
}

static bool parse_ops(const GeneratorFlags *flags, GeneratorOptions *options,
                      Diagnostic *diagnostic) {
    const char *names[MAX_OPS];
    int count = op_count();
    for (int op = 0; op < count; op++)
        names[op] = OPS[op].name;
    bool named[MAX_OPS] = {0}, any = false;
    if (flags->ops && !mark_list(&(Vocabulary){"--ops", "operator", names, count}, flags->ops,
                                 op_name_of, named, diagnostic))
        return false;
    if (flags->require_op &&
        !parse_required(&(Vocabulary){"--require-op", "operator", names, count}, flags->require_op,
                        named, options, diagnostic))
        return false;
    // No gradient can be written without these.
    int grad = op_named("grad", strlen("grad"));
    if (grad != NO_OP && named[grad])
        named[op_named("detach", strlen("detach"))] =
            named[op_named("requires_grad_", strlen("requires_grad_"))] = true;
    if (flags->skip_ops && !mark_list(&(Vocabulary){"--skip-ops", "operator", names, count},
                                      flags->skip_ops, op_name_of, options->skip_op, diagnostic))
        return false;
    for (int i = 0; i < options->required_count; i++)
        if (options->skip_op[options->required[i]])
            return diagnose(diagnostic, "--require-op and --skip-ops both name %s",
                            names[options->required[i]]);
    for (int op = 0; op < op_count(); op++) {
        // Reading a size computes nothing, so --ops need not name it.
        bool reads_size = OPS[op].group == GROUP_SCALAR && op != OP_ITEM;
        options->skip_op[op] |= flags->ops && !named[op] && !reads_size;
        any |= !options->skip_op[op] && OPS[op].group != GROUP_SCALAR;
    }
    return any ||
           diagnose(diagnostic, "--ops and --skip-ops leave no operator that gives a tensor");
}

static bool parse_dtypes(const char *list, GeneratorOptions *options, Diagnostic *diagnostic) {
    const char *names[DTYPE_COUNT];
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        names[dtype] = DTYPES[dtype].name;
    bool named[DTYPE_COUNT] = {0};
    if (!mark_list(&(Vocabulary){"--dtypes", "dtype", names, DTYPE_COUNT}, list, dtype_name_of,
                   named, diagnostic))
        return false;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        options->skip_dtype[dtype] = !named[dtype];
    return true;
}

static bool parse_profile(const char *name, GeneratorOptions *options, Diagnostic *diagnostic) {
    for (int profile = 0; profile < COUNT_OF(PROFILE_NAMES); profile++) {
        if (strcmp(name, PROFILE_NAMES[profile]) != 0)
            continue;
        options->profile = (Profile)profile;
        bool needs_bool = profile == PROFILE_MASKS || profile == PROFILE_BOOL;
        return !needs_bool || !options->skip_dtype[DTYPE_BOOL] ||
               diagnose(diagnostic, "--profile %s needs bool among --dtypes", name);
    }
    return diagnose(diagnostic,
                    "--profile: unknown profile '%s'; there are all, masks, slices, dynamic, bool, "
                    "mutation, static, composites, primitives, motifs and exact-motifs",
                    name);
}

bool generator_options_parse(const GeneratorFlags *flags, GeneratorOptions *options,
                             Diagnostic *diagnostic) {
    // With --ops, such an operator comes only if it is named.
    *options = (GeneratorOptions){.pytorch_only = flags->ops != NULL,
                                  .many_composites = flags->ops != NULL};
    return parse_ops(flags, options, diagnostic) &&
           (!flags->dtypes || parse_dtypes(flags->dtypes, options, diagnostic)) &&
           (!flags->profile || parse_profile(flags->profile, options, diagnostic));
}

int generator_options_skipped_ops(const GeneratorOptions *options) {
    int skipped = 0;
    for (int op = 0; op < op_count(); op++)
        skipped += options->skip_op[op];
    return skipped;
}

bool generator_options_are_narrowed(const GeneratorOptions *options) {
    bool skips = options->profile != PROFILE_ALL || options->required_count > 0;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        skips |= options->skip_dtype[dtype];
    return skips || generator_options_skipped_ops(options) > 0;
}

bool generator_options_require(const GeneratorOptions *options, OpId op) {
    for (int i = 0; i < options->required_count; i++)
        if (options->required[i] == op)
            return true;
    return false;
}

bool generator_options_are_met(const GeneratorOptions *options, const Program *program) {
    for (int i = 0; i < options->required_count; i++)
        if (program_calls(program, options->required[i]))
            return true;
    return options->required_count == 0;
}

void generator_options_widen(GeneratorOptions *options) {
    if (options->profile != PROFILE_PRIMITIVES)
        options->many_composites = options->full_mix = true;
}
