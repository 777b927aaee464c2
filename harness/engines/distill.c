#include "harness/engines/distill.h"

#include <signal.h>
#include <stdlib.h>

#include "corpus/case/files.h"
#include "harness/engines/launch.h"
#include "harness/support/process.h"
#include "harness/support/search.h"

enum { LONGEST_EXCERPT = 700 };

static bool merge_into(Arena *arena, const Engine *engine, const Target *target, const char *chosen,
                       Diagnostic *diagnostic) {
    Command command = {arena, .own_group = true, .orphan_signal = SIGKILL};
    COMMAND_ADD(&command, engine->fuzz_target, "-set_cover_merge=1", "-detect_leaks=0",
                arena_printf(arena, "-timeout=%.0f", target->timeout_seconds),
                arena_printf(arena, "-max_len=%d", LONGEST_INPUT),
                arena_printf(arena, "-artifact_prefix=%s/", engine->work),
                arena_printf(arena, "-merge_control_file=%s/merge.log", engine->work), chosen,
                engine->corpus);
    command_aim(&command, target->label, NULL, false);
    Launched launched;
    if (!folder_make(chosen, diagnostic) || !launched_start(&launched, &command, diagnostic))
        return false;
    int status = launched_wait(&launched);
    const char *output = launched_output(arena, &launched, LONGEST_EXCERPT);
    launched_close(&launched);
    if (process_interrupted())
        return diagnose(diagnostic, "interrupted");
    return status == 0 || diagnose(diagnostic, "libFuzzer failed; its last output:\n%s", output);
}

typedef struct {
    uint64_t hash; // first, for compare_hashes
    const char *path;
} Entry;

static int compare_hashes(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// In the order of their hashes. NULL on failure.
static Entry *hash_files(Arena *arena, const char *folder, int *count, Diagnostic *diagnostic) {
    Lines names = {0};
    Arena scratch = {0};
    bool read = search_list(arena, folder, &names, diagnostic);
    Entry *entries = ARENA_ARRAY(arena, Entry, names.count);
    for (int i = 0; read && i < names.count; i++, arena_reset(&scratch)) {
        Text contents = {&scratch};
        entries[i].path = search_join(arena, folder, names.lines[i]);
        read = file_read(entries[i].path, MAX_FILE_BYTES, &contents, diagnostic);
        entries[i].hash = text_hash(contents.bytes, contents.length);
    }
    arena_free(&scratch);
    *count = names.count;
    qsort(entries, (size_t)names.count, sizeof *entries, compare_hashes);
    return read ? entries : NULL;
}

bool distill_choose(Arena *arena, const Engine *engine, const Target *target,
                    Distillate *distillate, Diagnostic *diagnostic) {
    const char *folder = search_join(arena, engine->work, "chosen");
    int count, chosen_count;
    const Entry *all = hash_files(arena, engine->corpus, &count, diagnostic), *chosen;
    if (!all || !merge_into(arena, engine, target, folder, diagnostic) ||
        !(chosen = hash_files(arena, folder, &chosen_count, diagnostic)))
        return false;
    if (count > 0 && chosen_count == 0)
        return diagnose(diagnostic, "no case of %s passes on %s; `replay` shows why",
                        engine->corpus, target->label);
    *distillate = (Distillate){0};
    for (int i = 0; i < count; i++) {
        bool kept = (i == 0 || all[i].hash != all[i - 1].hash) &&
                    bsearch(&all[i], chosen, (size_t)chosen_count, sizeof *chosen, compare_hashes);
        Lines *list = kept ? &distillate->kept : &distillate->dropped;
        ARENA_PUSH(arena, list->lines, list->count, all[i].path);
    }
    return true;
}
