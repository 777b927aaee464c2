// Usage: write-seeds DIR
// Writes a seed corpus for each target, as DIR/TARGET/.
#include <stdio.h>
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "generators/generate.h"
#include "harness/engines/parsers.h"
#include "harness/support/process.h"

// Byte-level mutation gets nowhere in a long file.
enum { SEEDS = 300, LONGEST_SEED = 4000 };

typedef struct {
    Arena arena;
    const char *root;
    int number;
    Diagnostic diagnostic;
} Sower;

static bool sow(Sower *sower, const char *target, const char *ending, Text seed) {
    const char *folder = arena_printf(&sower->arena, "%s/%s", sower->root, target);
    const char *path = arena_printf(&sower->arena, "%s/%03d%s", folder, sower->number, ending);
    return seed.length > LONGEST_SEED ||
           (folder_make(folder, &sower->diagnostic) &&
            file_replace(path, seed.bytes, seed.length, &sower->diagnostic));
}

static bool sow_case(Sower *sower) {
    static const ReplyKind KINDS[] = {REPLY_OF_CHILD, REPLY_OF_WORKER, REPLY_OF_CHILD,
                                      REPLY_OF_WORKER, REPLY_GREETING};
    Arena *arena = &sower->arena;
    Generated generated;
    if (!generate_case(arena, &(GeneratorOptions){0}, 0, (uint64_t)sower->number, &generated,
                       &sower->diagnostic))
        return false;
    const Case *subject = &generated.subject;
    Text file = {arena};
    text_add(&file, case_encode(arena, subject));
    RunResult result = expectation_result(arena, subject, &generated.expectation.runs[0]);
    return sow(sower, "compiler", ".json", file) && sow(sower, "case_file", ".json", file) &&
           sow(sower, "language", ".txt", parsers_language_seed(arena, &subject->program)) &&
           sow(sower, "replies", ".bin",
               parsers_reply_seed(arena, KINDS[sower->number % COUNT_OF(KINDS)], &result,
                                  subject->program.input_count));
}

int main(int argc, char **argv) {
    Sower sower = {.root = argv[argc - 1]};
    bool going = argc == 2 || diagnose(&sower.diagnostic, "usage: write-seeds DIR");
    for (; going && sower.number < SEEDS; sower.number++) {
        going = sow_case(&sower);
        arena_reset(&sower.arena);
    }
    arena_free(&sower.arena);
    if (!going)
        fprintf(stderr, "write-seeds: %s\n", sower.diagnostic.message);
    return going ? EXIT_CLEAN : EXIT_TROUBLE;
}
