// From --engine to the files that it needs, and the corpus before and after a run.
#include "harness/engines/engine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"
#include "backends/plugin/plugin.h"
#include "corpus/case/files.h"
#include "harness/store/corpus_store.h"
#include "harness/support/installed.h"
#include "harness/support/names.h"
#include "harness/support/search.h"

static const char *const NAMES[] = {"random", "libfuzzer", "afl"};

const char *engine_name(const Engine *engine) {
    return NAMES[engine->kind];
}

// Absolute, so that no program takes it for a flag or looks for it on PATH.
static const char *absolute(Arena *arena, const char *path, Diagnostic *diagnostic) {
    char *resolved = realpath(path, NULL);
    if (!resolved)
        diagnose(diagnostic, "%s: %s", path, strerror(errno));
    const char *kept = resolved ? arena_printf(arena, "%s", resolved) : NULL;
    free(resolved);
    return kept;
}

static bool parse_spec(Arena *arena, const char *spec, Engine *engine, Diagnostic *diagnostic) {
    static const char TARGET[] = "target=";
    char *option = arena_printf(arena, "%s", spec);
    const char *name = strsep(&option, ":");
    if (!name_check("engine", name, NAMES, COUNT_OF(NAMES), diagnostic))
        return false;
    while (strcmp(name, engine_name(engine)) != 0)
        engine->kind++;
    if (!option)
        return true;
    if (engine->kind == ENGINE_RANDOM || strncmp(option, TARGET, strlen(TARGET)) != 0)
        return diagnose(diagnostic, "the one option of --engine is target=PATH, for libfuzzer and "
                                    "afl");
    engine->fuzz_target = absolute(arena, option + strlen(TARGET), diagnostic);
    return engine->fuzz_target != NULL;
}

static bool check_targets(const Targets *targets, Diagnostic *diagnostic) {
    const Backend *backend = targets->items[0].backend;
    if (targets->count > 1)
        return diagnose(diagnostic, "an engine takes one backend");
    return backend == &CPU_BACKEND || backend == &CUDA_EMU_BACKEND || backend == &PLUGIN_BACKEND ||
           diagnose(diagnostic,
                    "an engine needs the compiler in its own process: cpu, cuda-emu or a .so file; "
                    "grow a corpus on one of them, then run `replay DIR/corpus -b %s`",
                    targets->items[0].label);
}

static bool find_afl(Arena *arena, Engine *engine, Diagnostic *diagnostic) {
    engine->afl_mutator = installed_engine_file(arena, "afl-mutator.so", diagnostic);
    return engine->afl_mutator &&
           (installed_program(arena, "afl-fuzz") ||
            diagnose(diagnostic, "afl-fuzz is not on PATH; Debian has it in afl++"));
}

bool engine_choose(Arena *arena, const char *spec, bool no_corpus, const Targets *targets,
                   Engine *engine, Diagnostic *diagnostic) {
    *engine = (Engine){ENGINE_RANDOM};
    if (spec && !parse_spec(arena, spec, engine, diagnostic))
        return false;
    if (engine->kind == ENGINE_RANDOM)
        return true;
    if (!check_targets(targets, diagnostic))
        return false;
    if (!engine->fuzz_target)
        engine->fuzz_target = installed_engine_file(
            arena, arena_printf(arena, "fuzz-compiler-%s", engine_name(engine)), diagnostic);
    if (!engine->fuzz_target ||
        (engine->kind == ENGINE_AFL && !find_afl(arena, engine, diagnostic)))
        return false;
    if (!no_corpus)
        engine->stored_corpus = installed_corpus(arena, diagnostic);
    return no_corpus || engine->stored_corpus;
}

// A run that was killed has left its finds in the work folder.
static bool clear_work(const Engine *engine, Diagnostic *diagnostic) {
    return corpus_store_add_queues(engine->corpus, engine->work, diagnostic) &&
           folder_remove(engine->work, diagnostic);
}

// libFuzzer reads the kept corpus where it lies. AFL++ takes one folder, which may not be empty.
static bool lay_seeds(Arena *arena, const Engine *engine, Diagnostic *diagnostic) {
    static const char LEAST_CASE[] =
        "{\"edgewise\": 1, \"inputs\": [\"x: float32[1]\"], \"program\": [\"return x\"], "
        "\"runs\": [{\"inputs\": {\"x\": {\"shape\": [1], \"data\": [0]}}}]}\n";
    const char *seeds = search_join(arena, engine->work, STORE_SEEDS);
    if (!folder_make(seeds, diagnostic) ||
        (engine->stored_corpus && !corpus_store_add_all(seeds, engine->stored_corpus, diagnostic)))
        return false;
    return engine->kind != ENGINE_AFL ||
           (corpus_store_add(seeds, LEAST_CASE, strlen(LEAST_CASE), diagnostic) &&
            corpus_store_link_all(seeds, engine->corpus, diagnostic));
}

bool engine_begin(Arena *arena, Engine *engine, const char *folder, uint64_t history,
                  Diagnostic *diagnostic) {
    if (engine->kind == ENGINE_RANDOM)
        return true;
    folder = absolute(arena, folder, diagnostic);
    if (!folder)
        return false;
    engine->corpus = search_join(arena, folder, STORE_CORPUS);
    engine->work = search_join(arena, folder, STORE_WORK);
    engine->history = history;
    return folder_make(engine->corpus, diagnostic) &&
           corpus_store_check(engine->corpus, diagnostic) && clear_work(engine, diagnostic) &&
           lay_seeds(arena, engine, diagnostic);
}

bool engine_end(const Engine *engine, int *corpus_size, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Lines names = {0};
    bool ended = engine->kind == ENGINE_RANDOM ||
                 (clear_work(engine, diagnostic) &&
                  search_list(&scratch, engine->corpus, &names, diagnostic));
    *corpus_size = names.count;
    arena_free(&scratch);
    return ended;
}
