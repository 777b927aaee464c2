#include "harness/campaign/case_features.h"

#include "corpus/case/text.h"
#include "oracles/survey.h"

enum { LONGEST_NAME = 160 };

// Surveys are on the hot path, so names are put together without printf.
typedef struct {
    size_t length;
    char text[LONGEST_NAME];
} Name;

typedef struct {
    Arena *arena;
    Features features;
    const char **producers; // by variable: the operator that made or last wrote it, or NULL
} Collector;

static void add_word(Name *name, const char *word) {
    if (name->length > 0 && name->length < LONGEST_NAME)
        name->text[name->length++] = ' ';
    for (; *word && name->length < LONGEST_NAME; word++)
        name->text[name->length++] = *word;
}

static void add_digit(Name *name, int value) {
    add_word(name, (const char[]){(char)('0' + (value < 9 ? value : 9)), '\0'});
}

static void add_edges(Name *name, unsigned edges) {
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (edges >> edge & 1)
            add_word(name, EDGE_NAMES[edge]);
}

static void add_feature(Collector *collector, FeatureKind kind, const char *op, const Name *name) {
    Features *features = &collector->features;
    uint64_t hash = text_hash(name->text, name->length);
    for (int i = 0; i < features->count; i++)
        if (features->items[i].hash == hash)
            return;
    const char *text = arena_string(collector->arena, name->text, name->length);
    ARENA_PUSH(collector->arena, features->items, features->count, (Feature){text, hash, kind, op});
}

// `words` ends with NULL.
static void add_words(Collector *collector, FeatureKind kind, const char *op,
                      const char *const *words) {
    Name name;
    name.length = 0;
    for (; *words; words++)
        add_word(&name, *words);
    add_feature(collector, kind, op, &name);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Together these choose a compiler's path: an empty static slice is not an empty dynamic one.
static void add_path(Collector *collector, const char *op, const Use *use) {
    Name name = {0};
    add_word(&name, op);
    add_word(&name, "path");
    add_edges(&name, use->edges & (1 << EDGE_EMPTY | 1 << EDGE_DYNAMIC | 1 << EDGE_MASK));
    if (use->takes_scalar)
        add_word(&name, "scalar");
    if (use->empties)
        add_word(&name, "empties");
    add_feature(collector, FEATURE_USE, op, &name);
    add_word(&name, "rank");
    add_digit(&name, use->rank);
    add_feature(collector, FEATURE_USE, op, &name);
}

static void add_use(Collector *collector, const Use *use, const Settings *settings) {
    const char *op = OPS[use->op].name, *dtype = DTYPES[use->dtype].name;
    add_words(collector, FEATURE_WHOLE, op, WORDS(op));
    add_words(collector, FEATURE_WHOLE, NULL, WORDS("dtype", dtype));
    add_words(collector, FEATURE_USE, op, WORDS(op, dtype));
    Name name = {0};
    add_word(&name, op);
    add_word(&name, "exactly");
    add_edges(&name, use->edges);
    add_feature(collector, FEATURE_USE, op, &name);
    add_path(collector, op, use);
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (use->edges >> edge & 1)
            add_words(collector, FEATURE_USE, op, WORDS(op, "on", EDGE_NAMES[edge]));
    for (int i = 0; i < settings->count; i++)
        add_words(collector, FEATURE_CONTEXT, op,
                  WORDS(op, "under", settings->items[i].key, settings->items[i].value));
}

// `reader` is the operator that takes the expression, or NULL. Returns the one that makes it.
static const char *add_chains(Collector *collector, const Expr *expr, const char *reader) {
    if (!expr || (expr->type != TYPE_TENSOR && expr->type != TYPE_LIST))
        return NULL;
    const char *op = expr->kind == EXPR_VARIABLE ? collector->producers[expr->variable]
                     : expr->kind == EXPR_CALL   ? OPS[expr->op].name
                                                 : NULL;
    for (int i = 0; i < expr->count; i++)
        add_chains(collector, expr->children[i], op ? op : reader);
    if (op && reader)
        add_words(collector, FEATURE_CONTEXT, reader, WORDS(reader, "after", op));
    if (expr->kind == EXPR_CALL && expr->in_place && expr->children[0] &&
        expr->children[0]->kind == EXPR_VARIABLE)
        collector->producers[expr->children[0]->variable] = op;
    return op;
}

// The first place where a named size stands.
typedef struct {
    const char *name;
    int input, axis;
} NamedSize;

static int find_named_sizes(Arena *arena, const Program *program, NamedSize **sizes) {
    int count = 0;
    *sizes = NULL;
    for (int input = 0; input < program->input_count; input++) {
        for (int axis = 0; axis < program->inputs[input].rank; axis++) {
            const char *name = program->inputs[input].dims[axis].name;
            int at = 0;
            while (name && at < count && strcmp((*sizes)[at].name, name) != 0)
                at++;
            if (name && at == count)
                ARENA_PUSH(arena, *sizes, count, (NamedSize){name, input, axis});
        }
    }
    return count;
}

static int64_t size_in(const Run *run, const NamedSize *size) {
    return run->inputs[size->input].shape.dims[size->axis];
}

// A hash of which sizes are 0, which are 1, and which of the others are equal.
static uint64_t size_pattern(const Run *run, const NamedSize *sizes, int count) {
    uint64_t pattern = 0;
    for (int i = 0; i < count; i++) {
        int64_t size = size_in(run, &sizes[i]);
        int first = 0;
        while (size_in(run, &sizes[first]) != size)
            first++;
        pattern = pattern * 31 + (uint64_t)(size < 2 ? size : 2 + first);
    }
    return pattern;
}

// Some compilers specialize on these patterns, so they foretell how many compiles a case takes.
static void add_sizes(Collector *collector, const Case *subject) {
    Features *features = &collector->features;
    NamedSize *sizes;
    features->named_sizes = find_named_sizes(collector->arena, &subject->program, &sizes);
    uint64_t *patterns = ARENA_ARRAY(collector->arena, uint64_t, subject->run_count);
    for (int run = 0; run < subject->run_count; run++) {
        patterns[run] = size_pattern(&subject->runs[run], sizes, features->named_sizes);
        int first = 0;
        while (patterns[first] != patterns[run])
            first++;
        features->size_patterns += first == run;
    }
    Name name = {0};
    add_word(&name, "sizes");
    add_digit(&name, features->size_patterns);
    add_word(&name, features->named_sizes ? "named" : "fixed");
    add_feature(collector, FEATURE_WHOLE, NULL, &name);
}

Features steering_features(Arena *arena, const Case *subject) {
    const Program *program = &subject->program;
    Collector collector = {arena,
                           {.operators = program_operator_count(program)},
                           ARENA_ARRAY(arena, const char *, program->variable_count)};
    add_sizes(&collector, subject);
    for (int i = 0; i < program->input_count; i++)
        add_words(&collector, FEATURE_WHOLE, NULL,
                  WORDS("dtype", DTYPES[program->inputs[i].dtype].name));
    for (int i = 0; i < program->statement_count; i++) {
        const char *op = add_chains(&collector, program->statements[i].value, NULL);
        if (program->statements[i].variable != NO_VARIABLE)
            collector.producers[program->statements[i].variable] = op;
    }
    for (int i = 0; i < program->output_count; i++)
        add_chains(&collector, program->outputs[i], NULL);
    Survey survey = survey_case(arena, subject);
    for (int i = 0; i < survey.use_count; i++)
        add_use(&collector, &survey.uses[i], &subject->settings);
    return collector.features;
}
