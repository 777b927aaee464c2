#include "generators/motifs/motif.h"

#include <ctype.h>
#include <string.h>

int motif_size_named(Arena *arena, Motif *motif, const char *name) {
    for (int i = 0; i < motif->size_count; i++)
        if (word_is(motif->sizes[i].name, name))
            return i;
    ARENA_PUSH(arena, motif->sizes, motif->size_count, (SizeName){name});
    return motif->size_count - 1;
}

const char *motif_place(Arena *arena, const Motif *motif, int line) {
    return motif->source ? motif->file
                         : arena_printf(arena, "%s:%d: motif %s", motif->file, line, motif->name);
}

bool motif_within_limits(const Motif *motif, Diagnostic *diagnostic) {
    if (motif->param_count > MOST_MOTIF_PARAMS)
        return diagnose(diagnostic, "a motif takes at most %d tensors", MOST_MOTIF_PARAMS);
    return motif->size_count <= MOST_SIZE_NAMES ||
           diagnose(diagnostic, "a motif has at most %d names of sizes", MOST_SIZE_NAMES);
}

static const Term *term_of_dim(Arena *arena, Motif *motif, const Dim *dim) {
    Term *term = ARENA_NEW(arena, Term);
    *term = dim->name ? (Term){TERM_NAME, motif_size_named(arena, motif, dim->name)}
                      : (Term){TERM_NUMBER, dim->size};
    return term;
}

Motif motif_of_case(Arena *arena, const char *path, const Case *source) {
    const Program *program = &source->program;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    Motif motif = {name, path, .weight = USUAL_MOTIF_WEIGHT, .source = source};
    for (int i = 0; i < program->input_count; i++) {
        const Input *input = &program->inputs[i];
        MotifParam param = {program_input_name(program, i), 1U << input->dtype, input->constant,
                            .rank = input->rank, .layout = input->layout};
        for (int axis = 0; axis < input->rank; axis++)
            param.sizes[axis] = term_of_dim(arena, &motif, &input->dims[axis]);
        ARENA_PUSH(arena, motif.params, motif.param_count, param);
    }
    return motif;
}

static bool has_word(const char *text, const char *word) {
    size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            !isalnum((unsigned char)at[length]))
            return true;
    return false;
}

bool motif_mentions(const Motif *motif, OpId op) {
    for (int i = 0; i < motif->body_count; i++)
        if (has_word(motif->body[i].text, OPS[op].name))
            return true;
    return motif->source && program_calls(&motif->source->program, op);
}
