#include "generators/motifs/library.h"

#include "generators/motifs/read.h"

// motifs.mk defines EACH_FILE(X) as X("path") for every file. The assembler lays out each path and
// its text as strings, and an empty one ends them.
#define INCLUDE(path) ".asciz \"" path "\"\n.incbin \"" path "\"\n.byte 0\n"
__asm__(".pushsection .rodata\nmotif_files:\n" EACH_FILE(INCLUDE) ".byte 0\n.popsection");
extern const char motif_files[] __attribute__((visibility("hidden")));

const MotifList *motifs_built_in(void) {
    static Arena arena;
    static MotifList list;
    if (list.count)
        return &list;
    for (const char *path = motif_files; *path;) {
        const char *text = path + strlen(path) + 1;
        Diagnostic diagnostic;
        if (!motifs_parse(&arena, path, text, &list, &diagnostic))
            bug("%s", diagnostic.message);
        path = text + strlen(text) + 1;
    }
    for (int i = 0; i < list.count; i++)
        list.items[i].is_built_in = true;
    return &list;
}

static const Motif *weighted_at(const MotifList *list, double place) {
    double total = 0;
    for (int i = 0; i < list->count; i++)
        total += list->items[i].weight;
    double left = place * total;
    for (int i = 0; i < list->count - 1; i++)
        if ((left -= list->items[i].weight) < 0)
            return &list->items[i];
    return &list->items[list->count - 1];
}

const Motif *motif_at(const GeneratorOptions *options, double place) {
    if (!options->own_motifs)
        return weighted_at(motifs_built_in(), place);
    if (!options->full_mix || profile_is_of_motifs(options->profile))
        return weighted_at(options->own_motifs, place);
    return place < 0.5 ? weighted_at(options->own_motifs, 2 * place)
                       : weighted_at(motifs_built_in(), 2 * place - 1);
}

const Motif *motif_numbered(const GeneratorOptions *options, uint64_t number) {
    const MotifList *list = options->own_motifs ? options->own_motifs : motifs_built_in();
    return &list->items[number % (uint64_t)list->count];
}
