// `distill`: thins out a campaign's corpus where it lies, or writes what is left to another folder.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/cli/command.h"
#include "harness/engines/distill.h"
#include "harness/exec/judge.h"
#include "harness/store/corpus_store.h"
#include "harness/store/folder.h"
#include "harness/support/search.h"
#include "reports/escape.h"

static const char *name_of(const char *path) {
    return strrchr(path, '/') + 1;
}

// Another backend, or a later release, may have a use for them.
static bool set_aside(Arena *arena, const Lines *paths, const char *store, Diagnostic *diagnostic) {
    if (paths->count > 0 && !folder_make(store, diagnostic))
        return false;
    for (int i = 0; i < paths->count; i++)
        if (rename(paths->lines[i], search_join(arena, store, name_of(paths->lines[i]))) != 0)
            return diagnose(diagnostic, "%s: cannot move: %s", paths->lines[i], strerror(errno));
    return true;
}

static bool write_case(Arena *arena, const char *path, const char *folder, Diagnostic *diagnostic) {
    CheckedCase checked;
    if (!checked_case_load(arena, path, &checked, diagnostic))
        return false;
    Case *subject = &checked.subject;
    for (int run = 0; run < subject->run_count; run++) {
        if (checked.expectation.runs[run].inconclusive || subject->runs[run].outputs)
            continue;
        run_store_expected(arena, subject, run, &checked.expectation.runs[run]);
    }
    const char *text = case_encode(arena, subject);
    return case_save(arena, subject,
                     arena_printf(arena, "%s/%016llx.json", folder,
                                  (unsigned long long)text_hash(text, strlen(text))),
                     diagnostic);
}

static bool write_cases(const Lines *paths, const char *folder, Diagnostic *diagnostic) {
    Arena scratch = {0};
    bool written = folder_make(folder, diagnostic);
    for (int i = 0; written && i < paths->count; i++, arena_reset(&scratch))
        written = write_case(&scratch, paths->lines[i], folder, diagnostic);
    arena_free(&scratch);
    return written;
}

static bool distill(Invocation *invocation, const Engine *engine, const Target *target,
                    const char *campaign) {
    Arena *arena = invocation->arena;
    Diagnostic *trouble = &invocation->trouble;
    const char *output = invocation->arguments.values[FLAG_OUTPUT];
    const char *store = search_join(arena, campaign, STORE_DROPPED);
    Distillate result;
    if (!distill_choose(arena, engine, target, &result, trouble) ||
        !(output ? write_cases(&result.kept, output, trouble)
                 : set_aside(arena, &result.dropped, store, trouble)))
        return false;
    int before = result.kept.count + result.dropped.count;
    const char *place = output ? output : search_join(arena, campaign, STORE_CORPUS);
    document_set_count(invocation->document, "cases", before);
    document_set_count(invocation->document, "kept", result.kept.count);
    document_set_text(invocation->document, "corpus", place);
    console_print(invocation->out, "Kept %d of %s in %s", result.kept.count,
                  console_amount(arena, before, "case"), escape_line(arena, place));
    if (!output && result.dropped.count > 0)
        console_print(invocation->out, "; the rest are in %s", escape_line(arena, store));
    console_print(invocation->out, "\n");
    return true;
}

static bool check_has_corpus(Arena *arena, const char *path, Diagnostic *diagnostic) {
    return access(search_join(arena, path, STORE_CORPUS), F_OK) == 0 ||
           diagnose(diagnostic, "%s has no corpus; `fuzz --engine libfuzzer -o DIR` grows one",
                    path);
}

int command_distill(Invocation *invocation) {
    Arena *arena = invocation->arena;
    Diagnostic *trouble = &invocation->trouble, unused;
    const char *path = invocation->arguments.operands.lines[0];
    Target target;
    Engine engine;
    Folder folder;
    if (!check_has_corpus(arena, path, trouble) || !invocation_target(invocation, "cpu", &target) ||
        !engine_choose(arena, "libfuzzer", true, &(Targets){1, &target}, &engine, trouble) ||
        !folder_open(&folder, path, trouble))
        return EXIT_TROUBLE;
    process_catch_interrupts();
    int size;
    bool done = engine_begin(arena, &engine, path, 0, trouble);
    if (done) {
        done = distill(invocation, &engine, &target, path);
        done = engine_end(&engine, &size, done ? trouble : &unused) && done;
    }
    folder_close(&folder);
    return done ? EXIT_CLEAN : EXIT_TROUBLE;
}
